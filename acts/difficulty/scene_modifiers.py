"""Setting, lifting and reading the difficulties that stand for a whole scene."""

from collections.abc import Iterable
from decimal import Decimal

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import QuerySet

from acts.difficulty.models import Entry, SceneModifier, Use
from acts.difficulty.new_ruling import LABEL_LIMIT
from acts.difficulty.ruling import MAX_VALUE, Ruling
from acts.difficulty.uses import Pick, record_uses
from acts.scenes.models import Scene
from kh_site.accounts.models import User
from kh_site.lands.access import require_creator
from kh_site.prepared import prepared
from kh_site.web.forms import check_length
from kh_site.web.versions import Stale

MAX_STANDING = 12


@prepared
def standing_in(scene: Scene) -> QuerySet[SceneModifier]:
    """A scene's modifiers, oldest first. Show them to its Creators only."""
    return SceneModifier.objects.filter(scene=scene)


def picks_of(modifiers: Iterable[SceneModifier]) -> list[Pick]:
    """These modifiers, as the difficulties of an Act."""
    return [Pick(one.label, one.value, from_scene=True) for one in modifiers]


@transaction.atomic
def set_scene_modifier(
    *,
    actor: User,
    scene: Scene,
    label: str,
    value: int,
    entry: Entry | None = None,
    quantity: Decimal | None = None,
    ruling: Ruling | None = None,
    shown: Iterable[str] | None = None,
) -> SceneModifier:
    """Set one, in place of any for the same situation. It is one precedent in the Land's lists.

    `shown` has the versions of those on the Creator's page: one that they did not see is kept.
    """
    require_creator(actor, scene.land)
    if entry and entry.land_id != scene.land_id:
        raise PermissionDenied("An entry stays in its Land.")
    label = _checked(label, value)
    Scene.objects.select_for_update(no_key=True).get(pk=scene.pk)
    standing = standing_in(scene)
    modifier = next((one for one in standing if one.is_for(label, entry)), None)
    if modifier is None:
        if len(standing) >= MAX_STANDING:
            raise ValidationError(f"A scene takes {MAX_STANDING} modifiers. Lift one first.")
        modifier = SceneModifier(scene=scene)
    elif modifier.value != value and shown is not None and modifier.version not in shown:
        raise Stale(f"{modifier} has been set for the scene. Set yours again to replace it.")
    record_uses(
        actor=actor,
        land=scene.land,
        picks=[Pick(label, value, entry, quantity, ruling)],
        act=modifier.public_id,
        url=scene.get_absolute_url(),
        question=f"For the scene “{scene.title}”",
    )
    modifier.label, modifier.value = label, value
    modifier.entry = Use.objects.get(land=scene.land, act=modifier.public_id).entry
    modifier.save()
    return modifier


@transaction.atomic
def lift_scene_modifier(*, actor: User, modifier: SceneModifier) -> None:
    """The Acts that were rolled under it keep it."""
    require_creator(actor, modifier.scene.land)
    Scene.objects.select_for_update(no_key=True).get(pk=modifier.scene_id)
    SceneModifier.objects.filter(pk=modifier.pk).delete()


def _checked(label: str, value: int) -> str:
    label = " ".join(label.replace("\0", " ").split())
    if not label:
        raise ValidationError("Name the situation.")
    check_length(label, LABEL_LIMIT)
    if abs(value) > MAX_VALUE:
        raise ValidationError(f"Give a whole number from −{MAX_VALUE:,} to {MAX_VALUE:,}.")
    return label
