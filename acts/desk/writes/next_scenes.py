"""Writes for where the story goes with a result: scenes that open, who goes there, and closing."""

from collections.abc import Iterable, Sequence
from copy import copy

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction

from acts.desk.models import Change
from acts.desk.writes.changes import check_room, refused_as
from acts.preparing.models import PreparedScene
from acts.preparing.writes import open_prepared, save_prepared
from acts.scenes.models import Post, Scene
from acts.scenes.writes import close_scene, lock, move_out, rolled_back
from acts.scenes.writes.posting import require_open
from characters.sheets.models import Character
from kh_site.accounts.models import User
from kh_site.lands.access import require_creator


@transaction.atomic
def stage_opening(
    *, actor: User, scene: Scene, prepared: PreparedScene, going: Iterable[Character] = ()
) -> None:
    """Have the actor's next result here open this scene. Those `going` leave here for it."""
    require_creator(actor, scene.land)
    if prepared.land_id != scene.land_id:
        raise PermissionDenied("That scene belongs to another Land.")
    lock(scene)
    require_open(scene)
    going, here = list(going), set(scene.cast())
    if gone := [one for one in going if one not in here]:
        raise ValidationError(f"{gone[0]} is no longer in this scene.")
    # Whatever would stop it at Publish is said now.
    with rolled_back():
        open_prepared(actor=actor, prepared=copy(prepared), cast=going)
    staged = Change.objects.staged_by(actor, scene)
    staged.filter(prepared=prepared).delete()
    staged.filter(kind=Change.Kind.MOVE, character__in=going).delete()
    for kind, who in [(Change.Kind.OPEN, None), *((Change.Kind.MOVE, one) for one in going)]:
        Change.objects.create(
            scene=scene, creator=actor, kind=kind, character=who, prepared=prepared
        )
    check_room(actor, scene)


@transaction.atomic
def stage_split(
    *,
    actor: User,
    scene: Scene,
    title: str,
    body: str,
    going: Iterable[Character],
    is_private: bool = False,
    modifiers: Sequence[tuple[str, int]] = (),
) -> PreparedScene:
    """The same for a new scene. It waits as a prepared one, so leaving it out loses no text."""
    prepared = save_prepared(
        actor=actor,
        land=scene.land,
        title=title,
        body=body,
        is_private=is_private,
        adventure=scene.group,
        modifiers=modifiers,
    )
    stage_opening(actor=actor, scene=scene, prepared=prepared, going=going)
    return prepared


def change_scenes(actor: User, result: Post, changes: Sequence[Change], *, closes: bool) -> None:
    """In the transaction that publishes."""
    scene = result.scene
    here = set(scene.cast()) if changes else set()
    moves = [one for one in changes if one.kind == Change.Kind.MOVE and one.character in here]
    openings = [one for one in changes if one.kind == Change.Kind.OPEN]
    for opening in openings:
        assert opening.prepared is not None
        going = [m.character for m in moves if m.character and m.prepared == opening.prepared]
        with refused_as("Nothing was published."):
            open_prepared(
                actor=actor, prepared=opening.prepared, cast=going, version=opening.prepared.version
            )
        for character in going:
            move_out(actor=actor, scene=scene, character=character)
    for change in changes:
        if change in moves or change in openings:
            Change.objects.filter(pk=change.pk).update(creator=None, result=result)
        else:
            change.delete()
    if closes:
        close_scene(actor=actor, scene=scene)
        Change.objects.create(scene=scene, result=result, kind=Change.Kind.CLOSE)
