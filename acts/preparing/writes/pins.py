"""Writes that pin a map or handout to a scene, prepared or in play."""

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction

from acts.preparing.models import PreparedScene
from acts.preparing.writes.scenes import lock_unopened, store
from acts.scenes.models import Scene
from acts.scenes.pictures import usable_pictures
from acts.scenes.writes import lock
from kh_site.accounts.models import User
from kh_site.lands.access import require_creator
from kh_site.pictures.models import Picture

MOST_PINS = 8


@transaction.atomic
def pin(*, actor: User, to: Scene | PreparedScene, handout: Scene | Picture) -> None:
    """A picture is then for all who read the scene. A lore page keeps its own readers."""
    viewer = require_creator(actor, to.land)
    if isinstance(handout, Scene):
        is_allowed = handout.land_id == to.land_id and handout.kind == Scene.Kind.LORE
    else:
        is_allowed = usable_pictures(viewer, to.land_id).filter(pk=handout.pk).exists()
    if not is_allowed or (isinstance(to, Scene) and not to.is_story):
        raise PermissionDenied("Lore and pictures are pinned to scenes of their own Land.")
    _lock(to)
    which = {"lore" if isinstance(handout, Scene) else "picture": handout}
    if to.pins.filter(**which).exists():
        return
    if to.pins.count() >= MOST_PINS:
        raise ValidationError(f"A scene holds {MOST_PINS} pins. Unpin one first.")
    to.pins.create(**which)


@transaction.atomic
def unpin(*, actor: User, of: Scene | PreparedScene, public_id: str) -> None:
    require_creator(actor, of.land)
    _lock(of)
    of.pins.filter(public_id=public_id).delete()


def _lock(scene: Scene | PreparedScene) -> None:
    if isinstance(scene, Scene):
        lock(scene)
    else:
        lock_unopened(scene, "change its pins in the scene itself")
        store(scene)
