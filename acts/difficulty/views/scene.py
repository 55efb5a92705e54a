"""The button in the desk's head that lifts a scene modifier."""

from urllib.parse import urlsplit

from django.http import HttpResponse, HttpResponseRedirect, QueryDict
from django.urls import reverse

from acts.difficulty.scene_modifiers import lift_scene_modifier, standing_in
from acts.scenes.access import scene_to_run
from kh_site.web.http import SignedInRequest, signed_in_action


@signed_in_action
def lift(request: SignedInRequest, public_id: str) -> HttpResponse:
    """Go back to the desk as it was, with the same order and the same kind of Act."""
    scene = scene_to_run(request.viewer, public_id)
    for modifier in standing_in(scene):
        if modifier.public_id == request.POST.get("modifier"):
            lift_scene_modifier(actor=request.user, modifier=modifier)
    address = request.htmx.current_url if request.htmx else None
    place = QueryDict(urlsplit(address).query if address else request.POST.get("query", ""))
    return HttpResponseRedirect(reverse("desk_scene", args=[public_id], query=place.dict()))
