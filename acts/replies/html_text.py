"""An HTML mail as the text that its writer typed, with quotations under `>`."""

import re

from kh_site.prose.elements import Element, read_html

_UNSHOWN = {"head", "script", "style", "title"}
_LINES = {"div", "li", "tr", "table", "ul", "ol", "pre", "hr"}
_PARAGRAPHS = {"p", "h1", "h2", "h3", "h4", "h5", "h6"}
_EMPHASIS = {"b": "b", "strong": "b", "i": "i", "em": "i", "u": "u", "s": "s", "strike": "s"}
#: Stands for "a new line, unless one has just begun".
_EDGE = "\x00"


def text_of(html: str) -> str:
    return _lines(_words(read_html(html.replace(_EDGE, "")), "", is_sketch=False))


def _lines(text: str) -> str:
    text = re.sub(rf"(?<! ) *+{_EDGE}[{_EDGE} ]*+", _EDGE, text)
    text = text.replace(f"\n{_EDGE}", "\n").replace(_EDGE, "\n")
    return "\n".join(line.lstrip(" ").replace("\xa0", " ") for line in text.split("\n")).strip("\n")


def _words(element: Element | str, tags: str, *, is_sketch: bool) -> str:
    if isinstance(element, str):
        return _emphasised(element if is_sketch else re.sub(r"[ \t\r\n]+", " ", element), tags)
    tag = element.tag
    if tag in _UNSHOWN or tag == "br":
        return "\n" * (tag == "br")
    style = element.attributes.get("style", "").replace(" ", "")
    added = _EMPHASIS.get(tag, "") + "i" * ("font-style:italic" in style)
    tags, is_sketch = "".join(dict.fromkeys(tags + added)), is_sketch or tag == "pre"
    inner = "".join(_words(child, tags, is_sketch=is_sketch) for child in element.children)
    if tag == "blockquote" and not _is_an_indent(element):
        inner = "\n".join(f"> {line}" for line in _lines(inner).split("\n"))
    elif tag == "li":
        inner = f"• {inner.strip(f' {_EDGE}')}"
    elif tag == "a" and (address := element.attributes.get("href", "")).startswith("http"):
        is_shown = address.partition("//")[2].rstrip("/") in inner
        return inner if is_shown or not inner.strip() else f"[url={address}]{inner}[/url]"
    # Outlook makes each line a paragraph, with no room between them.
    if tag in _PARAGRAPHS and "MsoNormal" not in element.classes:
        return f"{_EDGE}{inner.removesuffix(chr(10))}\n\n"
    return f"{_EDGE}{inner}{_EDGE}" if tag in {*_LINES, "p", "blockquote"} else inner


def _is_an_indent(quotation: Element) -> bool:
    """Gmail's indent button makes a quotation with no border."""
    return "border:none" in quotation.attributes.get("style", "").replace(" ", "")


def _emphasised(text: str, tags: str) -> str:
    """Each stretch has its own tags, so that a cut leaves none open."""
    if not tags or not text.strip() or "\n" in text:
        return text
    return "".join([*(f"[{tag}]" for tag in tags), text, *(f"[/{tag}]" for tag in tags[::-1])])
