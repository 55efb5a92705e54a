"""What a reader may write at the foot of a scene. The write functions check it again."""

from dataclasses import dataclass

from acts.scenes.models import Scene
from characters.sheets.models import Character
from kh_site.lands.viewer import Viewer


@dataclass(frozen=True)
class Seat:
    scene: Scene
    #: Theirs that can send an order here.
    characters: list[Character]
    may_talk: bool
    is_member: bool
    has_character: bool

    @property
    def draft(self) -> str:
        return f"reply:{self.scene.public_id}"


def seat_in(viewer: Viewer, scene: Scene) -> Seat:
    own = list(Character.objects.played_by(viewer).active().filter(land=scene.land_id))
    stays = list(scene.presences.filter(character__in=own).values_list("character", "left_at"))
    here = {pk for pk, left_at in stays if left_at is None}
    has_been = {pk for pk, _ in stays}
    able = [c for c in own if c.pk in here or not (scene.is_private or c.pk in has_been)]
    is_member = viewer.belongs_to(scene.land)
    is_welcome = viewer.runs(scene.land) or (is_member and (bool(here) or not scene.is_private))
    return Seat(
        scene=scene,
        characters=sorted(able, key=lambda c: c.pk not in here) if scene.is_story else [],
        may_talk=is_welcome and scene.closed_at is None,
        is_member=is_member,
        has_character=bool(own),
    )
