"""The pictures that pins, prepared scenes and banners hold, and those that a writer may show."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from acts.scenes.models import Passage, Pin
from kh_site.lands.viewer import Viewer
from kh_site.pictures.models import Picture

#: A filter for `Picture`.
NOT_HELD = Q(pins=None, prepared_scenes=None, preparedpins=None, banners=None)


def held_for(viewer: Viewer) -> Q:
    """A filter for `Picture`: the pins and prepared pictures that the viewer may see."""
    pins = Pin.objects.visible_to(viewer).filter(picture=OuterRef("pk"))
    is_prepared = Q(prepared_scenes__isnull=False) | Q(preparedpins__isnull=False)
    prepared = Picture.objects.filter(is_prepared, pk=OuterRef("pk"))
    return Q(Exists(pins)) | Q(Exists(prepared), land__in=viewer.creator_of)


def usable_pictures(viewer: Viewer, land_id: int) -> QuerySet[Picture]:
    """Showing a picture gives it new readers, so its writer must be able to see it already."""
    shown = Passage.objects.visible_to(viewer).filter(pictures=OuterRef("pk"))
    is_seen = Q(uploaded_by=viewer.user) | Q(Exists(shown)) | held_for(viewer)
    return Picture.objects.filter(is_seen, land=land_id)
