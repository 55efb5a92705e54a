from collections.abc import Sequence
from typing import Any

from django.db.models import Q, QuerySet
from django.urls import reverse

from acts.desk.models import Act
from acts.desk.seat import Seat
from acts.games.base import Game, Owed
from acts.games.viviiix import KEY
from acts.games.viviiix.check import Check
from acts.games.viviiix.combat import ViViiiXCombat
from acts.games.viviiix.forms.panel import PanelForm
from acts.games.viviiix.land_file import LAND_FILE
from acts.games.viviiix.models import Sheet, Toss
from acts.games.viviiix.sheet_format import ViViiiXSheets
from acts.games.viviiix.writes.checks import toss_all_for
from acts.scenes.models import Scene
from characters.sheets.models import Character
from kh_site.accounts.models import User
from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer

TOSSES_SHOWN = 30
FALLEN_SHOWN = 6


class ViViiiX(Game):
    key = KEY
    title = "VI·VIII·X"
    summary = "Players toss their own die, yet never know enough to work out what came of it."
    sheet_template = "acts/games/viviiix/_sheet.html"
    panel_template = "acts/games/viviiix/_panel.html"
    act_template = "acts/games/viviiix/_act.html"
    advice_template = "acts/games/viviiix/_advice.html"
    keys_template = "acts/games/_keys.html"
    scene_template = "acts/games/viviiix/_tosses.html"
    assets_template = "acts/games/viviiix/_assets.html"
    combat = ViViiiXCombat()
    land_file = LAND_FILE
    sheet_format = ViViiiXSheets
    skills_example = "Rapier 4, Climbing 2"

    def opponent_of(self, act: Act) -> str:
        return next((side.name for side in Check.from_data(act.details).sides[1:]), "")

    def panel_context(self, seat: Seat) -> dict[str, Any]:
        return {"panel": PanelForm(seat)}

    def scene_context(self, viewer: Viewer, scene: Scene) -> dict[str, Any] | None:
        if not viewer.belongs_to(scene.land):
            return None
        own = Toss.objects.of_player(viewer).filter(act__scene=scene)
        latest = own.select_related("character").alias(
            is_over=Q(face__isnull=False) | Q(is_called_off=True)
        )
        tosses = list(latest.order_by("is_over", "-pk")[:TOSSES_SHOWN])
        waiting = [toss for toss in reversed(tosses) if toss.is_waiting]
        fallen = [toss for toss in tosses if not toss.is_waiting][:FALLEN_SHOWN]
        return {"waiting": waiting, "fallen": fallen, "stamps": [t.stamp for t in waiting + fallen]}

    def skill_names(self, characters: QuerySet[Any, Any]) -> dict[int, list[str]]:
        sheets = Sheet.objects.filter(character__in=characters).values_list("pk", "skills")
        return {character: [one["name"] for one in skills] for character, skills in sheets}

    def owed(self, viewer: Viewer, lands: Sequence[Land]) -> list[Owed]:
        waiting = Toss.objects.of_player(viewer).waiting()
        waiting = waiting.filter(act__land__in=lands, act__scene__closed_at=None)
        return [
            Owed(toss.act.scene, toss.owed, toss.get_absolute_url(), toss.asked_at)
            for toss in waiting.select_related("character", "act__scene__land").defer(
                "act__details", "act__summary", "act__order_text"
            )
        ]

    def release(self, *, actor: User, scene: Scene, character: Character) -> None:
        if not scene.closed_at:
            toss_all_for(actor=actor, scene=scene, character=character)

    def settings_url(self, land: Land) -> str:
        return reverse("viviiix_house_rules", args=[land.slug])
