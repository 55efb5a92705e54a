"""Reads the opening of a prepared scene, and checks that its secrets still have their readers."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError

from acts.links.anchors import addresses_of
from acts.links.targets import Targets
from acts.preparing.models import PreparedScene
from acts.scenes.joining import Part, VisiblePassage, join
from acts.scenes.models import Scene
from acts.scenes.pictures import usable_pictures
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
        is_guests = one.player is not None and bool(one.player.guest_name)
        if one.retired_at or not (one.is_player_here or is_guests):
            why = "who has retired" if one.retired_at else "whose Player has left"
            raise ValidationError({"body": f"A private passage is for {one}, {why}. {MEND}"})
    return [
        {one.public_id: one.name for one in played if one.pk in passage.audience}
        for passage in passages
        if passage.audience is not None and not passage.language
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


def obstacle(viewer: Viewer, prepared: PreparedScene) -> str:
    """Why it could not be opened as it stands, if there is a reason."""
    if not prepared.opening.strip():
        return "It has no opening post yet."
    try:
        check_readers(viewer, prepared)
    except ValidationError as refusal:
        return refusal.messages[0]
    cast = set(prepared.cast.values_list("public_id", flat=True))
    absent = {key: name for one in prepared.readers for key, name in one.items() if key not in cast}
    if absent and prepared.is_private:
        return f"A private passage is for {_listed(absent)}, who is not in this private scene."
    return ""


def pictures_in(
    viewer: Viewer, prepared: PreparedScene, passages: Sequence[prose.Passage]
) -> list[Picture]:
    wanted = {public_id for passage in passages for public_id in passage.pictures}
    found = list(usable_pictures(viewer, prepared.land_id).filter(public_id__in=wanted))
    if len(found) != len(wanted):
        raise ValidationError({"body": "A picture in the opening is not one of this Land’s."})
    return found


def drawn(viewer: Viewer, prepared: PreparedScene) -> list[VisiblePassage]:
    """The opening as a Creator would read it, were it posted today."""
    passages = parse_opening(viewer, prepared)
    named = Character.objects.filter(pk__in=recipients_of(passages))
    names = dict(named.values_list("pk", "name"))
    known = Targets(viewer, prepared.land_id)

    def part(one: prose.Passage) -> Part:
        readers = tuple(sorted(names[pk] for pk in recipients_of([one])))
        private_to = None if one.audience is None else readers
        return Part(one.html, private_to, one.language, one.insertion, addresses_of(known, one).get)

    return join([part(one) for one in passages])


def _listed(readers: dict[str, str]) -> str:
    return " and ".join(sorted(readers.values())) or "no Player"
