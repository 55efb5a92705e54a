"""Reads an order's stored scores for the desk, and asks for new ones. It never runs the model."""

import hashlib
from collections.abc import Iterable
from typing import Any

from django.conf import settings
from django.db.models import QuerySet

from acts.meaning.installed import digest_of, model_in_use
from acts.meaning.models import OrderScores
from kh_site.jobs.outbox import Lane, enqueue
from kh_site.prepared import prepared

#: Of waiting orders with the very same words, this many are looked at.
SAME_WORDS = 20


def catch_up_soon() -> None:
    """Call it when an order or an entry has changed. Without a model it does nothing."""
    if model_in_use():
        enqueue(settings.MEANING_TASK, lane=Lane.LONG, key=settings.MEANING_TASK)


def entry_scores(text: str, stamps: Iterable[str]) -> tuple[tuple[int, float], ...] | None:
    """None unless the model has read these words, against the lists as they now stand."""
    if model := model_in_use():
        for pairs in _entries(model.fingerprint, text_digest(text), lists_digest(stamps)):
            return tuple((entry, score) for entry, score in pairs)
    return None


def skill_scores(text: str, names: tuple[str, ...]) -> tuple[float, ...] | None:
    """A score for each name, or None unless the model has read these words against them all."""
    if text and names and (model := model_in_use()):
        for scores in map(dict, _skills(model.fingerprint, text_digest(text))):
            if scores.keys() >= set(names):
                return tuple(scores[name] for name in names)
    return None


def text_digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:32]


def lists_digest(stamps: Iterable[str]) -> str:
    return digest_of(*sorted(stamps))


@prepared
def _entries(model: str, text: str, lists: str) -> QuerySet[OrderScores, Any]:
    scores = OrderScores.objects.filter(model=model, text=text, lists=lists)
    return scores.values_list("entries", flat=True)[:1]


@prepared
def _skills(model: str, text: str) -> QuerySet[OrderScores, Any]:
    scores = OrderScores.objects.filter(model=model, text=text).order_by("-pk")
    return scores.values_list("skills", flat=True)[:SAME_WORDS]
