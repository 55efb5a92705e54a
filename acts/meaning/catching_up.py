"""Embeds new entries and scores waiting orders. No write lock is held while the model works."""

import time
from collections.abc import Sequence

from django.db import transaction

from acts.difficulty.matching.pieces import views_of
from acts.difficulty.matching.same_situation import signs_of, words_to_embed
from acts.difficulty.models import Entry, EntryQuerySet
from acts.meaning.backlog import DueOrder, entries_due, orders_due
from acts.meaning.models import EntryVector, OrderScores
from acts.meaning.process import ModelProcess
from acts.meaning.stored import text_digest
from acts.scenes.joining import Part, join, words_in
from acts.scenes.models import Order, Passage

BATCH = 200


def work_until(deadline: float, process: ModelProcess) -> bool:
    """Whether all is done. Orders go first, so one Land's import holds up no other's desk."""
    while True:
        entries, orders = entries_due(process.model), orders_due(process.model)
        behind = set(entries.values_list("land", flat=True).distinct())
        if not (behind or orders):
            return True
        if time.monotonic() > deadline:
            return False
        if ready := [order for order in orders if order.land not in behind]:
            _score(process, [order for order in ready if order.land == ready[0].land], deadline)
        else:
            _embed(process, entries.filter(land__in=_most_wanted(entries, orders) or behind))


def _most_wanted(entries: EntryQuerySet, orders: Sequence[DueOrder]) -> list[int]:
    """Of the Lands where an order waits for entries, the one that needs the fewest."""
    lands = {order.land for order in orders}
    return sorted(lands, key=lambda land: entries.filter(land=land).count())[:1]


def _embed(process: ModelProcess, entries: EntryQuerySet) -> None:
    made = []
    for entry, situation in list(entries.order_by("-pk").values_list("pk", "situation")[:BATCH]):
        whole, *words = process.embed([situation, *words_to_embed(situation)])
        made.append(
            EntryVector(
                entry_id=entry,
                model=process.model.fingerprint,
                situation=situation,
                signs=signs_of(whole),
                whole=whole,
                words=b"".join(words),
            )
        )
    with transaction.atomic():
        remaining = Entry.objects.filter(pk__in=[each.pk for each in made])
        ids = set(remaining.values_list("pk", flat=True))
        EntryVector.objects.bulk_create(
            [each for each in made if each.pk in ids],
            update_conflicts=True,
            unique_fields=["entry"],
            update_fields=["model", "situation", "signs", "whole", "words"],
        )


def _score(process: ModelProcess, orders: Sequence[DueOrder], deadline: float) -> None:
    """`orders` are of one Land."""
    vectors = EntryVector.objects.filter(
        model=process.model.fingerprint, entry__land=orders[0].land, entry__retired_at=None
    )
    process.hold(vectors.order_by("pk").values_list("pk", "whole").iterator())
    for order in orders:
        text = _text_of(order.id)
        views = views_of(text, order.cast)
        scores = {
            "model": process.model.fingerprint,
            "text": text_digest(text),
            "lists": order.lists,
            "inputs": order.inputs,
            "entries": list(process.nearest_entries(views).items()),
            "skills": list(process.nearness_of(order.skills, views).items()),
        }
        with transaction.atomic():
            if Order.objects.filter(pk=order.id).exists():
                OrderScores.objects.update_or_create(order_id=order.id, defaults=scores)
        if time.monotonic() > deadline:
            break


def _text_of(order: int) -> str:
    """As a Creator's desk has it, with its secrets."""
    parts = [
        Part(one.html, () if one.is_private else None, insertion=one.insertion)
        for one in Passage.objects.filter(post=order, is_current=True)
    ]
    return words_in(join(parts))
