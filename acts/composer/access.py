"""Who may fetch a picture."""

from django.db.models import Exists, OuterRef, Q
from django.shortcuts import get_object_or_404

from acts.scenes.models import Passage, Pin
from acts.scenes.pictures import held_for
from kh_site.lands.viewer import Viewer
from kh_site.pictures.models import Picture


def picture_to_see(viewer: Viewer, public_id: str) -> Picture:
    """A picture is for its uploader, and for those who may read a passage or pin that shows it."""
    shown = Passage.objects.ever_visible_to(viewer).filter(pictures=OuterRef("pk"))
    rule = Q(Exists(shown)) | held_for(viewer)
    if viewer.owner:
        rule |= Q(uploaded_by=viewer.owner)
    return get_object_or_404(Picture.objects.filter(rule), public_id=public_id)


def is_secret(picture: Picture) -> bool:
    """Whether no open passage or pin shows it to its whole Land."""
    shown = picture.passages.filter(is_private=False, is_current=True)
    pinned = Pin.objects.filter(picture=picture, scene__is_private=False)
    return not (shown.filter(post__scene__is_private=False).exists() or pinned.exists())
