"""A passage's stored HTML as a tree, for a format to write out in its own way."""

import re
from dataclasses import dataclass, field
from html import unescape
from urllib.parse import quote, urljoin, urlsplit

from django.conf import settings

from acts.search.text import PIECE

ATTRIBUTE = re.compile(r'(\w+)="([^"]*)"')
VOID = {"br", "hr", "img"}
#: What XML cannot hold, however it is escaped.
FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
STRAY_PERCENT = re.compile("%(?![0-9A-Fa-f]{2})")
HOST = re.compile(r"[a-z0-9]([a-z0-9-]*[a-z0-9])?(\.[a-z0-9]([a-z0-9-]*[a-z0-9])?)*")


@dataclass
class Element:
    tag: str
    attributes: dict[str, str] = field(default_factory=dict)
    children: list["Element | str"] = field(default_factory=list)

    @property
    def classes(self) -> list[str]:
        return self.attributes.get("class", "").split()

    @property
    def text(self) -> str:
        return "".join(child if isinstance(child, str) else child.text for child in self.children)


def parse(html: str) -> Element:
    """Only for the sanitiser's output, which is regular enough to need no slower, full parser."""
    parents = [Element("")]
    for piece in PIECE.finditer(html):
        closing, tag, attributes = piece.groups()
        if tag is None:
            parents[-1].children.append(unescape(piece[0]))
        elif not closing:
            given = {name: unescape(value) for name, value in ATTRIBUTE.findall(attributes)}
            parents[-1].children.append(element := Element(tag, given))
            if tag not in VOID:
                parents.append(element)
        elif tag == parents[-1].tag:
            parents.pop()
    return parents[0]


def encoded(text: str) -> bytes:
    return FORBIDDEN.sub(" ", text).encode()


def link_of(element: Element) -> str | None:
    """Where it leads from outside the site, unless that is too broken for a strict reader."""
    if element.tag != "a" or "picture" in element.classes:
        return None
    try:
        parts = urlsplit(urljoin(settings.SITE_URL, element.attributes.get("href", "")))
        host = (parts.hostname or "").encode("idna").decode()
        port = f":{parts.port}" if parts.port else ""
    except ValueError:
        return None
    is_web = parts.scheme in ("http", "https") and HOST.fullmatch(host)
    if not is_web and not (parts.scheme == "mailto" and parts.path and not host):
        return None
    path, query, fragment = (
        quote(STRAY_PERCENT.sub("%25", part), safe="%/?:@!$&'*+,;=") for part in parts[2:]
    )
    return parts._replace(netloc=host + port, path=path, query=query, fragment=fragment).geturl()
