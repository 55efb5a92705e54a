"""Where a Creator's standing orders were being written, for the page of all drafts."""

from django.urls import reverse

from acts.composer.places import Place, Places
from characters.sheets.models import Character
from kh_site.lands.viewer import Viewer


def in_markings(viewer: Viewer, named: set[str]) -> Places:
    for one in Character.objects.run_by(viewer).filter(public_id__in=named).exclude(player=None):
        url = reverse("mark_away", args=[one.public_id])
        yield f"mark-away:{one.public_id}", Place(f"A standing order for {one.name}", url)
