"""Uploading a story, and the page that follows an import from then on."""

from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django_htmx.http import HttpResponseClientRefresh

from acts.scenes.models import Post, Scene
from acts.stories import writes
from acts.stories.access import import_to_run
from acts.stories.forms import UploadForm
from acts.stories.models import WORKING, HeldPart, State
from acts.stories.reading.story import LAND_FILE
from acts.stories.views.preview import overview
from kh_site.lands.access import land_to_run
from kh_site.lands.viewer import Viewer
from kh_site.web.forms import posted, refusal_as_message, refusals_on
from kh_site.web.http import SignedInRequest, signed_in_action, signed_in_form


@signed_in_form
def upload(request: SignedInRequest, slug: str) -> HttpResponse:
    """It has no one-time key, whose transaction would hold the lock while files are copied."""
    land = land_to_run(request.viewer, slug)
    form = UploadForm(posted(request), request.FILES or None)
    if form.is_valid():
        with refusals_on(form):
            files = form.cleaned_data["files"]
            return redirect(writes.upload_story(actor=request.user, land=land, files=files))
    context = {
        "land": land,
        "form": form,
        "imports": land.story_imports.brief().exclude(state=State.REFUSED).order_by("-pk"),
        "held": HeldPart.objects.filter(post__scene__land=land).count(),
        "megabytes": settings.MAX_UPLOAD_BYTES // 2**20,
        "most_files": settings.DATA_UPLOAD_MAX_NUMBER_FILES,
    }
    return render(request, "acts/stories/upload.html", context)


@signed_in_form
def story_import(request: SignedInRequest, public_id: str) -> HttpResponse:
    found = import_to_run(request.viewer, public_id)
    is_working = found.state in WORKING and not found.has_stopped
    context: dict[str, object] = {"land": found.land, "import": found, "is_working": is_working}
    if request.htmx:
        if not is_working:
            return HttpResponseClientRefresh()
        return render(request, "acts/stories/import.html#progress", context)
    if found.state == State.PREVIEW:
        return overview(request, found)
    if request.method == "POST":
        return redirect(found)
    context["is_land_file"] = found.fault == LAND_FILE
    if found.state == State.DONE:
        last = writes.last_scene(found)
        context |= {
            "last": last,
            "ends_on_an_order": last is not None and _ends_on_an_order(request.viewer, last),
            "held": HeldPart.objects.filter(post__imported__story_import=found).count(),
            "unread_pictures": found.pictures.filter(picture=None).count(),
            "has_guests": found.land.guests.exists(),
        }
    return render(request, "acts/stories/import.html", context)


@signed_in_action
def carry_on(request: SignedInRequest, public_id: str) -> HttpResponse:
    found = import_to_run(request.viewer, public_id)
    writes.carry_on(actor=request.user, story_import=found)
    return redirect(found)


@signed_in_action
def discard(request: SignedInRequest, public_id: str) -> HttpResponse:
    found = import_to_run(request.viewer, public_id)
    with refusal_as_message(request):
        writes.discard_upload(actor=request.user, story_import=found)
        return redirect("upload_story", found.land.slug)
    return redirect(found)


@signed_in_form
def undo(request: SignedInRequest, public_id: str) -> HttpResponse:
    found = import_to_run(request.viewer, public_id)
    if request.method == "POST":
        with refusal_as_message(request):
            writes.undo_import(actor=request.user, story_import=found)
    elif found.state in (State.WRITING, State.DONE):
        return render(request, "acts/stories/undo.html", {"land": found.land, "import": found})
    return redirect(found)


@signed_in_action
def play_on(request: SignedInRequest, public_id: str) -> HttpResponse:
    found = import_to_run(request.viewer, public_id)
    if found.state != State.DONE or (scene := writes.last_scene(found)) is None:
        return redirect(found)
    writes.play_on(actor=request.user, scene=scene)
    return redirect(f"{scene.get_absolute_url()}?page=last#end")


def _ends_on_an_order(viewer: Viewer, scene: Scene) -> bool:
    """An old order is in no queue, so the desk will not say that the move is the Creator's."""
    kinds = [Post.Kind.ORDER, Post.Kind.RESULT]
    moves = Post.objects.visible_to(viewer).filter(scene=scene, kind__in=kinds)
    return moves.order_by("posted_at").values_list("kind", flat=True).last() == Post.Kind.ORDER
