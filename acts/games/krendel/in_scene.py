"""What Krendel adds to a scene's page."""

from collections.abc import Iterable
from typing import Any

from django.db.models import F
from django.db.models.functions import Coalesce

from acts.games.krendel.card import Card
from acts.games.krendel.models import Round, SkillTest, sheet_of, turn_in
from acts.games.krendel.models.action import BUILT_IN
from acts.scenes.models import Scene
from characters.sheets.models import Character
from kh_site.lands.viewer import Viewer

WAITING_SHOWN = 30
SETTLED_SHOWN = 8


def own_characters(viewer: Viewer, scene: Scene) -> list[Character]:
    played = Character.objects.played_by(viewer).active().filter(land=scene.land_id)
    return list(played.select_related("krendel_sheet"))


def skills_to_counter_with(characters: Iterable[Character]) -> set[str]:
    """Their own skills, and the one that anyone may try against an attack."""
    trained = {skill for character in characters for skill in sheet_of(character).skills}
    return trained | set(BUILT_IN["attack"]["counter_skills"])


def vitals_in(viewer: Viewer, scene: Scene) -> dict[str, Any]:
    """The reader's own Characters in the scene, with what each has left."""
    if scene.land_id not in viewer.member_of:
        return {}
    here = list(scene.cast().played_by(viewer).select_related("krendel_sheet"))
    running = Round.objects.running_in(scene) if here else None
    vitals = [(one, sheet_of(one), turn_in(running, one)) for one in here]
    return {"vitals": vitals, "round": running}


def table_in(viewer: Viewer, scene: Scene) -> dict[str, Any] | None:
    tests = SkillTest.objects.visible_to(viewer).filter(act__scene=scene).to_show()
    settled_at = Coalesce("act__settled_at", "act__rolled_at")
    latest = tests.order_by(F("waiting_since").asc(nulls_last=True), settled_at.desc(), "-pk")
    cards = [Card(test, viewer) for test in latest[: WAITING_SHOWN + SETTLED_SHOWN]]
    if not (cards or viewer.belongs_to(scene.land)):
        return None
    waiting = [card for card in cards if card.test.waiting_since]
    settled = [card for card in cards if not card.test.waiting_since][:SETTLED_SHOWN]
    stamps = [card.stamp for card in waiting + settled]
    return {"waiting": waiting, "settled": settled, "stamps": stamps, **vitals_in(viewer, scene)}
