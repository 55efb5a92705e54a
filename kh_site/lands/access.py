"""How a view finds a Land, and how a write checks its actor. Hidden and missing are one 404."""

from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from kh_site.accounts.models import User
from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer
from kh_site.prepared import prepared


def land_to_read(viewer: Viewer, slug: str) -> Land:
    for land in _readable(viewer, slug):
        return land
    raise Http404


@prepared
def _readable(viewer: Viewer, slug: str) -> QuerySet[Land]:
    return Land.objects.visible_to(viewer).filter(slug=slug)


def land_to_play(viewer: Viewer, slug: str) -> Land:
    return get_object_or_404(Land.objects.joined_by(viewer), slug=slug)


def land_to_run(viewer: Viewer, slug: str) -> Land:
    return get_object_or_404(Land.objects.run_by(viewer), slug=slug)


def require_member(actor: User, land: Land) -> Viewer:
    viewer = Viewer(actor)
    if not viewer.belongs_to(land):
        raise PermissionDenied("Only a member of the Land may do that.")
    return viewer


def require_creator(actor: User, land: Land) -> Viewer:
    viewer = Viewer(actor)
    if not viewer.runs(land):
        raise PermissionDenied("Only a Creator of the Land may do that.")
    return viewer


def require_active_creator(land: Land, advice: str) -> None:
    """For what only a Creator would read."""
    if not land.memberships.active_creators().exists():
        raise ValidationError(f"{land} has no Creator at the moment, so nothing was sent. {advice}")


def lock_land(land: Land) -> None:
    """Queue behind other writers who count or name the Land's rows."""
    Land.objects.select_for_update(no_key=True).values("pk").get(pk=land.pk)
