"""A Kingdoms and Honor sheet in a table: its Skills, and the Trait values that it states."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError

from acts.games.sheet_format import SKILLS, Column, Rewrite, Scores, SheetFormat
from characters.sheets.models import MAX_RANK, Character, Skill, TraitValue
from characters.sheets.reading import needs_traits, remembered_traits
from characters.sheets.terms import Term
from characters.sheets.traits import grow
from characters.sheets.writes import set_skills, set_trait_values
from characters.sheets.writes.abilities import SKILLS_LIMIT, TRAIT_VALUE_LIMIT
from characters.species.models import Species, Trait
from characters.species.tree import MAX_TRAITS
from kh_site.accounts.models import User
from kh_site.lands.models import Land

TRAITS = "traits"


class KingdomsSheets(SheetFormat):
    tie = "Trait"
    sample = (
        {SKILLS: "Rapier 5, Parry 4, Climbing 3 (Agility)", TRAITS: "Gestalt 1"},
        {SKILLS: "Halberd 3, Keeping watch 2"},
    )

    def __init__(self, land: Land) -> None:
        super().__init__(land)
        self.lists = {
            SKILLS: Column(1, MAX_RANK, room=SKILLS_LIMIT),
            TRAITS: Column(-TRAIT_VALUE_LIMIT, TRAIT_VALUE_LIMIT, "trait values", MAX_TRAITS),
        }
        self.traits = {one.name.casefold(): one for one in Trait.objects.available_in(land)}
        self.ties = [one.name for one in self.traits.values()]
        self._needs: dict[int, bool] = {}

    def needs_ties(self, species: Species) -> bool:
        if species.pk not in self._needs:
            self._needs[species.pk] = needs_traits(species, self.land)
        return self._needs[species.pk]

    def remembered_ties(self) -> dict[str, str]:
        return {key: trait.name for key, trait in remembered_traits(self.land).items()}

    def read(self, characters: Sequence[Character]) -> dict[int, Scores]:
        found = super().read(characters)
        skills = Skill.objects.filter(character__in=characters)
        for pk, name, rank, trait in skills.values_list("character", "name", "rank", "trait__name"):
            found[pk].add(SKILLS, Term(name, rank, trait or ""))
        stated = TraitValue.objects.filter(character__in=characters).order_by("trait")
        for pk, name, value in stated.values_list("character", "trait__name", "value"):
            found[pk].add(TRAITS, Term(name, value))
        return found

    def complete(self, held: Scores, wanted: Scores, given: set[str]) -> None:
        stated = wanted.lists[TRAITS]
        if stated == held.lists[TRAITS]:
            return
        if unknown := [term.name for key, term in stated.items() if key not in self.traits]:
            raise ValidationError({TRAITS: f"{self.land} has no Trait called {unknown[0]}."})
        stated |= {key: Term(self.traits[key].name, one.number) for key, one in stated.items()}
        rows = [(one.pk, one.parent_id, one.name) for one in self.traits.values()]
        branches = grow(rows, self._values(wanted)).walk()
        if faults := [branch.imbalance for branch in branches if branch.imbalance]:
            raise ValidationError({TRAITS: faults})

    def write(self, actor: User, rewrites: Sequence[Rewrite]) -> None:
        skills = {
            one.character: [
                (term.name, term.number or 0, self.traits.get(term.note.casefold()))
                for term in changed
            ]
            for one in rewrites
            if (changed := one.changed(SKILLS))
        }
        set_skills(actor=actor, land=self.land, skills=skills)
        for one in rewrites:
            if one.changed(TRAITS):
                values = self._values(one.wanted)
                set_trait_values(actor=actor, character=one.character, values=values)

    def copy(self, actor: User, source: Character, copy: Character) -> None:
        # Row for row, since a sheet may have been left wanting by a later change to the species.
        Skill.objects.bulk_create(
            Skill(character=copy, name=one.name, rank=one.rank, trait_id=one.trait_id)
            for one in source.skills.all()
        )
        TraitValue.objects.bulk_create(
            TraitValue(character=copy, trait_id=one.trait_id, value=one.value)
            for one in source.trait_values.all()
        )

    def _values(self, scores: Scores) -> dict[int, int]:
        return {self.traits[key].pk: one.number or 0 for key, one in scores.lists[TRAITS].items()}
