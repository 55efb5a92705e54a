"""The notes on scenes, for the binder and for the site's search."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from django.db.models import QuerySet
from django.urls import reverse

from acts.desk.models import SceneNotes
from acts.preparing.models import PreparedScene
from acts.search.notes import SearchedNote
from kh_site.lands.viewer import Viewer
from kh_site.prepared import prepared

ABOUT = ("scene__title", "scene__public_id", "scene__land__name")


def searched_notes(viewer: Viewer, lands: Sequence[int]) -> Iterator[SearchedNote]:
    if viewer.creator_of:
        yield from chain(scene_notes(viewer, lands), _unopened_notes(viewer, lands))


def scene_notes(viewer: Viewer, lands: Sequence[int]) -> Iterator[SearchedNote]:
    """A Creator's own, from the newest scene back, and then those that were prepared."""
    for whose, rows in [("Your scene notes", _own), ("Prepared notes", _prepared)]:
        for title, key, land, text in rows(viewer, lands):
            address = f"{reverse('binder', args=[key])}?show=notes:{key}"
            yield SearchedNote(title, key, whose, land, address, text)


def _unopened_notes(viewer: Viewer, lands: Sequence[int]) -> Iterator[SearchedNote]:
    unopened = PreparedScene.objects.visible_to(viewer).unopened().filter(land__in=lands)
    for title, key, land, notes, opening in unopened.values_list(
        "title", "public_id", "land__name", "notes", "opening"
    ):
        address = PreparedScene(public_id=key).get_absolute_url()
        yield SearchedNote(title, key, "Prepared scene", land, address, f"{notes}\n{opening}")


@prepared
def _own(viewer: Viewer, lands: Sequence[int]) -> QuerySet[SceneNotes, Any]:
    notes = SceneNotes.objects.visible_to(viewer).filter(scene__land__in=lands).exclude(text="")
    return notes.order_by("-scene").values_list(*ABOUT, "text")


@prepared
def _prepared(viewer: Viewer, lands: Sequence[int]) -> QuerySet[PreparedScene, Any]:
    opened = PreparedScene.objects.visible_to(viewer).filter(scene__land__in=lands)
    return opened.exclude(notes="").order_by("-scene").values_list(*ABOUT, "notes")
