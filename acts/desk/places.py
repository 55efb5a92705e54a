"""Where the drafts of a split were being written, for the page of all drafts."""

from django.urls import reverse

from acts.composer.places import Place, Places
from acts.scenes.models import Scene
from kh_site.lands.viewer import Viewer


def in_splits(viewer: Viewer, named: set[str]) -> Places:
    for scene in Scene.objects.run_by(viewer).filter(public_id__in=named):
        url = reverse("desk_split", args=[scene.public_id])
        yield f"split:{scene.public_id}", Place(f"A scene split from {scene.title}", url)
