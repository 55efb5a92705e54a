"""Any one thing of the binder, whole. Each function gives the context of its kind's template."""

from collections.abc import Callable
from typing import Any

from django.core.exceptions import ValidationError
from django.shortcuts import get_object_or_404

from acts.binder.finding import FEW, pictures_in
from acts.binder.items import Kind, Section, hit_item
from acts.desk.models import SceneNotes
from acts.links.anchors import linked_plain_text
from acts.links.mentions import mentioning, mentions_in, target_for
from acts.links.targets import Targets
from acts.preparing.models import PreparedScene
from acts.preparing.opening import drawn
from acts.scenes.models import Post, Scene
from acts.scenes.reading import VisiblePassage, entries
from acts.scenes.thread import posts_of
from characters.sheets.models import Character
from characters.sheets.reading import sheet_for
from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer

Context = dict[str, Any]


def show(viewer: Viewer, land: Land, kind: Kind, public_id: str) -> Context:
    template = f"acts/binder/whole/_{kind}.html"
    return {"whole": template} | CONTEXTS[kind](viewer, land, public_id)


def _character(viewer: Viewer, land: Land, public_id: str) -> Context:
    cast = land.characters.visible_to(viewer).with_players().select_related("species")
    one = get_object_or_404(cast, public_id=public_id)
    about = {"character": one, "is_open": True, "is_creator": True}
    return about | sheet_for(viewer, one) | _as_a_target(viewer, one)


def _lore(viewer: Viewer, land: Land, public_id: str) -> Context:
    pages = land.scenes.visible_to(viewer)
    page = get_object_or_404(pages, public_id=public_id, kind=Scene.Kind.LORE)
    about = {"lore": page, "entries": entries(viewer, posts_of(viewer, page))}
    return about | _as_a_target(viewer, page)


def _as_a_target(viewer: Viewer, page: Character | Scene) -> Context:
    known, target = Targets(viewer, page.land_id), target_for(page)
    hits = mentions_in(viewer, page, list(mentioning(viewer, page)[:FEW]))
    return {
        "page_address": target.address,
        "link": f"[[{known.spelling(target)}]]" if target.ids in known.by_ids else "",
        "sections": [Section("Mentioned in", list(map(hit_item, hits)))] if hits else [],
    }


def _map(viewer: Viewer, land: Land, public_id: str) -> Context:
    picture = get_object_or_404(pictures_in(viewer, land), public_id=public_id)
    return {"picture": picture, "page_address": picture.get_absolute_url()}


def _notes(viewer: Viewer, land: Land, public_id: str) -> Context:
    scene = get_object_or_404(land.scenes.visible_to(viewer).stories(), public_id=public_id)
    prepared = PreparedScene.objects.visible_to(viewer).filter(scene=scene).first()
    own = SceneNotes.objects.visible_to(viewer).filter(scene=scene).first()
    return {
        "noted": scene,
        "page_address": scene.get_absolute_url(),
        "prepared_notes": prepared and linked_plain_text(viewer, land.pk, prepared.notes),
        "own_notes": own and linked_plain_text(viewer, land.pk, own.text),
    }


def _prepared(viewer: Viewer, land: Land, public_id: str) -> Context:
    one = get_object_or_404(land.prepared_scenes.visible_to(viewer), public_id=public_id)
    return {
        "prepared": one,
        "page_address": one.get_absolute_url(),
        "prepared_notes": linked_plain_text(viewer, land.pk, one.notes),
        "opening": _opening(viewer, one),
    }


def _opening(viewer: Viewer, prepared: PreparedScene) -> list[VisiblePassage]:
    """Nothing if it no longer parses, as when it names a Character who has been renamed."""
    try:
        return drawn(viewer, prepared)
    except ValidationError:
        return []


def _post(viewer: Viewer, land: Land, public_id: str) -> Context:
    posts = Post.objects.visible_to(viewer).select_related("scene", "author", "character")
    post = get_object_or_404(posts, scene__land=land, public_id=public_id)
    thread = posts_of(viewer, post.scene).values_list("public_id", flat=True)
    return {
        "post": post,
        "page_address": post.get_absolute_url(),
        "entries": entries(viewer, [post]),
        "earlier": thread.filter(posted_at__lt=post.posted_at).order_by("-posted_at").first(),
        "later": thread.filter(posted_at__gt=post.posted_at).order_by("posted_at").first(),
    }


CONTEXTS: dict[Kind, Callable[[Viewer, Land, str], Context]] = {
    Kind.CHARACTER: _character,
    Kind.LORE: _lore,
    Kind.MAP: _map,
    Kind.NOTES: _notes,
    Kind.PREPARED: _prepared,
    Kind.POST: _post,
}
