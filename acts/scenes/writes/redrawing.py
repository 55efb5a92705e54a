"""Draws old posts again, from what was typed, after the parser has changed.

Nobody gains or loses a reader by it. A post for which that is in doubt stays as it was drawn.
"""

import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import attrgetter

from django.db import DatabaseError, transaction

from acts.links.index import held_by, store_links
from acts.links.targets import Ids, Targets, key_of
from acts.notices.land_wide import LandWideViewer
from acts.scenes.models import Order, Passage, Post
from acts.scenes.writes import lookups
from acts.scenes.writes.orders import measure
from acts.scenes.writes.passages import store_passages
from acts.scenes.writes.posting import lock
from acts.search.index import index_passages
from kh_site import prose
from kh_site.lands.viewer import Viewer

logger = logging.getLogger(__name__)

Audience = frozenset[int] | None


def redraw_some(most: int) -> bool:
    """Redraw the newest of the outdated posts. Says whether there were any."""
    outdated = Passage.objects.filter(renderer__lt=prose.RENDERER_VERSION)
    ids = set(outdated.order_by("-renderer", "-pk").values_list("post", flat=True)[:most])
    for post in Post.objects.filter(pk__in=ids).select_related("scene"):
        try:
            _redraw(post)
        except DatabaseError:
            raise
        except Exception:  # a fault of the parser in one post must not hold up the others
            logger.warning("The post %s stays as an earlier release drew it.", post.public_id)
            outdated.filter(post=post).update(renderer=prose.RENDERER_VERSION)
    return bool(ids)


@transaction.atomic
def _redraw(post: Post) -> None:
    """Every version at once, or they would differ and the post would seem to be edited."""
    lock(post.scene)
    post.refresh_from_db(fields=["version"])
    rows = list(post.passages.prefetch_related("audience", "mentions", "pictures", "links"))
    post.passages.all().delete()
    for version, same in groupby(rows, lambda row: row.version):
        old = list(same)
        new = _parse_again(post, post.source(version), old)
        pictures = {one.public_id: one for row in old for one in row.pictures.all()}
        is_sealed = any(row.is_sealed for row in old)
        stored = store_passages(post, version, new, pictures, is_sealed=is_sealed)
        store_links(stored, new, _targets(post, old, new))
        # A Character who has been renamed is no longer found by the name that was typed.
        by_privacy = (sorted(each, key=attrgetter("is_private")) for each in (old, stored))
        for was, row in zip(*by_privacy, strict=False):
            if was.is_private == row.is_private and len(old) == len(stored):
                row.mentions.add(*was.mentions.all())
        if version == post.version:
            index_passages(stored)
            for order in Order.objects.filter(post=post):
                measure(order, new)
                order.save(update_fields=["has_ooc", "word_count"])


def _parse_again(post: Post, source: str, old: Sequence[Passage]) -> list[prose.Passage]:
    audiences = [frozenset(one.pk for one in row.audience.all()) for row in old if row.is_private]
    # Only those who were mentioned then: a name may since have been given to a secret NPC.
    mentioned = {one.name: one.pk for row in old for one in row.mentions.all()}
    voices = lookups.voices(Viewer(post.author), post.scene.land_id, source)
    new = prose.parse_again(source, audiences, mentioned, voices, [row.language for row in old])
    private = iter(audiences)
    before = _words_by_audience((next(private) if r.is_private else None, r.source) for r in old)
    after = _words_by_audience((passage.audience, passage.source) for passage in new)
    every_word = set().union(*before.values())
    if before.keys() != after.keys() or any(
        (words & every_word) - before[audience] for audience, words in after.items()
    ):
        raise prose.ProseError("A word would change its readers.")
    typed = set(re.findall(r"\w+", re.sub(r"\[[^\[\]]*\]", " ", source.casefold())))
    if any((before[audience] & typed) - words for audience, words in after.items()):
        raise prose.ProseError("A word would be lost.")
    shown = _words_by_audience((None, passage.text) for passage in new)[None]
    named = _words_by_audience((None, typed) for passage in new for typed in passage.links)[None]
    if (named & _words_by_audience((None, row.text) for row in old)[None]) - shown:
        raise prose.ProseError("A word would be lost in a link.")
    return new


def _targets(post: Post, old: Sequence[Passage], new: Sequence[prose.Passage]) -> dict[str, Ids]:
    """Brackets that made no link before make one only if the whole Land knows what they name.

    Anything else may have been an aside, and to tell the two apart would give a secret name away.
    """
    held = held_by(link for row in old for link in row.links.all())
    if fresh := {typed for one in new for typed in one.links if key_of(typed) not in held}:
        known = Targets(LandWideViewer([post.scene.land_id]), post.scene.land_id)
        for typed in fresh:
            if not (meant := known.meant_by(typed)):
                raise prose.ProseError("Its brackets would be lost.")
            held[key_of(typed)] = meant.ids
    return held


def _words_by_audience(sources: Iterable[tuple[Audience, str]]) -> dict[Audience, set[str]]:
    found: dict[Audience, set[str]] = defaultdict(set)
    for audience, source in sources:
        found[audience].update(re.findall(r"\w+", source.casefold()))
    return found
