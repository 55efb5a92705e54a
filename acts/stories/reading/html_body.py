"""A post's HTML as a body. Only markup that is known to hide nothing gives open text."""

import re

from acts.stories.reading.body import Body, doubtful, link, mark
from acts.stories.reading.pages import Page, children, walk
from acts.stories.reading.spool import Spool, check_length
from kh_site.prose.colours import nearest_colour
from kh_site.prose.elements import Element
from kh_site.prose.tree import Mark

_MARKS = {
    **dict.fromkeys(["b", "strong", "th"], "b"),
    **dict.fromkeys(["i", "em", "cite"], "i"),
    **dict.fromkeys(["s", "strike", "del"], "s"),
    **dict.fromkeys(["code", "tt", "kbd"], "code"),
    **dict.fromkeys(["h1", "h2"], "h2"),
    **dict.fromkeys(["h3", "h4", "h5", "h6"], "h3"),
    "u": "u",
    "ins": "u",
    "sub": "sub",
    "sup": "sup",
    "pre": "pre",
    "blockquote": "quote",
    "center": "centre",
}
_PARAGRAPHS = {"p", "ul", "ol", "dl", "table", "blockquote", "center", "pre", "figure"}
_PARAGRAPHS |= {"h1", "h2", "h3", "h4", "h5", "h6"}
_LINES = {"div", "li", "tr", "dt", "dd", "caption", "figcaption"}
_PLAIN = {"a", "span", "font", "small", "big", "mark", "wbr", "td", "tbody", "thead", "tfoot"}
_PLAIN |= {"br", "hr", "img", "iframe", "nobr", "abbr", "q", "col", "colgroup"}
_KNOWN = {*_MARKS, *_PARAGRAPHS, *_LINES, *_PLAIN}
_ATTRIBUTES = {"class", "style", "href", "rel", "target", "dir", "lang", "align", "valign", "color"}
_ATTRIBUTES |= {"size", "face", "width", "height", "border", "colspan", "rowspan", "start", "type"}
_ATTRIBUTES |= {"cellpadding", "cellspacing", "cite"}
_PROPERTIES = re.compile(
    r"color|font(-\w+)?|line-height|text-(align|decoration|indent|transform|shadow)|float|clear"
    r"|(margin|padding)(-\w+)?|list-style(-type)?|(max-|min-)?width|vertical-align|white-space"
    r"|letter-spacing|border-(collapse|radius)|border|display"
)
_HIDING = re.compile(
    r"display:none|visibility:|opacity:|color:(transparent|rgba\([^()]*,0\))"
    r"|font-size:(0(\.0\d*)?[a-z%]*|[01]px|\d%)(;|!|$)"
)
_STYLES = {"bold": "b", "700": "b", "italic": "i", "underline": "u", "line-through": "s"}
_SPACES = re.compile(r"[ \t\r\n\f\xa0]+")


def is_hidden(element: Element) -> bool:
    style = "".join(element.attributes.get("style", "").lower().split())
    return "hidden" in element.attributes or bool(_HIDING.search(style))


