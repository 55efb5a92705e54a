"""What a Creator does beside the Acts: answers, plain rolls and notes."""

from django.core.exceptions import ValidationError
from django.db import transaction

from acts.desk.models import Handling, PlainRoll, SceneNotes
from acts.desk.models.work import NOTES_LIMIT, PURPOSE_LIMIT
from acts.desk.writes.orders import keep
from acts.scenes.models import Order, Passage, Post, Scene
from acts.scenes.writes import lock, post_talk
from kh_site.accounts.models import User
from kh_site.dice import Dice, system_die
from kh_site.lands.access import require_creator
from kh_site.lands.viewer import Viewer
from kh_site.web.forms import check_length


def ooc_in(viewer: Viewer, order: Order) -> list[tuple[str, bool]]:
    """Each out-of-character stretch of an order, and whether it was private."""
    passages = Passage.objects.visible_to(viewer).filter(post=order.pk)
    rows = passages.values_list("ooc", "is_private")
    return [(aside, is_private) for asides, is_private in rows for aside in asides]


@transaction.atomic
def answer_question(*, actor: User, order: Order, answer: str, privately: bool = False) -> Post:
    """Answer out of character, and leave the order waiting. A private question stays private."""
    viewer = require_creator(actor, order.scene.land)
    asker = order.post.character
    assert asker is not None
    was_private = not order.post.is_open or any(secret for _, secret in ooc_in(viewer, order))
    privately = privately or was_private
    body = f"[private={asker.name}]{answer}[/private]" if privately else f"@{asker.name} {answer}"
    talk = post_talk(actor=actor, scene=order.scene, body=body)
    if privately and talk.is_open:
        raise ValidationError({"body": "This answer is private already: leave the tags out."})
    answered = Handling(order=order, creator=actor, ooc_answered_version=order.post.version)
    keep(answered, "ooc_answered_version")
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
    if version not in (None, notes.version):
        raise ValidationError(
            "These notes were changed in another tab or on another device. "
            "Take what you need from that version, below, and save again.",
            code="stale",
        )
    notes.text, notes.version = text, notes.version + 1
    notes.save(update_fields=["text", "version"])
    return notes
