"""The project's one reader of HTML. Search, mail and exports all work on this tree."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape
from html.parser import HTMLParser
from sys import intern

VOID = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "wbr"}


@dataclass(slots=True)
class Element:
    #: Empty for the root.
    tag: str
    attributes: dict[str, str] = field(default_factory=dict)
    children: list["Element | str"] = field(default_factory=list)
    #: The names of end tags that were met inside it, and ended nothing.
    stray_ends: frozenset[str] = frozenset()

    @property
    def classes(self) -> list[str]:
        return self.attributes.get("class", "").split()

    @property
    def text(self) -> str:
        return "".join(child if isinstance(child, str) else child.text for child in self.children)

    def descendants(self) -> Iterator["Element"]:
        for child in self.children:
            if isinstance(child, Element):
                yield child
                yield from child.descendants()

    @property
    def html(self) -> str:
        """It is also well-formed XML."""
        inner = "".join(
            escape(child, quote=False) if isinstance(child, str) else child.html
            for child in self.children
        )
        if not self.tag:
            return inner
        opening = self.tag + "".join(f' {n}="{escape(v)}"' for n, v in self.attributes.items())
        return f"<{opening}/>" if self.tag in VOID else f"<{opening}>{inner}</{self.tag}>"


def read_html(html: str) -> Element:
    builder = _TreeBuilder()
    builder.feed(html)
    builder.close()
    return builder.parents[0]


class _TreeBuilder(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parents = [Element("")]
        self.open: Counter[str] = Counter()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        element = Element(intern(tag), {intern(name): value or "" for name, value in attrs})
        self.parents[-1].children.append(element)
        if tag not in VOID:
            self.parents.append(element)
            self.open[tag] += 1

    def handle_endtag(self, tag: str) -> None:
        if not self.open[tag] and tag not in VOID and len(self.parents[-1].stray_ends) < 10:
            self.parents[-1].stray_ends |= {tag}
        # It also ends whatever was left open inside it, as a table's cells may be.
        while self.open[tag]:
            closed = self.parents.pop().tag
            self.open[closed] -= 1
            if closed == tag:
                break

    def handle_data(self, data: str) -> None:
        self.parents[-1].children.append(data)
