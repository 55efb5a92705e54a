"""Where each draft was being written, as far as its writer may still know."""

from collections.abc import Iterator, Sequence
from pkgutil import resolve_name
from typing import NamedTuple

from django.conf import settings
from django.urls import reverse

from acts.scenes.models import Post, Scene
from characters.concepts.models import Concept
from characters.sheets.models import Character
from kh_site import ids
from kh_site.drafts.slots import short_key
from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer


class Place(NamedTuple):
    name: str
    url: str


Places = Iterator[tuple[str, Place]]

OPENINGS = {
    Scene.Kind.STORY: ("A new scene", "open_scene"),
    Scene.Kind.TALK: ("New table talk", "open_talk"),
    Scene.Kind.LORE: ("New lore", "open_lore"),
}


def places_of(viewer: Viewer, keys: Sequence[str]) -> dict[str, Place]:
    """By draft key. A place that is gone and one that is hidden are both left out."""
    tails = [key.rpartition(":")[2] for key in keys]
    named = {part for tail in tails for part in (tail[: ids.LENGTH], tail[ids.LENGTH :])}
    kinds = [_in_lands, _in_scenes, _in_posts, _in_concepts, _in_sheets, _in_absences]
    kinds += map(resolve_name, settings.DRAFT_PLACES)
    return {short_key(key): place for kind in kinds for key, place in kind(viewer, named)}


def _in_lands(viewer: Viewer, named: set[str]) -> Places:
    # Every Land, since a key with a long slug in it is stored as a digest.
    for land in Land.objects.listed_for(viewer):
        slug = land.slug
        yield f"apply:{slug}", Place(f"A Concept for {land.name}", reverse("apply", args=[slug]))
        if viewer.runs(land):
            url = reverse("land_settings", args=[slug])
            yield f"land:{slug}", Place(f"The settings of {land.name}", url)
        for kind, (what, route) in OPENINGS.items():
            if viewer.runs(land) or (kind == Scene.Kind.TALK and viewer.belongs_to(land)):
                url = reverse(route, args=[slug])
                yield f"open:{slug}:{kind}", Place(f"{what} in {land.name}", url)


def _in_scenes(viewer: Viewer, named: set[str]) -> Places:
    characters = Character.objects.visible_to(viewer).filter(public_id__in=named)
    for scene in Scene.objects.visible_to(viewer).filter(public_id__in=named):
        key, title = scene.public_id, scene.title
        end = f"{scene.get_absolute_url()}?page=last#end"
        yield f"reply:{key}", Place(f"A reply in {title}", end)
        if scene.land_id not in viewer.creator_of:
            continue
        desk = f"/desk/scenes/{key}/"
        yield f"result:{key}", Place(f"A result for {title}", desk)
        yield f"edit:{key}", Place(f"The story so far of {title}", reverse("summary", args=[key]))
        for one in characters:
            url = reverse("desk_stand_in", args=[key, one.public_id])
            yield f"stand-in:{key}{one.public_id}", Place(f"{one.name}’s order in {title}", url)


def _in_posts(viewer: Viewer, named: set[str]) -> Places:
    for post in Post.objects.visible_to(viewer).filter(public_id__in=named).select_related("scene"):
        is_writable = post.scene.land_id in viewer.roles and not post.withdrawn_at
        url = reverse("edit_post" if is_writable else "post", args=[post.public_id])
        yield f"edit:{post.public_id}", Place(f"An edit of a post in {post.scene.title}", url)
        if post.scene.land_id in viewer.creator_of:
            scene, key = post.scene, f"{post.scene.public_id}{post.public_id}"
            url = f"/desk/scenes/{scene.public_id}/?order={post.public_id}"
            yield f"return:{key}", Place(f"A note to return an order in {scene.title}", url)
            yield f"answer:{key}", Place(f"An answer to a question in {scene.title}", url)


def _in_concepts(viewer: Viewer, named: set[str]) -> Places:
    for concept in Concept.objects.visible_to(viewer).filter(public_id__in=named):
        key, name = concept.public_id, concept.name
        yield f"remark:{key}", Place(f"A reply about {name}", concept.get_absolute_url())
        url = reverse("concept_revise", args=[key])
        yield f"concept:{key}", Place(f"A new version of the Concept of {name}", url)


def _in_sheets(viewer: Viewer, named: set[str]) -> Places:
    for one in Character.objects.visible_to(viewer).filter(public_id__in=named):
        is_creator = one.land_id in viewer.creator_of
        is_player = viewer.user is not None and one.player_id == viewer.user.pk
        for key, what, route, may_write in [
            ("description", "The description of", "character_describe", is_creator or is_player),
            ("notes:own", "Notes on", "character_notes", is_creator or is_player),
            ("notes:creators", "Creators’ notes on", "character_creators_notes", is_creator),
        ]:
            url = reverse(route if may_write else "character", args=[one.public_id])
            yield f"{key}:{one.public_id}", Place(f"{what} {one.name}", url)


def _in_absences(viewer: Viewer, named: set[str]) -> Places:
    yield "away:", Place("Standing orders for an absence", reverse("away"))
    assert viewer.user is not None
    for absence in viewer.user.absences.not_over().filter(public_id__in=named):
        url = reverse("change_absence", args=[absence.public_id])
        yield f"away:{absence.public_id}", Place("Standing orders for an absence", url)
