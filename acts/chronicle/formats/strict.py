"""Text and links in a form that the strictest e-reader accepts."""

import re
from urllib.parse import quote, urljoin, urlsplit

from django.conf import settings

from kh_site.prose.elements import Element

#: What XML cannot hold, however it is escaped.
FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
STRAY_PERCENT = re.compile("%(?![0-9A-Fa-f]{2})")
HOST = re.compile(r"[a-z0-9]([a-z0-9-]*[a-z0-9])?(\.[a-z0-9]([a-z0-9-]*[a-z0-9])?)*")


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
