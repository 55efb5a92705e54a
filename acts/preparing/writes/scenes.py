"""Writes that save, copy, delete and open a prepared scene."""

from collections.abc import Iterable, Sequence

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction

from acts.difficulty.scene_modifiers import set_scene_modifier
from acts.preparing.models import NOTES_LIMIT, PreparedPin, PreparedScene
from acts.preparing.opening import check_readers, parse_opening, pictures_in, readers_of
from acts.scenes.models import Pin, Scene
from acts.scenes.models.scene import TITLE_LIMIT
from acts.scenes.writes import open_scene
from characters.sheets.models import Character
from kh_site import clock
from kh_site.accounts.models import User
from kh_site.lands.access import require_creator
from kh_site.lands.models import Land
from kh_site.web.forms import check_length
from kh_site.web.grouping import group_name
from kh_site.web.versions import Stale, check_version

#: Of those in one Land that are yet to be opened.
MOST_PREPARED = 2_000


@transaction.atomic
def save_prepared(
    *,
    actor: User,
    land: Land,
    title: str,
    body: str = "",
    notes: str = "",
    cast: Iterable[Character] = (),
    is_private: bool = False,
    adventure: str = "",
    modifiers: Sequence[tuple[str, int]] = (),
    prepared: PreparedScene | None = None,
    as_copy: bool = False,
) -> PreparedScene:
    """Prepare a scene, or change `prepared` or a new copy of it.

    `body` is its opening, and `cast` may hold NPCs.
    """
    viewer, cast = require_creator(actor, land), list(cast)
    if any(one.land_id != land.pk for one in cast) or (prepared and prepared.land_id != land.pk):
        raise PermissionDenied("That belongs to another Land.")
    check_length(title, TITLE_LIMIT)
    check_length(notes, NOTES_LIMIT)
    if prepared and as_copy:
        prepared = copy_prepared(actor=actor, prepared=prepared)
    elif prepared:
        lock_unopened(prepared, "only its notes can change")
    else:
        _check_room(land)
        prepared = PreparedScene.objects.create(land=land)
    # An opening that was left alone keeps the readers that it was written for.
    if body != prepared.opening:
        prepared.opening = body
        passages = parse_opening(viewer, prepared)
        prepared.readers = readers_of(passages)
        prepared.pictures.set(pictures_in(viewer, prepared, passages))
    prepared.title, prepared.notes, prepared.is_private = title, notes, is_private
    prepared.adventure = group_name(adventure, adventures_in(land))
    prepared.modifiers = [list(one) for one in modifiers]
    prepared.cast.set(cast)
    store(prepared)
    return prepared


@transaction.atomic
def revise_notes(*, actor: User, prepared: PreparedScene, notes: str) -> None:
    """The notes can be changed after the scene has opened too."""
    require_creator(actor, prepared.land)
    check_length(notes, NOTES_LIMIT)
    _lock(prepared)
    prepared.notes = notes
    store(prepared)


@transaction.atomic
def copy_prepared(*, actor: User, prepared: PreparedScene) -> PreparedScene:
    """An unopened copy, whether or not this one has been opened."""
    require_creator(actor, prepared.land)
    _lock(prepared)
    _check_room(prepared.land)
    same = ["land", "adventure", "is_private", "opening", "readers", "notes", "modifiers"]
    copy = PreparedScene(**{name: getattr(prepared, name) for name in same})
    copy.title = f"{prepared.title[: TITLE_LIMIT - 7]} (copy)"
    store(copy)
    copy.cast.set(prepared.cast.all())
    copy.pictures.set(prepared.pictures.all())
    for pin in prepared.pins.all():
        PreparedPin.objects.create(prepared=copy, lore_id=pin.lore_id, picture_id=pin.picture_id)
    return copy


@transaction.atomic
def delete_prepared(*, actor: User, prepared: PreparedScene, version: object = None) -> None:
    require_creator(actor, prepared.land)
    lock_unopened(prepared, "it was not deleted")
    check_version(version, prepared.version, _changed(prepared, "deleted"))
    prepared.delete()


@transaction.atomic
def open_prepared(
    *,
    actor: User,
    prepared: PreparedScene,
    cast: Iterable[Character] | None = None,
    version: object = None,
) -> Scene:
    """Open it, once. `cast` adds Characters, and `version` is the one that the Creator saw.

    Those of its own cast who have retired are left out. An NPC that was unknown stays unknown.
    """
    viewer = require_creator(actor, prepared.land)
    lock_unopened(prepared, "it was not opened again")
    check_version(version, prepared.version, _changed(prepared, "opened"))
    if not prepared.opening.strip():
        raise ValidationError(f"“{prepared}” was not opened: it has no opening post yet.")
    try:
        check_readers(viewer, prepared)
        scene = open_scene(
            actor=actor,
            land=prepared.land,
            title=prepared.title,
            body=prepared.opening,
            cast=dict.fromkeys([*prepared.cast.active(), *(cast or ())]),
            is_private=prepared.is_private,
            group=prepared.adventure,
        )
        for label, value in prepared.modifiers:
            set_scene_modifier(actor=actor, scene=scene, label=label, value=value)
    except ValidationError as refusal:
        # Under no field's name, since the form may be the desk's, whose text is not at fault.
        raise ValidationError(f"“{prepared}” was not opened. {refusal.messages[0]}") from refusal
    for pin in prepared.pins.all():
        Pin.objects.create(scene=scene, lore_id=pin.lore_id, picture_id=pin.picture_id)
    prepared.scene = scene
    store(prepared)
    return scene


def adventures_in(land: Land) -> list[str]:
    """The names of all Adventures. It has those only prepared too, so it is for Creators."""
    planned = land.prepared_scenes.unopened().exclude(adventure="")
    names = {*land.scenes.stories().group_names(), *planned.values_list("adventure", flat=True)}
    return sorted(names, key=str.casefold)


def lock_unopened(prepared: PreparedScene, otherwise: str) -> None:
    _lock(prepared)
    if prepared.scene_id:
        raise Stale(f"“{prepared}” has already been opened, so {otherwise}.")


def store(prepared: PreparedScene) -> None:
    prepared.version, prepared.saved_at = prepared.version + 1, clock.now()
    prepared.save()


def _lock(prepared: PreparedScene) -> None:
    try:
        prepared.refresh_from_db(from_queryset=PreparedScene.objects.select_for_update(no_key=True))
    except PreparedScene.DoesNotExist:
        raise Stale(f"“{prepared}” has been deleted.") from None


def _changed(prepared: PreparedScene, undone: str) -> str:
    return f"“{prepared}” was changed after you saw it, so it was not {undone}. Take a look first."


def _check_room(land: Land) -> None:
    if land.prepared_scenes.unopened().count() >= MOST_PREPARED:
        raise ValidationError(f"A Land holds {MOST_PREPARED:,} unopened scenes. Delete one first.")
