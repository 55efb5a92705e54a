from collections.abc import Iterable, Sequence
from typing import TypeVar

from django.core.exceptions import ValidationError

from acts.fights.combat import Abilities, Combat
from acts.games.kingdoms.fight.options import abilities_of
from acts.games.kingdoms.fight.round_form import RoundForm
from acts.games.kingdoms.panel.sheets import Sheets
from acts.rules.kingdoms.modifiers import MAX_RANK
from acts.scenes.models import Scene
from characters.sheets.models import Character
from characters.sheets.reading import needs_traits, remembered_traits
from characters.sheets.terms import Term
from characters.sheets.writes import create_character, set_skills
from characters.species.models import Species, Trait
from kh_site.accounts.models import User
from kh_site.lands.models import Land
from kh_site.prose.names import fold

Named = TypeVar("Named", Species, Trait)


class KingdomsCombat(Combat):
    example = "6 × Guard, Halberd 3"
    terms_help = "Add more Skills or a species: “2 × Charger, Horse, Kick 2 (Strength)”."
    form_class = RoundForm
    table_template = "acts/games/kingdoms/fight/table.html"
    attack_template = "acts/games/kingdoms/fight/_attack.html"

    def make_npcs(
        self, actor: User, scene: Scene, names: Sequence[str], terms: Sequence[Term]
    ) -> list[Character]:
        land = scene.land
        kinds = list(Species.objects.available_in(land))
        traits = list(Trait.objects.available_in(land))
        species, skills = _called(names[0].rstrip("0123456789 "), kinds), []
        for typed in terms:
            term = typed.with_note_among(one.name for one in traits)
            if kind := _called(str(term), kinds):
                species = kind
            elif term.number is None:
                raise ValidationError(
                    f"{land} has no species “{term.name}”. If it is a Skill, give its Rank: "
                    f"“{term.name} 3”."
                )
            elif (trait := _called(term.note, traits)) or not term.note:
                skills.append((term.name, term.within(1, MAX_RANK), trait))
            else:
                raise ValidationError(f"“{term}”: {land} has no Trait called {term.note}.")
        if species and needs_traits(species, land):
            known = remembered_traits(land)
            for name, rank, trait in skills:
                if not trait and name.casefold() not in known:
                    raise ValidationError(
                        f"The dice of the species {species} differ by Trait. Say which {name} "
                        f"uses, as in “{name} {rank} (Strength)”."
                    )
        npcs = [
            create_character(actor=actor, land=land, name=name, species=species, is_throwaway=True)
            for name in names
        ]
        set_skills(actor=actor, land=land, skills=dict.fromkeys(npcs, skills))
        return npcs

    def terms_of(self, character: Character) -> list[Term]:
        species = character.species
        is_human = species.land_id is None and species.name == "Human"
        return [Term(species.name)] * (not is_human) + [
            Term(one.name, one.rank, one.trait.name if one.trait else "")
            for one in character.skills.select_related("trait")
        ]

    def abilities(self, land: Land, characters: Sequence[Character]) -> dict[int, Abilities]:
        sheets = Sheets(land, characters)
        return {one.pk: abilities_of(one, sheets) for one in characters}


def _called(name: str, among: Iterable[Named]) -> Named | None:
    return next((one for one in among if fold(one.name) == fold(name)), None)
