"""Where the drafts of prepared scenes were being written, for the page of all drafts."""

from django.urls import reverse

from acts.composer.places import Place, Places
from acts.preparing.models import PreparedScene
from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer


def in_prepared(viewer: Viewer, named: set[str]) -> Places:
    for land in Land.objects.run_by(viewer):
        url = reverse("prepare_scene", args=[land.slug])
        yield f"prepare:{land.slug}", Place(f"A prepared scene in {land.name}", url)
    for one in PreparedScene.objects.visible_to(viewer).filter(public_id__in=named):
        url = reverse("edit_prepared", args=[one.public_id])
        yield f"prepared:{one.public_id}", Place(f"The prepared scene {one.title}", url)
