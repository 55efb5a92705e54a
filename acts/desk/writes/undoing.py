"""Undoes what went out with a result, as it is retracted."""

from collections.abc import Collection

from django.db import transaction

from acts.desk.models import Change
from acts.desk.writes.changes import sheet_is_as_left, undo_on_sheet
from acts.scenes.models import Post, Scene
from acts.scenes.writes import close_scene, lock, move_in, move_out, reopen_scene
from kh_site.accounts.models import User
from kh_site.lands.access import require_creator


def undoable(result: Post) -> list[Change]:
    """The result's changes that nothing has overtaken since."""
    changes = result.changes.select_related("scene__land", "character__land", "prepared__scene")
    return [change for change in changes if _still_holds(change)]


@transaction.atomic
def undo_changes(*, actor: User, result: Post, chosen: Collection[str]) -> None:
    """`chosen` are public ids. A change to a sheet goes back into the actor's next result."""
    require_creator(actor, result.scene.land)
    lock(result.scene)
    for change in undoable(result):
        if change.public_id not in chosen:
            continue
        if change.is_of_sheet:
            undo_on_sheet(actor, change)
            continue
        if change.kind == Change.Kind.CLOSE:
            reopen_scene(actor=actor, scene=change.scene)
        elif change.character:
            move_out(actor=actor, scene=_opened_by(change), character=change.character)
            move_in(actor=actor, scene=change.scene, character=change.character)
        else:
            close_scene(actor=actor, scene=_opened_by(change))
        change.delete()


def _still_holds(change: Change) -> bool:
    if change.is_of_sheet:
        return sheet_is_as_left(change)
    if change.kind == Change.Kind.CLOSE:
        return change.scene.closed_at is not None
    if change.character:
        return change.character in _opened_by(change).cast()
    return _opened_by(change).closed_at is None


def _opened_by(change: Change) -> Scene:
    assert change.prepared is not None
    assert change.prepared.scene is not None
    return change.prepared.scene
