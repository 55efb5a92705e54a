"""The pictures that are in use outside posts: pins, those of prepared scenes, and banners."""

from django.db.models import Exists, OuterRef, Q

from acts.scenes.models import Pin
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
