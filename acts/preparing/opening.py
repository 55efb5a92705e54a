"""Reads the opening of a prepared scene, and checks that its secrets still have their readers."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.db.models import Q
from django.utils.safestring import mark_safe

from acts.preparing.models import PreparedScene
from acts.scenes.models import Passage, Scene
from acts.scenes.pictures import held_for
from acts.scenes.reading import VisiblePassage
from acts.scenes.writes.posting import parse_body, recipients_of
from characters.sheets.models import Character
from kh_site import prose
from kh_site.lands.viewer import Viewer
from kh_site.pictures.models import Picture

MEND = "Change or remove that passage."


def parse_opening(viewer: Viewer, prepared: PreparedScene) -> list[prose.Passage]:
    if not prepared.opening.strip():
        return []
    return parse_body(viewer, Scene(land=prepared.land), prepared.opening)


def readers_of(passages: Sequence[prose.Passage]) -> list[dict[str, str]]:
    """For `PreparedScene.readers`. A secret for someone who has left is refused."""
    named = Character.objects.filter(pk__in=recipients_of(passages)).exclude(player=None)
    played = list(named.with_players())
    for one in played:
        if one.retired_at or not one.is_player_here:
            why = "who has retired" if one.retired_at else "whose Player has left"
            raise ValidationError({"body": f"A private passage is for {one}, {why}. {MEND}"})
    return [
        {one.public_id: one.name for one in played if one.pk in passage.audience}
        for passage in passages
        if passage.audience is not None
    ]


def check_readers(viewer: Viewer, prepared: PreparedScene) -> None:
    """Months may pass before the opening is posted, and a name may by then be someone else's."""
    now = readers_of(parse_opening(viewer, prepared))
    if len(now) != len(prepared.readers):
        raise ValidationError({"body": "The opening’s private passages have moved. Edit it."})
    for meant, found in zip(prepared.readers, now, strict=True):
        if meant.keys() != found.keys():
            was, would = _listed(meant), _listed(found)
            if was == would:
                would = "another Character of that name"
            cause = f"A private passage was written for {was}, and would now go to {would}."
            raise ValidationError({"body": f"{cause} {MEND}"})


def pictures_in(
    viewer: Viewer, prepared: PreparedScene, passages: Sequence[prose.Passage]
) -> list[Picture]:
    wanted = {public_id for passage in passages for public_id in passage.pictures}
    shown = Q(passages__in=Passage.objects.visible_to(viewer))
    usable = prepared.land.pictures.filter(Q(uploaded_by=viewer.user) | shown | held_for(viewer))
    found = list(usable.filter(public_id__in=wanted).distinct())
    if len(found) != len(wanted):
        raise ValidationError({"body": "A picture in the opening is not one of this Land’s."})
    return found


def drawn(viewer: Viewer, prepared: PreparedScene) -> list[VisiblePassage]:
    """The opening as a Creator would read it, were it posted today."""
    passages = parse_opening(viewer, prepared)
    named = Character.objects.filter(pk__in=recipients_of(passages))
    names = dict(named.values_list("pk", "name"))
    return [
        VisiblePassage(
            mark_safe(one.html),
            None if one.audience is None else tuple(sorted(names[pk] for pk in one.audience)),
        )
        for one in passages
    ]


def _listed(readers: dict[str, str]) -> str:
    return " and ".join(sorted(readers.values())) or "no Player"
