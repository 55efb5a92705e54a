"""The part of VI·VIII·X in a fight: NPCs by the batch, and its panel filled in from a row."""

from collections.abc import Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import prefetch_related_objects
from django.http import QueryDict

from acts.desk.seat import Seat
from acts.fights.combat import Abilities, Combat, Turn
from acts.fights.guessing import Option
from acts.games.viviiix.check import ways_to_act
from acts.games.viviiix.forms.panel import PanelForm, sheet_if_any
from acts.games.viviiix.models import HouseRules
from acts.games.viviiix.writes.sheets import set_sheet
from acts.rules.viviiix.stats import KNOWN_ABOVE, LEAST_STAT, MOST_SKILL, MOST_STAT, STATS
from acts.scenes.models import Scene
from characters.sheets.models import Character
from characters.sheets.terms import Term
from kh_site.accounts.models import User
from kh_site.lands.models import Land

USUAL_VALUE = 5
USUAL_STAT = "vigor"


class ViViiiXCombat(Combat):
    example = "6 × Guard, Halberd 3, Known 6, Unknown 4"
    terms_help = (
        f"Stats that you do not give are {USUAL_VALUE}. Name one to set it alone, or to hang a "
        "skill from it: “Control 7, Bow 2 (Accuracy)”."
    )

    def make_npcs(
        self, actor: User, scene: Scene, names: Sequence[str], terms: Sequence[Term]
    ) -> list[Character]:
        stats = {name.casefold(): stat for stat, name in HouseRules.of(scene.land).names.items()}
        stats |= {"known": "known", "unknown": "unknown"}
        given, skills = {}, []
        for term in terms:
            if stat := stats.get(term.name.casefold()):
                given[stat] = term.within(LEAST_STAT, MOST_STAT)
                continue
            under = stats.get(term.note.casefold()) if term.note else USUAL_STAT
            if under not in KNOWN_ABOVE:
                raise ValidationError(f"“{term}”: {term.note} is none of the Unknown Stats.")
            skills.append({"name": term.name, "level": term.within(0, MOST_SKILL), "stat": under})
        known = {stat: given.get(stat, given.get("known", USUAL_VALUE)) for stat in STATS}
        unknown = {
            stat: given.get(stat, min(given.get("unknown", USUAL_VALUE), known[above]))
            for stat, above in KNOWN_ABOVE.items()
        }
        too_high = given.get("unknown", 0) > max(known.values())
        if too_high or any(unknown[stat] > known[above] for stat, above in KNOWN_ABOVE.items()):
            raise ValidationError("An Unknown Stat cannot be above its Known Stat.")
        npcs = super().make_npcs(actor, scene, names, [])
        for npc in npcs:
            set_sheet(actor=actor, character=npc, known=known, unknown=unknown, skills=skills)
        return npcs

    def terms_of(self, character: Character) -> list[Term]:
        if (sheet := sheet_if_any(character)) is None:
            return []
        names = HouseRules.of(character.land).names
        terms = [
            Term(one["name"], one["level"], "" if one["stat"] == USUAL_STAT else names[one["stat"]])
            for one in sheet.skills
        ]
        for kind, stats in [("Known", sheet.known), ("Unknown", sheet.unknown.stats)]:
            usual = min(stats.values())
            terms.append(Term(kind, usual))
            terms += [Term(names[stat], value) for stat, value in stats.items() if value != usual]
        return terms

    def abilities(self, land: Land, characters: Sequence[Character]) -> dict[int, Abilities]:
        prefetch_related_objects(characters, "viviiix_sheet")
        rules, found = HouseRules.of(land), {}
        for one in characters:
            sheet = sheet_if_any(one)
            ways = [
                Option(key, f"{name} {level}", name, level) if ":" in key else Option(key, name)
                for key, (name, level, _) in (ways_to_act(sheet, rules) if sheet else {}).items()
            ]
            found[one.pk] = Abilities(ways, ways, status="" if sheet else "No stats yet")
        return found

    def panel_context(self, seat: Seat, turn: Turn) -> dict[str, Any]:
        data = QueryDict(mutable=True)
        data["character"], data["tosser"] = turn.character.public_id, "player"
        data["opponent"] = turn.target.public_id if turn.target else ""
        data["drawn_for"] = f"{data['character']} {data['opponent']}"
        data["skill"] = turn.attack.key if turn.attack else ""
        data["opponent_skill"] = turn.defence.key if turn.defence else ""
        return {"panel": PanelForm(seat, data)}
