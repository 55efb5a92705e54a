"""Views behind links: names to complete, the card of a target, and where it is mentioned."""

from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from acts.links.mentions import mentioning, mentions_in
from acts.links.targets import Target, Targets
from acts.scenes.access import scene_to_read
from acts.scenes.models import Post, Scene
from acts.scenes.reading import entries
from acts.search.finding import PAGE
from acts.search.snippets import excerpt, snippets
from characters.sheets.access import character_to_read
from characters.sheets.models import Character, Description
from kh_site.lands.access import land_to_play
from kh_site.lands.viewer import Viewer
from kh_site.prose.page_links import LORE
from kh_site.web.http import Request, SignedInRequest, signed_in_page
from kh_site.web.paging import paged


@signed_in_page
def targets(request: SignedInRequest, slug: str) -> HttpResponse:
    known = Targets(request.viewer, land_to_play(request.viewer, slug).pk)
    found = [
        {"name": one.name, "kind": one.kind, "typed": known.spelling(one), "note": _note(one)}
        for one in sorted(known.by_ids.values(), key=lambda one: one.name.casefold())
    ]
    return JsonResponse({"targets": found})


def _note(target: Target) -> str:
    if target.kind == LORE:
        return "private lore" if target.is_secret else "lore"
    return "unmet" if target.is_secret else ""


@require_safe
def character_card(request: Request, public_id: str) -> HttpResponse:
    character = character_to_read(request.viewer, public_id)
    described = Description.objects.visible_to(request.viewer).filter(character=character).first()
    context = {"character": character, "opening": described and excerpt(described.html, [])}
    return render(request, "acts/links/_character_card.html", context)


@require_safe
def lore_card(request: Request, public_id: str) -> HttpResponse:
    lore = _lore_to_read(request.viewer, public_id)
    posts = lore.posts.visible_to(request.viewer).standing().filter(kind=Post.Kind.LORE)
    read = entries(request.viewer, posts)
    context = {"lore": lore, "opening": read and snippets(read[0].passages, [])[0]}
    return render(request, "acts/links/_lore_card.html", context)


@require_safe
def character_mentions(request: Request, public_id: str) -> HttpResponse:
    return _mentions(request, character_to_read(request.viewer, public_id), tab="characters")


@require_safe
def lore_mentions(request: Request, public_id: str) -> HttpResponse:
    return _mentions(request, _lore_to_read(request.viewer, public_id), tab="lore")


def _mentions(request: Request, subject: Character | Scene, *, tab: str) -> HttpResponse:
    page = paged(mentioning(request.viewer, subject), request.GET, PAGE)
    hits = mentions_in(request.viewer, subject, list(page))
    context = {"land": subject.land, "tab": tab, "subject": subject, "page": page, "hits": hits}
    return render(request, "acts/links/mentions.html", context)


def _lore_to_read(viewer: Viewer, public_id: str) -> Scene:
    scene = scene_to_read(viewer, public_id)
    if scene.kind != Scene.Kind.LORE:
        raise Http404
    return scene
