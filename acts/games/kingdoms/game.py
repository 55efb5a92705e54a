from typing import Any

from django.db.models import QuerySet

from acts.desk.models import Act
from acts.desk.seat import Seat
from acts.games.base import Game
from acts.games.kingdoms.fight.combat import KingdomsCombat
from acts.games.kingdoms.land_file import LAND_FILE
from acts.games.kingdoms.panel import panel_for
from acts.games.kingdoms.sheet_format import KingdomsSheets
from acts.games.kingdoms.writes import GAME
from characters.sheets.models import Skill


class Kingdoms(Game):
    key = GAME
    title = "Kingdoms and Honor"
    summary = "Players write and read prose. Only a Creator meets the dice."
    sheet_template = "characters/sheets/_skills_and_traits.html"
    has_species = True
    panel_template = "acts/games/kingdoms/_panel.html"
    act_template = "acts/games/kingdoms/_rolled.html"
    advice_template = "acts/games/kingdoms/_advice.html"
    assets_template = "acts/games/kingdoms/_assets.html"
    keys_template = "acts/games/kingdoms/_keys.html"
    combat = KingdomsCombat()
    land_file = LAND_FILE
    sheet_format = KingdomsSheets
    skills_example = "Rapier 5, Parry 4, Kick 2 (Strength)"

    def opponent_of(self, act: Act) -> str:
        return str(act.details.get("foe", ""))

    def skill_names(self, characters: QuerySet[Any, Any]) -> dict[int, list[str]]:
        names: dict[int, list[str]] = {}
        skills = Skill.objects.filter(character__in=characters)
        for character, name in skills.values_list("character", "name"):
            names.setdefault(character, []).append(name)
        return names

    def panel_context(self, seat: Seat) -> dict[str, Any]:
        # A callable, so that a view which brings its own panel does not pay for a fresh one.
        return {"panel": lambda: panel_for(seat)}
