"""How a view finds an Act, and where it goes afterwards."""

from django.http import HttpResponseRedirect
from django.shortcuts import get_object_or_404
from django.urls import reverse

from acts.desk.models import Act
from acts.desk.seat import desk_url
from kh_site.lands.viewer import Viewer
from kh_site.web.http import Request


def act_to_run(viewer: Viewer, public_id: str) -> Act:
    related = ("land", "scene__land", "character__species", "order__post__character", "rolled_by")
    return get_object_or_404(
        Act.objects.run_by(viewer).select_related(*related), public_id=public_id
    )


def back_from_act(request: Request, act: Act) -> HttpResponseRedirect:
    """To the fight or the desk if the form came from there, and otherwise to the Act's page."""
    if request.POST.get("back") == "fight":
        return HttpResponseRedirect(reverse("fight", args=[act.scene.public_id]))
    if "order" not in request.POST:
        return HttpResponseRedirect(act.get_absolute_url())
    return HttpResponseRedirect(
        desk_url(act.scene, order=request.POST["order"], rolled=act.public_id)
    )
