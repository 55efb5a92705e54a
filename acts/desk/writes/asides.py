"""Writes for out-of-character answers, plain rolls and a Creator's notes."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet

from acts.desk.models import Handling, PlainRoll, SceneNotes
from acts.desk.models.work import NOTES_LIMIT, PURPOSE_LIMIT
from acts.desk.writes.orders import check_not_edited, keep
from acts.scenes.models import Order, Passage, Post, Scene
from acts.scenes.writes import lock, post_talk
from kh_site.accounts.models import User
from kh_site.dice import Dice, system_die
from kh_site.lands.access import require_creator
from kh_site.prepared import prepared
from kh_site.web.forms import check_length
from kh_site.web.versions import check_version


def asks_in_private(order: Order) -> bool:
    """Whether the order, or any out-of-character talk in it, is kept from the other Players."""
    return not order.post.is_open or any(_private_asides(order))


@transaction.atomic
def answer_question(
    *, actor: User, order: Order, answer: str, privately: bool = False, version: int | None = None
) -> Post:
    """Answer out of character, and leave the order waiting. A private question stays private."""
    require_creator(actor, order.scene.land)
    check_not_edited(order, version)
    asker = order.post.character
    assert asker is not None
    privately = privately or asks_in_private(order)
    body = f"[private={asker.name}]{answer}[/private]" if privately else f"@{asker.name} {answer}"
    talk = post_talk(actor=actor, scene=order.scene, body=body)
    if privately and talk.is_open:
        raise ValidationError({"body": "This answer is private already: leave the tags out."})
    answered = Handling(order=order, creator=actor, ooc_answered_version=order.post.version)
    keep([answered], "ooc_answered_version")
    return talk


@transaction.atomic
def roll_plain(*, actor: User, scene: Scene, dice: Dice, purpose: str = "") -> PlainRoll:
    require_creator(actor, scene.land)
    check_length(purpose, PURPOSE_LIMIT)
    faces = dice.roll(system_die)
    return scene.plain_rolls.create(
        dice=str(dice), faces=faces, total=sum(faces) + dice.bonus, purpose=purpose, rolled_by=actor
    )


@transaction.atomic
def save_notes(*, actor: User, scene: Scene, text: str, version: int | None = None) -> SceneNotes:
    """`version` is the one that the writer started from."""
    require_creator(actor, scene.land)
    check_length(text, NOTES_LIMIT)
    lock(scene)
    notes, _ = SceneNotes.objects.get_or_create(scene=scene, creator=actor)
    if text == notes.text:
        return notes
    check_version(
        version,
        notes.version,
        "These notes were changed in another tab or on another device. "
        "Take what you need from that version, below, and save again.",
    )
    notes.text, notes.version = text, notes.version + 1
    notes.save(update_fields=["text", "version"])
    return notes


@prepared
def _private_asides(order: Order) -> QuerySet[Passage, list[str]]:
    passages = Passage.objects.filter(post=order.pk, is_current=True, is_private=True)
    return passages.values_list("ooc", flat=True)
