from django.db.models import Exists, OuterRef, Q, QuerySet

from acts.scenes.models import Passage
from acts.scenes.pictures import held_for
from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer
from kh_site.pictures.models import Picture


def usable_pictures(viewer: Viewer, land: Land) -> QuerySet[Picture]:
    """Showing a picture gives it new readers, so a Creator must be able to see it already."""
    shown = Passage.objects.visible_to(viewer).filter(pictures=OuterRef("pk"))
    return land.pictures.filter(Q(uploaded_by=viewer.user) | Q(Exists(shown)) | held_for(viewer))
