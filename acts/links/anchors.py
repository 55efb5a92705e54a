"""Fills in the links of prose for one reader, with those whose targets they may know."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, partial
from typing import Any

from django.db.models import QuerySet
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from acts.links.models import Link
from acts.links.targets import Targets
from characters.sheets.models.texts import Written
from kh_site import prose
from kh_site.lands.viewer import Viewer
from kh_site.prose.page_links import LINK, anchor, link_run

#: Text that an earlier renderer drew keeps its brackets until it is edited.
FIRST_RENDERER = 2


def addresses_in(viewer: Viewer, passage_ids: Sequence[int]) -> dict[int, dict[int, str]]:
    """By passage and by the link's number, for passages that the viewer may read."""
    found: dict[int, dict[int, str]] = defaultdict(dict)
    known_in = cache(partial(Targets, viewer))
    for passage_id, number, land_id, key, character_id, lore_id in _links(passage_ids):
        if target := known_in(land_id).followed((character_id, lore_id), key):
            found[passage_id][number] = target.address
    return found


def linked_text(viewer: Viewer, land_id: int, text: Written) -> SafeString:
    """A description or a note. Its links are not stored, and go by the names of today."""
    if "[[" not in text.source or text.renderer < FIRST_RENDERER:
        return mark_safe(text.html)
    return linked_prose(viewer, land_id, prose.parse_again(text.source, [], {})[0])


def linked_prose(viewer: Viewer, land_id: int, passage: prose.Passage) -> SafeString:
    """A passage that is not stored as part of a post."""
    return (
        with_links(Targets(viewer, land_id), passage) if passage.links else mark_safe(passage.html)
    )


def with_links(known: Targets, passage: prose.Passage) -> SafeString:
    return mark_safe(prose.fill_links(passage.html, addresses_of(known, passage).get))


def addresses_of(known: Targets, passage: prose.Passage) -> dict[int, str]:
    meant = map(known.meant_by, passage.links)
    return {number: target.address for number, target in enumerate(meant) if target}


def linked_plain_text(viewer: Viewer, land_id: int, text: str) -> SafeString:
    """Scene notes, which have no other markup. A link that leads nowhere keeps its brackets."""
    parts, done = [], 0
    links = list(LINK.finditer(text))
    known = Targets(viewer, land_id) if links else None
    for link in links:
        run = link_run(link["named"], link["words"] or "")
        if known and (target := known.meant_by(run.link)):
            parts += [escape(text[done : link.start()]), anchor(target.address, escape(run.text))]
            done = link.end()
    return mark_safe("".join([*parts, escape(text[done:])]))


def _links(passage_ids: Sequence[int]) -> QuerySet[Link, Any]:
    land = "passage__post__scene__land"
    links = Link.objects.filter(passage__in=passage_ids).order_by()
    return links.values_list("passage", "number", land, "key", "character", "lore")