class HtmlBody:
    """Each forum's reader adds the markup that is its own."""

    #: Classes that only change the look.
    harmless = re.compile(r"(?!)")

    def __init__(self, page: Page, spool: Spool) -> None:
        self.page, self.spool = page, spool
        self.body = Body()
        #: Why some of it was held back, if any was.
        self.doubt = ""
        self._in_sketch = False

    def add_post(self, content: Element) -> None:
        self.add_children(content)
        check_length(self.body.length)
        if is_hidden(content):
            self.body.hold_back("It was hidden on the page.")
        # With its opening tag lost, a secret would look like any other text.
        if any(each.stray_ends - {"p", "br", "li", "a"} for each in [content, *walk(content)]):
            self.body.hold_back("Its markup is broken, so a secret may have lost its mark.")

    def read_own(self, element: Element) -> bool:
        """Add the element if it is one of the forum's own, and say whether it was."""
        return False

    def add_children(self, element: Element, *, without: Element | None = None) -> None:
        for child in element.children:
            if isinstance(child, str):
                self._add_words(child)
            elif child is not without:
                self.add(child)

    def add(self, element: Element) -> None:
        if element.tag in ("script", "style") or self.read_own(element):
            return
        doubt = self._doubt_about(element)
        with self.body.under(doubtful(doubt) if doubt else None):
            start = self.body.length
            self._add_standard(element)
            if doubt and self.body.length > start:
                self.doubt = doubt

    def add_framed(self, element: Element, frame: Mark, *, without: Element | None = None) -> None:
        with (
            self.body.under(doubtful("It was hidden on the page.") if is_hidden(element) else None),
            self.body.under(frame),
        ):
            self.add_children(element, without=without)

    def add_picture(self, address: str, description: str) -> None:
        if address:
            self.spool.add_picture(self.body, address, description, self.page.file)

    def _add_words(self, text: str) -> None:
        if not self._in_sketch:
            text = _SPACES.sub(" ", text)
            text = text.lstrip(" ") if self.body.is_at_line_start() else text
        self.body.add(text)

    def _doubt_about(self, element: Element) -> str:
        if is_hidden(element):
            return "It was hidden on the page."
        unknown = [f"class “{n}”" for n in element.classes if not self.harmless.fullmatch(n)]
        if element.tag not in _KNOWN:
            unknown.append(f"<{element.tag}>")
        elif element.tag not in ("img", "iframe", "hr"):
            allowed = _ATTRIBUTES | ({"title", "onclick"} if element.tag == "a" else set())
            unknown += [f"attribute “{n}”" for n in element.attributes if n not in allowed]
            unknown += [f"style “{n}”" for n in _style(element) if not _PROPERTIES.fullmatch(n)]
        return f"It is under markup that is not known ({unknown[0][:60]})." if unknown else ""

    def _add_standard(self, element: Element) -> None:
        tag, body = element.tag, self.body
        separate = body.end_paragraph if tag in _PARAGRAPHS else body.end_line
        is_apart = tag in _PARAGRAPHS or tag in _LINES
        if is_apart:
            separate()
        if tag == "br":
            body.add("\n")
        elif tag == "hr":
            with body.under(mark("hr")):
                body.add("\n* * *\n")
        elif tag in ("img", "iframe", "video", "audio", "source", "embed"):
            address, description = (element.attributes.get(name, "") for name in ("src", "alt"))
            is_bare = description in (address, "Image") or description.startswith("http")
            self.add_picture(address, "" if is_bare else description)
        elif tag in ("td", "th") and not body.is_at_line_start():
            body.add(" | ")
        was_in_sketch = self._in_sketch
        self._in_sketch |= tag == "pre"
        with body.under(*_marks_of(element)):
            if tag in ("ul", "ol"):
                self._add_items(element)
            else:
                self.add_children(element)
        self._in_sketch = was_in_sketch
        if is_apart:
            separate()

    def _add_items(self, items: Element) -> None:
        start = items.attributes.get("start", "")
        number = int(start) if re.fullmatch("[0-9]{1,6}", start) else 1
        for child in items.children:
            if isinstance(child, str):
                self._add_words(child)
            elif child.tag == "li" and items.tag == "ol" and not self._doubt_about(child):
                self.body.end_line()
                self.body.add(f"{number}. ")
                self.add_children(child)
                number += 1
            else:
                with self.body.under(mark("li") if child.tag == "li" else None):
                    self.add(child)


def _style(element: Element) -> dict[str, str]:
    rules = (rule.partition(":") for rule in element.attributes.get("style", "").lower().split(";"))
    return {name.strip(): value.strip() for name, _, value in rules if name.strip()}


def _marks_of(element: Element) -> list[Mark | None]:
    style, attributes = _style(element), element.attributes
    kinds = [_MARKS.get(element.tag), *(_STYLES.get(value) for value in style.values())]
    marks: list[Mark | None] = [mark(kind) for kind in kinds if kind]
    if colour := style.get("color") or attributes.get("color"):
        marks.append(colour_mark(colour))
    if "center" in (style.get("text-align"), attributes.get("align")) and element.tag != "td":
        marks.append(mark("centre"))
    if element.tag == "a" and not any(child.tag == "img" for child in children(element)):
        # A session's id in a link would let any reader be the person who saved the page.
        address = re.sub(r"(?<=[?&])sid=\w+&?", "", attributes.get("href", ""))
        marks.append(link(address.rstrip("?&")))
    return marks


def colour_mark(name: str) -> Mark | None:
    colour = nearest_colour(name[:40])
    return mark("colour", colour) if colour != "plain" else None
