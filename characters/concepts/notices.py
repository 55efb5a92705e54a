"""Notices about a Concept, for its applicant or for the Creators."""

from django.conf import settings

from characters.concepts.models import Concept
from kh_site.accounts.models import User
from kh_site.jobs.outbox import enqueue


def tell_other_side(actor: User, concept: Concept, title: str) -> None:
    """It carries no words of the talk, which stay behind the Concept's own door."""
    notice = {"title": title, "url": concept.get_absolute_url(), "text": ""}
    if actor.pk == concept.applicant_id:
        readers = {"land": concept.land_id, "but": actor.pk, "key": _key(concept)}
        enqueue(settings.NOTICE_TASKS["send_to_creators"], notice | readers)
    else:
        # With no Land: an applicant is not a member, and must hear all the same.
        reader = {"to": [concept.applicant_id], "land": None, "key": _key(concept)}
        enqueue(settings.NOTICE_TASKS["send"], notice | reader)


def settle(concept: Concept) -> None:
    """It has moved on, so what either side was last told is stale."""
    enqueue(settings.NOTICE_TASKS["settle"], {"key": _key(concept)})


def _key(concept: Concept) -> str:
    # Each round has its own, so that settling the last cannot overtake the news of the next.
    return f"concept:{concept.pk}:{concept.waiting_since.timestamp()}"
