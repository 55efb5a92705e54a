"""Writes that open and close scenes, and move Characters in and out."""

from collections.abc import Iterable

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction

from acts.games.base import game_of
from acts.notices import events
from acts.scenes.models import Post, Presence, ReadMark, Scene
from acts.scenes.models.read_mark import END, Span, Unread
from acts.scenes.writes.posting import TICK, add_post, announce, lock, next_moment, parse_body
from characters.sheets.models import Character
from kh_site import clock
from kh_site.accounts.models import User
from kh_site.lands.access import require_creator, require_member
from kh_site.lands.models import Land
from kh_site.web.grouping import group_name

OPENING_POST = {
    Scene.Kind.STORY: Post.Kind.RESULT,
    Scene.Kind.TALK: Post.Kind.TALK,
    Scene.Kind.LORE: Post.Kind.LORE,
}


@transaction.atomic
def open_scene(
    *,
    actor: User,
    land: Land,
    title: str,
    body: str,
    cast: Iterable[Character] = (),
    is_private: bool = False,
    kind: Scene.Kind = Scene.Kind.STORY,
    group: str = "",
) -> Scene:
    """Any member may start table talk for the whole Land. The rest is for Creators.

    `group` names a scene's Adventure, or a lore page's group.
    """
    is_table_talk = kind == Scene.Kind.TALK and not is_private
    viewer = (require_member if is_table_talk else require_creator)(actor, land)
    scene = Scene(land=land, kind=kind, title=title, is_private=is_private, opened_by=actor)
    scene.group = _group_for(scene, group)
    scene.save()
    for character in cast:
        enter(scene, character, reads_back=True)
    announce(add_post(viewer, scene, OPENING_POST[kind], body, parse_body(viewer, scene, body)))
    return scene


@transaction.atomic
def revise_scene(
    *, actor: User, scene: Scene, title: str, is_private: bool, group: str | None = None
) -> None:
    require_creator(actor, scene.land)
    lock(scene)
    was_private = scene.is_private
    if was_private and not is_private:
        _keep_to_its_members(scene)
    scene.title, scene.is_private = title, is_private
    scene.save(update_fields=["title", "is_private"])
    if group is not None:
        scene.group = _group_for(scene, group)
        scene.save(update_fields=["group"])
    if is_private and not was_private:
        events.scene_made_private(scene)


@transaction.atomic
def move_in(*, actor: User, scene: Scene, character: Character, reads_back: bool = False) -> None:
    """With `reads_back`, a private scene opens to them from its start, and not only from now."""
    require_creator(actor, scene.land)
    lock(scene)
    was_here = scene.presences.filter(character=character, left_at=None).exists()
    enter(scene, character, reads_back=reads_back)
    if not was_here and character.player_id != actor.pk:
        events.moved_in(scene, character, reads_back=reads_back or not scene.is_private)


@transaction.atomic
def move_out(*, actor: User, scene: Scene, character: Character, forgets: bool = False) -> None:
    """They send no more orders here. They keep what they could read so far, unless `forgets`."""
    require_creator(actor, scene.land)
    lock(scene)
    stays = scene.presences.filter(character=character)
    # Lore is rewritten in place, so there is no "so far" to keep.
    if scene.kind == Scene.Kind.LORE or (forgets and scene.is_private):
        stays.delete()
    else:
        stays.filter(left_at=None).update(left_at=next_moment(scene) - TICK)
    events.moved_out(scene, character)
    if scene.is_story and not character.is_npc:
        game_of(scene.land).release(actor=actor, scene=scene, character=character)


@transaction.atomic
def close_scene(*, actor: User, scene: Scene) -> None:
    """Orders still waiting leave the queue, and come back if the scene is reopened."""
    require_creator(actor, scene.land)
    lock(scene)
    scene.closed_at = scene.closed_at or clock.now()
    scene.save(update_fields=["closed_at"])


@transaction.atomic
def reopen_scene(*, actor: User, scene: Scene) -> None:
    require_creator(actor, scene.land)
    scene.closed_at = None
    scene.save(update_fields=["closed_at"])


def enter(scene: Scene, character: Character, *, reads_back: bool) -> None:
    if character.land_id != scene.land_id:
        raise PermissionDenied("That Character belongs to another Land.")
    if character.retired_at:
        raise ValidationError(f"{character} has retired.")
    _keep_to_its_members(scene)
    moment = next_moment(scene)
    is_whole = reads_back or not scene.is_private or scene.kind == Scene.Kind.LORE
    reads_from = scene.opened_at if is_whole else moment
    if scene.is_private and is_whole and character.player_id:
        _make_the_past_unread(scene, character.player_id)
    stay, _ = Presence.objects.get_or_create(
        scene=scene,
        character=character,
        left_at=None,
        defaults={"entered_at": moment, "reads_from": reads_from},
    )
    if reads_from < stay.reads_from:
        stay.reads_from = reads_from
        stay.save(update_fields=["reads_from"])


def _keep_to_its_members(scene: Scene) -> None:
    if scene.kind == Scene.Kind.TALK and scene.members.exists():
        raise ValidationError("This thread was written for its members, and gains no other reader.")


def _group_for(scene: Scene, typed: str) -> str:
    if not typed or scene.kind == Scene.Kind.TALK:
        return ""
    others = scene.land.scenes.filter(kind=scene.kind).exclude(pk=scene.pk or 0)
    return group_name(typed, others.group_names())


def _make_the_past_unread(scene: Scene, player_id: int) -> None:
    """What a Player may now read back was never shown to them, however far they have read."""
    stays = scene.presences.filter(character__player=player_id)
    shown = [Span.of(stay.reads_from, stay.left_at or END) for stay in stays]
    opened = Unread((Span.of(scene.opened_at, END),)).without(*shown)
    if shown:
        ReadMark.objects.filter(user=player_id, scene=scene).make_unread(*opened.spans)
