"""An HTML mail as the text that its writer typed, with quotations under `>`."""

import re

from kh_site.prose.elements import Element, read_html

_UNSHOWN = {"head", "script", "style", "title"}
_LINES = {"div", "li", "tr", "table", "ul", "ol", "pre"}
_PARAGRAPHS = {"p", "h1", "h2", "h3", "h4", "h5", "h6"}
_EMPHASIS = {"strong": "b", "em": "i", "strike": "s", "del": "s"}
_EMPHASIS |= {tag: tag for tag in ("b", "i", "u", "s", "sub", "sup")}
_STYLES = {"font-style:italic": "i", "font-weight:bold": "b", "line-through": "s"}
#: A deeper quotation gains no further ">", since each would lengthen all of its lines.
QUOTES_MARKED = 4
#: Stands for "a new line, unless one has just begun".
_EDGE = "\x00"


def text_of(html: str) -> str:
    return _lines(_words(read_html(html.replace(_EDGE, "")), (), quotes=0, is_sketch=False))


def _lines(text: str) -> str:
    text = re.sub(rf"(?<! ) *+{_EDGE}[{_EDGE} ]*+", _EDGE, text)
    text = text.replace(f"\n{_EDGE}", "\n").replace(_EDGE, "\n")
    return "\n".join(line.lstrip(" ").replace("\xa0", " ") for line in text.split("\n")).strip("\n")


def _words(element: Element | str, tags: tuple[str, ...], *, quotes: int, is_sketch: bool) -> str:
    if isinstance(element, str):
        return _emphasised(element if is_sketch else re.sub(r"[ \t\r\n]+", " ", element), tags)
    tag = element.tag
    if tag in _UNSHOWN or tag == "br":
        return "\n" * (tag == "br")
    if tag == "hr":
        return f"{_EDGE}{'_' * 32}{_EDGE}"
    style = element.attributes.get("style", "").replace(" ", "")
    added = [_EMPHASIS.get(tag), *(kind for sign, kind in _STYLES.items() if sign in style)]
    tags, is_sketch = tuple(dict.fromkeys(filter(None, [*tags, *added]))), is_sketch or tag == "pre"
    is_quoted = tag == "blockquote" and quotes < QUOTES_MARKED and not _is_an_indent(element)
    quotes += is_quoted
    parts = [_words(child, tags, quotes=quotes, is_sketch=is_sketch) for child in element.children]
    if tag in ("tr", "ul", "ol"):
        parts = _set_apart(tag, [part for part in parts if part.strip(f" {_EDGE}")])
    inner = "".join(parts)
    if is_quoted:
        inner = "\n".join(f"> {line}" for line in _lines(inner).split("\n"))
    elif tag == "a" and (address := element.attributes.get("href", "")).startswith("http"):
        is_shown = address.partition("//")[2].rstrip("/") in inner
        return inner if is_shown or not inner.strip() else f"[url={address}]{inner}[/url]"
    # Outlook makes each line a paragraph, with no room between them.
    if tag in _PARAGRAPHS and "MsoNormal" not in element.classes:
        return f"{_EDGE}{inner.removesuffix(chr(10))}\n\n"
    return f"{_EDGE}{inner}{_EDGE}" if tag in {*_LINES, "p", "blockquote"} else inner


def _set_apart(tag: str, parts: list[str]) -> list[str]:
    """A row's cells, or a list's items."""
    if tag == "tr":
        return [" | ".join(parts)]
    leads = (f"{number}. " if tag == "ol" else "• " for number in range(1, len(parts) + 1))
    return [
        f"{lead}{part.strip(f' {_EDGE}')}{_EDGE}" for lead, part in zip(leads, parts, strict=True)
    ]


def _is_an_indent(quotation: Element) -> bool:
    """Gmail's indent button makes a quotation with no border."""
    return "border:none" in quotation.attributes.get("style", "").replace(" ", "")


def _emphasised(text: str, tags: tuple[str, ...]) -> str:
    """Each stretch has its own tags, so that a cut leaves none open."""
    if not tags or not text.strip() or "\n" in text:
        return text
    return "".join([*(f"[{tag}]" for tag in tags), text, *(f"[/{tag}]" for tag in tags[::-1])])
