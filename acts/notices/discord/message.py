"""A result as a Discord message: only what the whole Land may read, and never a ping."""

import re
from typing import Any

from django.conf import settings

from acts.notices.land_wide import LandWideViewer
from acts.scenes.models import Post
from acts.scenes.reading import entries
from kh_site import prose
from kh_site.lands.models import Land

Message = dict[str, Any]

# Discord's limits for an embed, which together stay inside its 6,000 for the whole.
TITLE_LIMIT, DESCRIPTION_LIMIT, FOOTER_LIMIT = 256, 4096, 256
ACCENT = 0x932F20

_MARKUP = re.compile(r"(?P<link>https?://\S+)|[\\*_~`|<>\[\]#@]|^ *-", re.MULTILINE)
_IN_A_LINK = {ord(sign): f"%{ord(sign):02X}" for sign in "\\*`|<>[]"}


def result_message(post: Post, *, with_prose: bool) -> Message | None:
    """None if there is nothing in it that all may read."""
    land = post.scene.land
    viewer = LandWideViewer([land.pk])
    readable = entries(viewer, Post.objects.visible_to(viewer).filter(pk=post.pk), story_only=True)
    if not readable:
        return None
    html = "".join(passage.html for passage in readable[0].passages)
    text = prose.to_text(html) if with_prose else "A new result is waiting."
    return _embed(land, post.scene.title, text, post.get_absolute_url())


def greeting(land: Land) -> Message:
    text = "New results will be announced in this channel."
    return _embed(land, f"{land} is connected", text, land.get_absolute_url())


def _embed(land: Land, title: str, text: str, path: str) -> Message:
    url = settings.SITE_URL + path
    embed = {
        "title": _fit(_inert(title), TITLE_LIMIT),
        "url": url,
        "description": _fit(_inert(text), DESCRIPTION_LIMIT, f"…\n\n[Read the rest]({url})"),
        "color": ACCENT,
        # A footer is never read as markup.
        "footer": {"text": _fit(_no_pings(land.name), FOOTER_LIMIT)},
    }
    return {"embeds": [embed], "allowed_mentions": {"parse": []}}


def _inert(text: str) -> str:
    return _MARKUP.sub(_escaped, text)


def _escaped(found: re.Match[str]) -> str:
    # Inside a link Discord reads no markup, and would keep a backslash.
    if found["link"]:
        return found[0].translate(_IN_A_LINK)
    return _no_pings("@") if found[0] == "@" else f"{found[0][:-1]}\\{found[0][-1]}"


def _no_pings(text: str) -> str:
    return text.replace("@", "@\N{ZERO WIDTH SPACE}")


def _fit(text: str, limit: int, tail: str = "…") -> str:
    """Cut between words. Length is counted in UTF-16, the strictest reading of the limit."""
    units = text.encode("utf-16-le")
    if len(units) <= 2 * limit:
        return text
    kept = units[: 2 * (limit - len(tail))].decode("utf-16-le", errors="ignore")
    return re.sub(r"\s\S{0,40}\Z", "", kept).rstrip("\\ \n") + tail
