"""Views that write, show, open, copy and delete a prepared scene."""

from contextlib import suppress

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render

from acts.preparing import opening, writes
from acts.preparing.access import prepared_to_run
from acts.preparing.forms import NotesForm, PreparedForm
from acts.preparing.models import PreparedScene
from acts.scenes.views.previewing import wants_preview_alone
from acts.scenes.writes import rolled_back
from kh_site.lands.access import land_to_run
from kh_site.lands.models import Land
from kh_site.web.forms import posted, refusal_as_message, refusals_on
from kh_site.web.http import SignedInRequest, signed_in_action, signed_in_form, signed_in_page
from kh_site.web.versions import lock_if_sent, shown_in


@signed_in_page
def show(request: SignedInRequest, public_id: str) -> HttpResponse:
    viewer = request.viewer
    prepared = prepared_to_run(viewer, public_id)
    context = {
        "land": prepared.land,
        "tab": "story",
        "prepared": prepared,
        "cast": sorted(prepared.cast.active(), key=lambda one: one.is_npc),
        "pins": prepared.pins.select_related("lore", "picture"),
        "obstacle": "" if prepared.scene_id else opening.obstacle(viewer, prepared),
    }
    # One that no longer parses is shown as it was typed, under its obstacle.
    with suppress(ValidationError):
        context["passages"] = opening.drawn(viewer, prepared)
    return render(request, "acts/preparing/prepared.html", context)


@signed_in_form
def prepare(request: SignedInRequest, slug: str) -> HttpResponse:
    return _write(request, land_to_run(request.viewer, slug), None)


@signed_in_form
def edit(request: SignedInRequest, public_id: str) -> HttpResponse:
    prepared = prepared_to_run(request.viewer, public_id)
    lock_if_sent(request, prepared)
    # A whole form from before it was opened comes back whole, and can be saved as a new one.
    if not prepared.scene_id or "title" in request.POST:
        return _write(request, prepared.land, prepared)
    form = NotesForm(posted(request), initial={"notes": prepared.notes})
    if form.is_valid():
        writes.revise_notes(actor=request.user, prepared=prepared, **form.cleaned_data)
        return redirect(prepared)
    context = {"land": prepared.land, "tab": "story", "prepared": prepared, "form": form}
    return render(request, "acts/preparing/notes.html", context)


def _write(request: SignedInRequest, land: Land, prepared: PreparedScene | None) -> HttpResponse:
    form = PreparedForm(posted(request), land, prepared)
    context = {
        "land": land,
        "tab": "story",
        "form": form,
        "prepared": prepared,
        "draft": f"prepared:{prepared.public_id}" if prepared else f"prepare:{land.slug}",
    }
    if "preview" in request.POST:
        form.fields["title"].required = False
    if form.is_valid():
        actor, values = request.user, form.values()
        with refusals_on(form):
            if "preview" in request.POST:
                with rolled_back():
                    tried = writes.save_prepared(actor=actor, land=land, **values)
                    context["passages"] = opening.drawn(request.viewer, tried)
                    context["obstacle"] = opening.obstacle(request.viewer, tried)
            else:
                is_copy = "as_new" in request.POST
                saved = writes.save_prepared(
                    actor=actor, land=land, prepared=prepared, as_copy=is_copy, **values
                )
                return redirect(saved)
    if wants_preview_alone(request):
        context["problems"] = [text for texts in form.errors.values() for text in texts]
        return render(request, "acts/preparing/edit.html#preview", context)
    return render(request, "acts/preparing/edit.html", context)


@signed_in_action
def open_scene(request: SignedInRequest, public_id: str) -> HttpResponse:
    prepared = prepared_to_run(request.viewer, public_id)
    version = shown_in(request.POST).get("prepared")
    with refusal_as_message(request):
        return redirect(
            writes.open_prepared(actor=request.user, prepared=prepared, version=version)
        )
    return redirect(prepared)


@signed_in_action
def copy(request: SignedInRequest, public_id: str) -> HttpResponse:
    prepared = prepared_to_run(request.viewer, public_id)
    with refusal_as_message(request):
        copied = writes.copy_prepared(actor=request.user, prepared=prepared)
        return redirect("edit_prepared", copied.public_id)
    return redirect(prepared)


@signed_in_form
def delete(request: SignedInRequest, public_id: str) -> HttpResponse:
    prepared = prepared_to_run(request.viewer, public_id)
    if request.method != "POST":
        context = {"land": prepared.land, "tab": "story", "prepared": prepared}
        return render(request, "acts/preparing/delete.html", context)
    version = shown_in(request.POST).get("prepared")
    with refusal_as_message(request):
        writes.delete_prepared(actor=request.user, prepared=prepared, version=version)
        messages.success(request, f"“{prepared}” is deleted.")
        return redirect(prepared.land)
    return redirect(prepared)
