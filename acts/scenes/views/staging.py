"""Opening a scene, table talk or a page of lore, and deciding who is in it."""

from collections.abc import Collection
from functools import partial
from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import NON_FIELD_ERRORS
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from acts.scenes import writes
from acts.scenes.access import scene_to_run
from acts.scenes.forms import OpeningForm, SceneForm, ThreadForm
from acts.scenes.models import Post, Scene
from acts.scenes.participation import members_of
from acts.scenes.views.previewing import preview_fragment, wants_preview_alone, write_or_preview
from characters.sheets.models import Character
from kh_site.accounts.models import User
from kh_site.lands.access import land_to_play, land_to_run
from kh_site.web.forms import posted, refusal_as_message
from kh_site.web.grouping import filtered, page_of_groups
from kh_site.web.http import SignedInRequest, signed_in_action, signed_in_form
from kh_site.web.paging import paged
from kh_site.web.refusals import form_is_at
from kh_site.web.versions import check_version, lock_if_sent, shown_in

CAST_SHOWN = 50
#: What a link to a new thread may ask for.
AUDIENCES = {"announcement": "announcement", "private": "cast"}
ALREADY_OPENED = (
    "Not sent again: you have just opened one with this title, and can edit it there. "
    "Send again if you want a second."
)


@signed_in_form
def open_scene(request: SignedInRequest, slug: str, kind: Scene.Kind) -> HttpResponse:
    land = (land_to_play if kind == Scene.Kind.TALK else land_to_run)(request.viewer, slug)
    form: forms.Form
    if kind == Scene.Kind.TALK:
        initial = {"is_private": AUDIENCES.get(request.GET.get("for", ""), "land")}
        form = ThreadForm(posted(request), land=land, viewer=request.viewer, initial=initial)
    else:
        form = OpeningForm(posted(request), land=land, kind=kind)
    own = land.scenes.visible_to(request.viewer).filter(kind=kind, opened_by=request.user)
    latest = own.order_by("pk").last()

    def write() -> Post:
        if latest and latest.title == form.cleaned_data["title"] and "preview" not in request.POST:
            check_version(shown_in(request.POST).get("opened"), latest.public_id, ALREADY_OPENED)
        start = _open_thread if kind == Scene.Kind.TALK else partial(writes.open_scene, kind=kind)
        scene = start(actor=request.user, land=land, **form.cleaned_data)
        return scene.posts.select_related("author").get()

    opening, preview = write_or_preview(request, form, write)
    if opening:
        return redirect(opening.scene)
    if wants_preview_alone(request):
        return preview_fragment(request, form, preview)
    context = {
        "land": land,
        "tab": kind,
        "form": form,
        "draft": f"open:{land.slug}:{kind}",
        "last_opened": _last_opened(request, form, latest),
        "preview": preview,
    }
    return render(request, "acts/scenes/open.html", context)


def _open_thread(
    *, is_private: str, members: list[User], cast: Collection[Character], **given: Any
) -> Scene:
    if is_private == "announcement":
        return writes.make_announcement(**given)
    if is_private == "cast" and not cast:
        return writes.open_private_thread(members=members, **given)
    return writes.open_scene(
        kind=Scene.Kind.TALK, is_private=is_private == "cast", cast=cast, **given
    )


def _last_opened(request: SignedInRequest, form: forms.Form, latest: Scene | None) -> str:
    if form.is_bound and not form.has_error(NON_FIELD_ERRORS, "stale"):
        return shown_in(request.POST).get("opened", "")
    return latest.public_id if latest else ""


@signed_in_form
def manage(request: SignedInRequest, public_id: str) -> HttpResponse:
    scene = scene_to_run(request.viewer, public_id)
    lock_if_sent(request, scene)
    form = SceneForm(posted(request), scene)
    if form.is_valid():
        writes.revise_scene(actor=request.user, scene=scene, **form.cleaned_data)
        messages.success(request, "Saved.")
        return redirect("manage_scene", public_id)
    others = scene.land.characters.active().on_roster().exclude(pk__in=scene.cast())
    names: list[Any] = list(others.values_list("pk", "name", "player", named=True))
    names.sort(key=lambda row: row.player is None)
    listed = filtered(names, request.GET, group_of=lambda row: "", text_of=lambda row: row.name)
    context = {
        "land": scene.land,
        "tab": scene.kind,
        "scene": scene,
        "form": form,
        "cast": paged(scene.cast().order_by("name", "pk"), request.GET, CAST_SHOWN, "here"),
        "members": members_of(scene),
        "listed": listed,
        "others": page_of_groups(
            listed.groups, request.GET, CAST_SHOWN, "elsewhere", load=others.in_bulk
        ),
        "has_been": set(scene.presences.values_list("character", flat=True)),
        "waiting": scene.orders.waiting().count(),
    }
    return render(request, "acts/scenes/manage.html", context)


@form_is_at("/scenes/{public_id}/manage/")
@signed_in_action
def move(request: SignedInRequest, public_id: str, character_id: str) -> HttpResponse:
    scene = scene_to_run(request.viewer, public_id)
    character = get_object_or_404(scene.land.characters, public_id=character_id)
    way = request.POST.get("way", "")
    with refusal_as_message(request):
        if way in ("out", "forget"):
            forgets = way == "forget"
            writes.move_out(actor=request.user, scene=scene, character=character, forgets=forgets)
        else:
            back = way == "back"
            writes.move_in(actor=request.user, scene=scene, character=character, reads_back=back)
    return redirect("manage_scene", public_id)


@form_is_at("/scenes/{public_id}/manage/")
@signed_in_action
def close(request: SignedInRequest, public_id: str) -> HttpResponse:
    scene = scene_to_run(request.viewer, public_id)
    write = writes.reopen_scene if "reopen" in request.POST else writes.close_scene
    write(actor=request.user, scene=scene)
    return redirect(f"{scene.get_absolute_url()}?page=last#end")
