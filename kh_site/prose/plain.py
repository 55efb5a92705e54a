"""Stored HTML for places that cannot fold anything: mail, notices and Discord."""

import re

from kh_site.prose.elements import Element, read_html

_BLOCKS = {"p", "h2", "h3", "pre", "blockquote", "details", "summary", "div"}
_SIGNS = {"br": "\n", "hr": "\n\n* * *\n\n"}


def to_text(html: str, *, unfold: bool = False) -> str:
    """Plain text with a blank line between paragraphs. Spoilers stay out, unless `unfold`."""
    return re.sub(r"\n{3,}", "\n\n", _text(_plain(read_html(html), unfold=unfold))).strip()


def for_mail(html: str, site_url: str) -> str:
    """Without spoilers, or pictures, which need their reader signed in. Links are absolute."""
    return _plain(read_html(html), site_url=site_url).html


def _plain(element: Element, *, unfold: bool = False, site_url: str = "") -> Element:
    if element.tag == "img":
        return Element("", children=[f"[Picture: {element.attributes.get('alt', '')}]"])
    if "spoiler" in element.classes and not unfold:
        return _folded(element)
    attributes = dict(element.attributes)
    if site_url and re.match("/(?!/)", attributes.get("href", "")):
        attributes["href"] = site_url + attributes["href"]
    children = [
        child if isinstance(child, str) else _plain(child, unfold=unfold, site_url=site_url)
        for child in element.children
    ]
    return Element(element.tag, attributes, children)


def _folded(spoiler: Element) -> Element:
    if spoiler.tag != "details":
        return Element("", children=["[Spoiler]"])
    first = spoiler.children[0]
    title = first.text if isinstance(first, Element) and first.tag == "summary" else ""
    return Element(
        "p", children=["[Spoiler]" if title in ("", "Spoiler") else f"[Spoiler: {title}]"]
    )


def _text(element: Element) -> str:
    parts = [child if isinstance(child, str) else _text(child) for child in element.children]
    if element.tag == "tr":
        return " | ".join(" ".join(cell.split()) for cell in parts) + "\n"
    if element.tag in ("ul", "ol"):
        items = (
            (f"{number}. " if element.tag == "ol" else "• ") + re.sub(r"\n+", "\n  ", item.strip())
            for number, item in enumerate(parts, 1)
        )
        return "\n\n" + "\n".join(items) + "\n\n"
    if title := element.attributes.get("title"):
        parts.append(f" ({title})")
    inner = "".join(parts)
    return f"\n\n{inner}\n\n" if element.tag in _BLOCKS else _SIGNS.get(element.tag, "") + inner
