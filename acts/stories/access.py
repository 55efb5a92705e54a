from django.shortcuts import get_object_or_404

from acts.stories.models import StoryImport
from kh_site.lands.viewer import Viewer


def import_to_run(viewer: Viewer, public_id: str) -> StoryImport:
    imports = StoryImport.objects.visible_to(viewer).brief().select_related("land")
    return get_object_or_404(imports, public_id=public_id)
