"""How a view finds a list or an entry. Hidden and missing are one 404."""

from django.shortcuts import get_object_or_404

from acts.difficulty.models import DifficultyList, Entry
from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer


def list_to_run(viewer: Viewer, slug: str, public_id: str) -> DifficultyList:
    lists = DifficultyList.objects.run_by(viewer).select_related("land")
    return get_object_or_404(lists, land__slug=slug, public_id=public_id)


def entry_to_run(viewer: Viewer, slug: str, public_id: str) -> Entry:
    entries = Entry.objects.run_by(viewer).select_related("land", "list", "origin")
    return get_object_or_404(entries, land__slug=slug, public_id=public_id)


def has_tab(viewer: Viewer, land: Land) -> bool:
    return viewer.runs(land) or (land.shows_difficulty and viewer.belongs_to(land))
