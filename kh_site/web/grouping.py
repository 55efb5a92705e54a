"""Named groups in a long list, and the filter above it.

A group is only a name on each of its members, so one with no member that a reader may see
leaves no trace for them.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from django import forms
from django.core.paginator import Page
from django.http import QueryDict
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from kh_site.prose.names import fold
from kh_site.web.forms import LineField, check_length
from kh_site.web.paging import paged

GROUP_LIMIT = 80
#: A list this short needs no filter.
FILTER_FROM = 10

Item = TypeVar("Item")


def group_name(typed: str, in_use: Iterable[str]) -> str:
    """The name to store: one that is in use, if this differs from it only in case."""
    name = " ".join(typed.replace("\0", " ").split())
    check_length(name, GROUP_LIMIT)
    return next((one for one in in_use if one.casefold() == name.casefold()), name)


class _Suggesting(forms.TextInput):
    suggestions: Iterable[str] = ()

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        attrs = {**(attrs or {}), "list": f"{name}-names", "autocomplete": "off"}
        options = format_html_join("", '<option value="{}">', ([one] for one in self.suggestions))
        box = super().render(name, value, attrs, renderer)
        return format_html('{}<datalist id="{}-names">{}</datalist>', box, name, options)


class GroupField(LineField):
    """A group's name, with those in use to choose from."""

    def __init__(self, in_use: Iterable[str], **options: Any) -> None:
        widget = _Suggesting()
        widget.suggestions = in_use
        super().__init__(limit=GROUP_LIMIT, required=False, widget=widget, **options)


@dataclass(frozen=True)
class Group(Generic[Item]):
    #: Empty for those in no group.
    name: str
    items: list[Item]
    #: How many more it has on other pages.
    elsewhere: int = 0

    @property
    def size(self) -> int:
        return len(self.items) + self.elsewhere


def grouped(items: Iterable[Item], group_of: Callable[[Item], str]) -> list[Group[Item]]:
    """Each group stands where its first item did."""
    found: dict[str, list[Item]] = {}
    for item in items:
        found.setdefault(group_of(item), []).append(item)
    return [Group(*pair) for pair in found.items()]


def page_of_groups(
    groups: list[Group[Any]],
    query: QueryDict,
    size: int,
    key: str = "page",
    *,
    load: Callable[[list[int]], dict[int, Item]],
) -> "Page[Group[Item]]":
    """One page of the groups' items, which need only a `pk`. `load` gives them whole, by id."""
    page = paged([item for group in groups for item in group.items], query, size, key)
    whole = load([item.pk for item in page])
    parts = ((group, [whole[one.pk] for one in group.items if one.pk in whole]) for group in groups)
    page.object_list = [Group(one.name, own, one.size - len(own)) for one, own in parts if own]
    return page


@dataclass(frozen=True)
class Filtered(Generic[Item]):
    """A list by group, narrowed by the page's `q` and `group`. `_filter.html` draws the form."""

    groups: list[Group[Item]]
    #: The name of every group, whether or not it passed the filter.
    names: list[str]
    total: int
    words: str
    chosen: str

    @property
    def count(self) -> int:
        return sum(len(group.items) for group in self.groups)

    @property
    def is_narrowed(self) -> bool:
        return bool(self.words or self.chosen)

    @property
    def has_form(self) -> bool:
        return self.is_narrowed or self.total >= FILTER_FROM


def filtered(
    items: list[Item],
    query: QueryDict,
    *,
    group_of: Callable[[Item], str],
    text_of: Callable[[Item], str],
) -> Filtered[Item]:
    """Give it only what the reader may see. Groups go by name, with the rest last."""
    words, chosen = (query.get(name, "").strip()[:200] for name in ("q", "group"))
    wanted = fold(words).split()

    def passes(item: Item) -> bool:
        text = fold(f"{text_of(item)} {group_of(item)}") if wanted else ""
        return chosen in ("", group_of(item)) and all(word in text for word in wanted)

    groups = grouped(filter(passes, items), group_of)
    groups.sort(key=lambda group: (not group.name, group.name.casefold()))
    names = sorted({group_of(item) for item in items} - {""}, key=str.casefold)
    return Filtered(groups, names, len(items), words, chosen)
