"""The notes on scenes, for the binder and for the site's search."""

from collections.abc import Iterator, Sequence
from itertools import chain

from django.urls import reverse

from acts.desk.models import SceneNotes
from acts.preparing.models import PreparedScene
from acts.search.notes import SearchedNote
from kh_site.lands.viewer import Viewer


def searched_notes(viewer: Viewer, lands: Sequence[int]) -> Iterator[SearchedNote]:
    if viewer.creator_of:
        yield from chain(scene_notes(viewer, lands), _unopened_notes(viewer, lands))


def scene_notes(viewer: Viewer, lands: Sequence[int]) -> Iterator[SearchedNote]:
    """A Creator's own, from the newest scene back, and then those that were prepared."""
    own = SceneNotes.objects.visible_to(viewer).filter(scene__land__in=lands).exclude(text="")
    prepared = PreparedScene.objects.visible_to(viewer).filter(scene__land__in=lands)
    about = ("scene__title", "scene__public_id", "scene__land__name")
    for whose, rows in [
        ("Your scene notes", own.values_list(*about, "text")),
        ("Prepared notes", prepared.exclude(notes="").values_list(*about, "notes")),
    ]:
        for title, key, land, text in rows.order_by("-scene"):
            address = f"{reverse('binder', args=[key])}?show=notes:{key}"
            yield SearchedNote(title, key, whose, land, address, text)


def _unopened_notes(viewer: Viewer, lands: Sequence[int]) -> Iterator[SearchedNote]:
    unopened = PreparedScene.objects.visible_to(viewer).unopened().filter(land__in=lands)
    for title, key, land, notes, opening in unopened.values_list(
        "title", "public_id", "land__name", "notes", "opening"
    ):
        address = PreparedScene(public_id=key).get_absolute_url()
        yield SearchedNote(title, key, "Prepared scene", land, address, f"{notes}\n{opening}")
