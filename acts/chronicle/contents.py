"""The record of what went into an export."""

from dataclasses import dataclass, field

from django.db.models import QuerySet

from acts.scenes.models import Passage
from characters.sheets.models import Character
from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer

BATCH = 900


@dataclass
class Contents:
    """What went into a file, so that the right to read it can be checked again later."""

    passages: list[int] = field(default_factory=list)
    characters: list[int] = field(default_factory=list)
    has_acts: bool = False

    def are_visible_to(self, viewer: Viewer, land: Land) -> bool:
        return (
            (viewer.runs(land) or not self.has_acts)
            and Land.objects.visible_to(viewer).filter(pk=land.pk).exists()
            and _holds(Character.objects.visible_to(viewer), self.characters)
            and _holds(Passage.objects.ever_visible_to(viewer), self.passages)
        )


def _holds(visible: QuerySet[Passage] | QuerySet[Character], ids: list[int]) -> bool:
    batches = (ids[at : at + BATCH] for at in range(0, len(ids), BATCH))
    return all(visible.filter(pk__in=batch).count() == len(batch) for batch in batches)
