"""What the binder offers before anything is typed: all that belongs to the scene."""

from dataclasses import replace

from django.db.models import Q, QuerySet

from acts.binder import items
from acts.binder.finding import FEW
from acts.binder.items import Item, Kind, Section
from acts.desk.models import SceneNotes
from acts.links.models import Link
from acts.links.targets import Targets
from acts.preparing.models import PreparedScene
from acts.scenes.models import Post, Presence, Scene
from acts.scenes.templatetags.pins import pins_in
from acts.scenes.thread import summary_of
from acts.search.snippets import plain_excerpt
from characters.sheets.models import Character
from kh_site.lands.viewer import Viewer
from kh_site.prepared import prepared

#: Links, and NPCs who spoke, are taken from this many of the scene's latest posts.
POSTS_READ = 50
LINKS_SHOWN = 10


def at_hand(viewer: Viewer, scene: Scene) -> list[Section]:
    cast = _cast(viewer, scene)
    own = _own(viewer, scene)
    npcs = [items.character_item(one) for one in cast if one.is_npc]
    played = [items.character_item(one) for one in cast if not one.is_npc]
    offered = {item.key for item in own + npcs + played}
    linked = [item for item in _linked(viewer, scene) if item.key not in offered]
    sections = [
        Section("This scene", own),
        Section("Its NPCs", npcs),
        Section("Lately linked", linked[:LINKS_SHOWN]),
        Section("Players’ Characters", played),
        _next_scenes(viewer, scene),
    ]
    return [section for section in sections if section.items]


def _own(viewer: Viewer, scene: Scene) -> list[Item]:
    found = []
    texts = [*_prepared_notes(viewer, scene), *_own_notes(viewer, scene)]
    if text := " ".join(texts).strip():
        found.append(Item(Kind.NOTES, scene.public_id, "Notes", excerpt=plain_excerpt(text, [])))
    for post in summary_of(viewer, scene):
        found.append(Item(Kind.POST, post.public_id, post.get_kind_display()))
    for pin in pins_in(viewer, scene):
        if pin.lore:
            found.append(replace(items.lore_item(pin.lore), what="Pinned lore"))
        elif pin.picture:
            found.append(replace(items.map_item(pin.picture), what="Pinned picture"))
    return found


def _linked(viewer: Viewer, scene: Scene) -> list[Item]:
    known = Targets(viewer, scene.land_id)
    links = _links(viewer, scene)
    followed = (known.followed((link.character_id, link.lore_id), link.key) for link in links)
    ids = list(dict.fromkeys(target.ids for target in followed if target))[: 4 * LINKS_SHOWN]
    characters = Character.objects.in_bulk([pk for pk, _ in ids if pk])
    pages = Scene.objects.in_bulk([pk for _, pk in ids if pk])
    return [
        items.character_item(characters[character]) if character else items.lore_item(pages[lore])
        for character, lore in ids
    ]


def _next_scenes(viewer: Viewer, scene: Scene) -> Section:
    """Those of the same Adventure first."""
    found = sorted(_unopened(viewer, scene.land_id), key=lambda one: one.adventure != scene.group)
    first = list(map(items.prepared_item, found[:FEW]))
    return Section("Prepared scenes", first, len(found), Kind.PREPARED)


def _latest(scene: Scene) -> QuerySet[Post]:
    return Post.objects.filter(scene=scene).standing().order_by("-posted_at")[:POSTS_READ]


@prepared
def _cast(viewer: Viewer, scene: Scene) -> QuerySet[Character]:
    here = Presence.objects.filter(scene=scene, left_at=None).values("character")
    spoke = Q(pk__in=_latest(scene).values("character"), player=None)
    roster = Character.objects.visible_to(viewer).on_roster()
    return roster.filter(Q(pk__in=here, retired_at=None) | spoke)


@prepared
def _links(viewer: Viewer, scene: Scene) -> QuerySet[Link]:
    links = Link.objects.visible_to(viewer).filter(passage__post__in=_latest(scene))
    return links.order_by("-passage__post__posted_at", "passage", "number")


@prepared
def _prepared_notes(viewer: Viewer, scene: Scene) -> QuerySet[PreparedScene, str]:
    opened = PreparedScene.objects.visible_to(viewer).filter(scene=scene)
    return opened.values_list("notes", flat=True)


@prepared
def _own_notes(viewer: Viewer, scene: Scene) -> QuerySet[SceneNotes, str]:
    return SceneNotes.objects.visible_to(viewer).filter(scene=scene).values_list("text", flat=True)


@prepared
def _unopened(viewer: Viewer, land_id: int) -> QuerySet[PreparedScene]:
    unopened = PreparedScene.objects.visible_to(viewer).unopened().filter(land=land_id)
    return unopened.only("public_id", "title", "adventure")
