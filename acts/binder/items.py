"""The lines of the binder's lists."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from django.db import models

from acts.preparing.models import PreparedScene
from acts.scenes.models import Post, Scene
from acts.search.finding import Hit
from acts.search.query import Term
from acts.search.snippets import highlighted
from characters.sheets.models import Character
from kh_site.pictures.models import Picture


class Kind(models.TextChoices):
    CHARACTER = "character", "Characters"
    LORE = "lore", "Lore"
    MAP = "map", "Maps"
    NOTES = "notes", "Notes"
    PREPARED = "prepared", "Prepared"
    POST = "post", "Posts"


@dataclass(frozen=True)
class Item:
    kind: Kind
    public_id: str
    title: str
    what: str = ""
    #: Says who cannot see it.
    badge: str = ""
    excerpt: str = ""
    #: Where the excerpt is from, if not from what everyone reads.
    source: str = ""
    when: datetime | None = None

    @property
    def key(self) -> str:
        return f"{self.kind}:{self.public_id}"


@dataclass(frozen=True)
class Section:
    title: str
    items: list[Item]
    #: How many there are in all, and the kind under which to list them.
    count: int = 0
    kind: str = ""

    @property
    def is_cut_short(self) -> bool:
        return self.count > len(self.items)


def character_item(one: Character, terms: Sequence[Term] = ()) -> Item:
    role = "Retired" if one.retired_at else "NPC" if one.is_npc else ""
    what = highlighted(_line(role, one.group, one.tagline), terms)
    badge = "" if one.is_known else "Unmet"
    return Item(Kind.CHARACTER, one.public_id, highlighted(one.name, terms), what, badge)


def lore_item(page: Scene, terms: Sequence[Term] = ()) -> Item:
    what, badge = highlighted(_line("Lore", page.group), terms), "Private" * page.is_private
    return Item(Kind.LORE, page.public_id, highlighted(page.title, terms), what, badge)


def map_item(picture: Picture, terms: Sequence[Term] = (), shown_in: str = "") -> Item:
    what = highlighted(_line("Picture", shown_in), terms)
    return Item(Kind.MAP, picture.public_id, highlighted(picture.alt, terms), what)


def prepared_item(one: PreparedScene, terms: Sequence[Term] = ()) -> Item:
    what = highlighted(_line("Prepared scene", one.adventure), terms)
    return Item(Kind.PREPARED, one.public_id, highlighted(one.title, terms), what)


def post_item(post: Post) -> Item:
    badge = "Hidden" if post.hidden_at else "Taken back" if post.withdrawn_at else ""
    what = f"{post.get_kind_display()} by {post.byline}"
    return Item(Kind.POST, post.public_id, post.scene.title, what, badge, when=post.posted_at)


def hit_item(hit: Hit) -> Item:
    first = hit.snippets[0]
    return replace(post_item(hit.post), excerpt=first.html, source=first.label)


def _line(*parts: str) -> str:
    return " · ".join(filter(None, parts))
