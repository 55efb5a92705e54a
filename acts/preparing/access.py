"""How a view finds a prepared scene. Hidden and missing are one 404."""

from django.shortcuts import get_object_or_404

from acts.preparing.models import PreparedScene
from kh_site.lands.viewer import Viewer


def prepared_to_run(viewer: Viewer, public_id: str) -> PreparedScene:
    found = PreparedScene.objects.visible_to(viewer).select_related("land")
    return get_object_or_404(found, public_id=public_id)
