"""A saved page, and ways to find things in it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from acts.stories.reading import limits
from acts.stories.reading.upload import File
from kh_site.numbers import size_in_words
from kh_site.prose.elements import Element, read_html
from kh_site.sharing.files.grid import Refused
from kh_site.sharing.files.text import decode

_TOO_BIG = (
    f"The page is over the limit of {size_in_words(limits.MAX_PAGE_BYTES)} or"
    f" {limits.MAX_PAGE_TAGS:,} tags, of which {limits.MAX_PAGE_START_TAGS:,} may be start tags."
    " Save the thread as several pages."
)
_DAMAGED = "The page is damaged. Save it again."


@dataclass(frozen=True)
class Page:
    file: File
    root: Element
    #: False if it stops before its end.
    is_whole: bool

    @property
    def title(self) -> str:
        return words(next((each for each in walk(self.root) if each.tag == "title"), None))


def read_page(file: File) -> Page:
    data = file.read(limits.MAX_PAGE_BYTES + 1)
    if len(data) > limits.MAX_PAGE_BYTES or data.count(b"<") > limits.MAX_PAGE_TAGS:
        raise Refused(_TOO_BIG)
    html = decode(data)
    if html.count("<") - html.count("</") > limits.MAX_PAGE_START_TAGS:
        raise Refused(_TOO_BIG)
    # Python's parser searches to the end again for each comment or tag that is left open.
    if html.rfind("<!--") > html.rfind("-->") or re.search(r"<(?:[^<>]*+<){200}", html):
        raise Refused(_DAMAGED)
    try:
        root = read_html(html[: html.rfind(">") + 1])
    except (AssertionError, ValueError) as error:
        raise Refused(_DAMAGED) from error
    level = [root]
    for _ in range(limits.MAX_PAGE_DEPTH):
        level = [child for each in level for child in each.children if isinstance(child, Element)]
    if level:
        raise Refused(f"The page's tags go over {limits.MAX_PAGE_DEPTH} deep, which is the limit.")
    is_fragment = not re.search(r"<(?:html|body)\b", html, re.I)
    ending = r"</\w+>\s*\Z" if is_fragment else "</(?:html|body)>"
    return Page(file, root, bool(re.search(ending, html, re.I)))


def walk(element: Element, *, without: Element | None = None) -> Iterator[Element]:
    """What is inside it, in order, apart from one branch."""
    waiting = element.children[::-1]
    while waiting:
        each = waiting.pop()
        if isinstance(each, Element) and each is not without:
            yield each
            waiting += reversed(each.children)


def find_all(element: Element, *classes: str, without: Element | None = None) -> list[Element]:
    return [each for each in walk(element, without=without) if has_class(each, *classes)]


def find(element: Element | None, *classes: str, without: Element | None = None) -> Element | None:
    """The first element inside it that has any of these classes."""
    inside = walk(element, without=without) if element else ()
    return next((each for each in inside if has_class(each, *classes)), None)


def has_class(element: Element, *classes: str) -> bool:
    return "class" in element.attributes and any(name in classes for name in element.classes)


def children(element: Element) -> list[Element]:
    return [child for child in element.children if isinstance(child, Element)]


def words(element: Element | None) -> str:
    return " ".join(element.text.split()) if element else ""


def number_in_links(element: Element, name: str, *, without: Element | None = None) -> str:
    """The first value that a link inside it gives for this parameter."""
    pattern = re.compile(rf"[?&@;]{name}=([0-9]{{1,18}})\b")
    links = (each.attributes.get("href", "") for each in walk(element, without=without))
    return next((found[1] for link in links if (found := pattern.search(link))), "")
