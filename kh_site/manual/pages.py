"""The pages of docs/ that Players and Creators read inside the site."""

import re
from dataclasses import dataclass
from functools import cache

from django.conf import settings

from kh_site import prose

SHELVES = {
    "For everyone": ["players", "writing", "characters", "notices", "reading", "care"],
    "For Creators": ["creators", "desk", "fights", "binder", "preparing"],
    "Rulings": ["difficulty", "sharing", "files"],
    "Moving": ["moving-in", "story-formats", "land-file"],
    "The games": ["rules", "krendel", "vi-viii-x"],
    "For the Administrator": ["administration"],
}
NAMES = {name for names in SHELVES.values() for name in names}

_LINK = re.compile(r'<a href="([\w-]+)\.md(#[\w-]*)?"[^>]*>(.*?)</a>', re.S)
_PICTURE = re.compile(r"<p><img [^>]*></p>")


@dataclass(frozen=True)
class ManualPage:
    name: str
    title: str
    html: str


@cache
def manual_page(name: str) -> ManualPage:
    heading, _, text = (
        (settings.ASSETS_DIR / "docs" / f"{name}.md").read_text("utf-8").partition("\n")
    )
    html = _LINK.sub(_link_within_site, _PICTURE.sub("", prose.render_manual(text)))
    return ManualPage(name, heading.lstrip("# "), html)


def _link_within_site(link: re.Match[str]) -> str:
    name, anchor, words = link.groups("")
    return f'<a href="/help/{name}/{anchor}">{words}</a>' if name in NAMES else words
