"""Krendel's part in a fight: foes by the batch, and its panel filled in from a row."""

from collections.abc import Sequence
from typing import Any

from django.db.models import prefetch_related_objects
from django.http import QueryDict

from acts.desk.seat import Seat
from acts.fights.combat import Abilities, Combat, Turn
from acts.fights.guessing import Option
from acts.games.krendel.forms.panel import PanelForm
from acts.games.krendel.models import Round, sheet_of
from acts.games.krendel.models.sheet import MOST_LEVEL, MOST_POINTS
from acts.games.krendel.weapons import MELEE
from acts.games.krendel.writes.rounds import begin_round, end_rounds
from acts.games.krendel.writes.sheets import make_foe, set_sheet
from acts.rules.krendel.fighter import AVERAGE_HEALTH
from acts.scenes.models import Scene
from characters.sheets.models import Character
from characters.sheets.terms import Term
from kh_site.accounts.models import User
from kh_site.lands.models import Land

#: The terms that are no skill: each one's least, most and usual value.
NUMBERS = {
    "Health": (1, MOST_POINTS, AVERAGE_HEALTH),
    "Weapon": (0, MOST_POINTS, 0),
    "Power": (0, MOST_POINTS, 0),
    "Level": (0, MOST_LEVEL, 0),
}


class KrendelCombat(Combat):
    example = "6 × Guard, Melee 3, Weapon 2"
    terms_help = (
        f"Add more skills, Health ({AVERAGE_HEALTH} if you do not), Power, or a Level for all "
        "other skills. Players see a foe’s name on a test that they are shown."
    )

    def make_npcs(
        self, actor: User, scene: Scene, names: Sequence[str], terms: Sequence[Term]
    ) -> list[Character]:
        numbers, skills = {name: usual for name, (_, _, usual) in NUMBERS.items()}, {}
        for term in terms:
            if (name := term.name.capitalize()) in NUMBERS:
                numbers[name] = term.within(*NUMBERS[name][:2])
            else:
                skills[term.name] = term.within(0, MOST_LEVEL)
        foes = [
            make_foe(
                actor=actor,
                scene=scene,
                name=name,
                level=numbers["Level"],
                health=numbers["Health"],
                base_damage=numbers["Weapon"],
            )
            for name in names
        ]
        for foe in foes:
            set_sheet(actor=actor, character=foe, skills=skills, full_power=numbers["Power"])
        return foes

    def terms_of(self, character: Character) -> list[Term]:
        sheet = sheet_of(character)
        weapons = [one.base_damage for one in character.krendel_items.all() if one.is_weapon]
        numbers = [sheet.full_health, max(weapons, default=0), sheet.full_power, sheet.other_skills]
        return [Term(*skill) for skill in sheet.ranked_skills] + [
            Term(name, number) for name, number in zip(NUMBERS, numbers, strict=True) if number
        ]

    def made_for(self, scene: Scene) -> list[int]:
        made = Character.objects.filter(krendel_sheet__made_for=scene)
        return list(made.values_list("pk", flat=True))

    def abilities(self, land: Land, characters: Sequence[Character]) -> dict[int, Abilities]:
        prefetch_related_objects(characters, "krendel_sheet")
        found = {}
        for one in characters:
            sheet = sheet_of(one)
            levels = dict(sheet.ranked_skills)
            if MELEE.casefold() not in map(str.casefold, levels):
                levels[MELEE] = sheet.other_skills
            # No defence is offered: each counter is its defender's own choice, made at the time.
            found[one.pk] = Abilities(
                [Option(name, f"{name} {level}", name, level) for name, level in levels.items()],
                status=f"Health {sheet.health} of {sheet.full_health}",
                is_felled=not sheet.health,
            )
        return found

    def panel_context(self, seat: Seat, turn: Turn) -> dict[str, Any]:
        data = QueryDict(mutable=True)
        data["character"] = data["drawn_for"] = turn.character.public_id
        data["action"] = "attack"
        data["target"] = turn.target.public_id if turn.target else ""
        data["is_open"] = "on" if PanelForm(seat).initial["is_open"] else ""
        if turn.attack:
            is_listed = turn.attack.key in (sheet_of(turn.character).skills or [MELEE])
            data["skill" if is_listed else "other_skill"] = turn.attack.key
        return {"panel": PanelForm(seat, data)}

    def own_round(self, scene: Scene) -> int:
        running = Round.objects.running_in(scene)
        return running.number if running else 0

    def begin_own_round(self, actor: User, scene: Scene, after: int) -> None:
        begin_round(actor=actor, scene=scene, after=after)

    def end_own_rounds(self, actor: User, scene: Scene, after: int) -> None:
        end_rounds(actor=actor, scene=scene, after=after)
