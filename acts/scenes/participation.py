"""Who is in a scene, and what a reader may write there. The writes check it again."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from acts.scenes.models import Presence, Scene
from characters.sheets.models import Character
from kh_site.accounts.models import User
from kh_site.lands.viewer import Viewer
from kh_site.prepared import prepared


@dataclass(frozen=True)
class Participation:
    scene: Scene
    #: Someone who has left a private scene is not told who is there now.
    cast: list[Character]
    #: Theirs that can send an order here.
    characters: list[Character]
    may_talk: bool
    is_member: bool
    has_character: bool
    #: Of a private thread.
    members: list[User]

    @property
    def draft(self) -> str:
        return f"reply:{self.scene.public_id}"


def participation_in(viewer: Viewer, scene: Scene) -> Participation:
    is_member = scene.land_id in viewer.roles
    found = _here_or_own(viewer, scene, scene.land_id)
    own = [one for one in found if is_member and viewer.user and one.player_id == viewer.user.pk]
    here = [one for one in own if one.is_here]
    may_step_in = [one for one in own if not (scene.is_private or one.has_been)]
    members = members_of(scene)
    is_inside = (
        bool(here)
        or viewer.user in members
        or not scene.is_private
        or scene.land_id in viewer.creator_of
    )
    return Participation(
        scene=scene,
        cast=[one for one in found if one.is_here and is_inside],
        characters=here + may_step_in if scene.is_story else [],
        may_talk=is_member and is_inside and scene.closed_at is None,
        is_member=is_member,
        has_character=bool(own),
        members=members,
    )


def members_of(scene: Scene) -> list[User]:
    if scene.kind != Scene.Kind.TALK or not scene.is_private:
        return []
    return list(User.objects.filter(pk__in=scene.members.values("user")).order_by("username"))


@prepared
def _here_or_own(viewer: Viewer, scene: Scene, land_id: int) -> QuerySet[Any]:
    stays = Presence.objects.filter(scene=scene, character=OuterRef("pk"))
    characters = Character.objects.visible_to(viewer).active().filter(land=land_id)
    characters = characters.annotate(
        is_here=Exists(stays.filter(left_at=None)), has_been=Exists(stays)
    )
    return characters.filter(Q(is_here=True) | (Q(player=viewer.user) if viewer.user else Q()))
