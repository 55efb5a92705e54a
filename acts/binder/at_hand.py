"""What the binder offers before anything is typed: all that belongs to the scene."""

from dataclasses import replace

from django.db.models import Q

from acts.binder import items
from acts.binder.finding import FEW
from acts.binder.items import Item, Kind, Section
from acts.desk.models import SceneNotes
from acts.links.models import Link
from acts.links.targets import Targets
from acts.preparing.models import PreparedScene
from acts.scenes.models import Pin, Post, Scene
from acts.search.snippets import plain_excerpt
from characters.sheets.models import Character
from kh_site.lands.viewer import Viewer

#: Links, and NPCs who spoke, are taken from this many of the scene's latest posts.
POSTS_READ = 50
LINKS_SHOWN = 10


def at_hand(viewer: Viewer, scene: Scene) -> list[Section]:
    latest = list(
        scene.posts.standing().order_by("-posted_at").only("scene", "character")[:POSTS_READ]
    )
    is_here = Q(pk__in=scene.cast()) | Q(pk__in=[post.character_id for post in latest], player=None)
    cast = Character.objects.visible_to(viewer).on_roster().filter(is_here)
    own = _own(viewer, scene)
    npcs = [items.character_item(one) for one in cast if one.is_npc]
    played = [items.character_item(one) for one in cast if not one.is_npc]
    offered = {item.key for item in own + npcs + played}
    linked = [item for item in _linked(viewer, scene, latest) if item.key not in offered]
    sections = [
        Section("This scene", own),
        Section("Its NPCs", npcs),
        Section("Lately linked", linked[:LINKS_SHOWN]),
        Section("Players’ Characters", played),
        _next_scenes(viewer, scene),
    ]
    return [section for section in sections if section.items]


def _own(viewer: Viewer, scene: Scene) -> list[Item]:
    prepared = PreparedScene.objects.visible_to(viewer).filter(scene=scene)
    own = SceneNotes.objects.visible_to(viewer).filter(scene=scene)
    found = []
    texts = [*prepared.values_list("notes", flat=True), *own.values_list("text", flat=True)]
    if text := " ".join(texts).strip():
        found.append(Item(Kind.NOTES, scene.public_id, "Notes", excerpt=plain_excerpt(text, [])))
    for post in scene.posts.visible_to(viewer).filter(kind=Post.Kind.SUMMARY):
        found.append(Item(Kind.POST, post.public_id, post.get_kind_display()))
    for pin in Pin.objects.visible_to(viewer).filter(scene=scene).select_related("lore", "picture"):
        if pin.lore:
            found.append(replace(items.lore_item(pin.lore), what="Pinned lore"))
        elif pin.picture:
            found.append(replace(items.map_item(pin.picture), what="Pinned picture"))
    return found


def _linked(viewer: Viewer, scene: Scene, latest: list[Post]) -> list[Item]:
    links = Link.objects.visible_to(viewer).filter(passage__post__in=latest)
    known = Targets(viewer, scene.land_id)
    followed = (
        known.followed((link.character_id, link.lore_id), link.key)
        for link in links.order_by("-passage__post__posted_at", "passage", "number")
    )
    ids = list(dict.fromkeys(target.ids for target in followed if target))[: 4 * LINKS_SHOWN]
    characters = Character.objects.in_bulk([pk for pk, _ in ids if pk])
    pages = Scene.objects.in_bulk([pk for _, pk in ids if pk])
    return [
        items.character_item(characters[character]) if character else items.lore_item(pages[lore])
        for character, lore in ids
    ]


def _next_scenes(viewer: Viewer, scene: Scene) -> Section:
    """Those of the same Adventure first."""
    unopened = PreparedScene.objects.visible_to(viewer).unopened().filter(land=scene.land_id)
    listed = unopened.only("public_id", "title", "adventure")
    found = sorted(listed, key=lambda one: one.adventure != scene.group)
    first = list(map(items.prepared_item, found[:FEW]))
    return Section("Prepared scenes", first, len(found), Kind.PREPARED)
