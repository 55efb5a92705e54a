"""The page of a scene's pins, whether it is prepared or in play."""

from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render

from acts.preparing import writes
from acts.preparing.access import prepared_to_run
from acts.preparing.forms import HandoutForm
from acts.preparing.models import PreparedScene
from acts.scenes.access import scene_to_run
from acts.scenes.models import Scene
from kh_site.pictures.forms import PictureForm
from kh_site.pictures.writes import store_picture
from kh_site.web.forms import refusal_as_message, refusals_on
from kh_site.web.http import SignedInRequest, signed_in_form


@signed_in_form
def of_scene(request: SignedInRequest, public_id: str) -> HttpResponse:
    scene = scene_to_run(request.viewer, public_id)
    if not scene.is_story:
        raise Http404
    return _pins(request, scene)


@signed_in_form
def of_prepared(request: SignedInRequest, public_id: str) -> HttpResponse:
    prepared = prepared_to_run(request.viewer, public_id)
    if prepared.scene and request.method != "POST":
        return redirect("scene_pins", prepared.scene.public_id)
    return _pins(request, prepared)


def _pins(request: SignedInRequest, scene: Scene | PreparedScene) -> HttpResponse:
    actor, land, sent = request.user, scene.land, request.POST
    if public_id := sent.get("unpin", "").replace("\0", ""):
        with refusal_as_message(request):
            writes.unpin(actor=actor, of=scene, public_id=public_id)
        return redirect(request.path)
    choice = HandoutForm(sent if "handout" in sent else None, request.viewer, land)
    upload = PictureForm(sent, request.FILES) if "alt" in sent else PictureForm()
    if choice.is_valid():
        with refusals_on(choice):
            writes.pin(actor=actor, to=scene, handout=choice.offered[sent["handout"]])
            return redirect(request.path)
    if upload.is_valid():
        with refusals_on(upload):
            file, alt = upload.cleaned_data["picture"], upload.cleaned_data["alt"]
            picture = store_picture(actor=actor, land=land, file=file, alt=alt)
            writes.pin(actor=actor, to=scene, handout=picture)
            return redirect(request.path)
    context = {
        "land": land,
        "tab": "story",
        "pinned_to": scene,
        "is_prepared": isinstance(scene, PreparedScene),
        "pins": scene.pins.select_related("lore", "picture"),
        "choice": choice,
        "upload": upload,
    }
    return render(request, "acts/preparing/pins.html", context)
