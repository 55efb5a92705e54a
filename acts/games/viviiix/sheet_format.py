"""A VI·VIII·X sheet in a table: its twelve stats, under the Land's names, and its skills."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError

from acts.games.sheet_format import SKILLS, Column, Rewrite, Scores, SheetFormat
from acts.games.viviiix.combat import USUAL_VALUE
from acts.games.viviiix.forms.sheets import SheetForm
from acts.games.viviiix.models import HouseRules, Sheet, Unknown
from acts.games.viviiix.writes.sheets import set_sheet
from acts.rules.viviiix.stats import KNOWN_ABOVE, LEAST_STAT, MOST_SKILL, MOST_STAT, STATS
from characters.sheets.models import Character
from characters.sheets.terms import Term
from characters.species.models import Species
from kh_site.accounts.models import User
from kh_site.lands.models import Land


class ViViiiXSheets(SheetFormat):
    tie = "Unknown Stat"

    def __init__(self, land: Land) -> None:
        super().__init__(land)
        self.names = names = HouseRules.of(land).names
        self.numbers = {name: Column(LEAST_STAT, MOST_STAT) for name in names.values()}
        self.lists = {SKILLS: Column(0, MOST_SKILL, room=SheetForm.most_rows)}
        self.ties = [names[stat] for stat in KNOWN_ABOVE]
        hero = {names["control"]: 7, names["accuracy"]: 6, names["agility"]: 4}
        self.sample = (
            {SKILLS: f"Rapier 4 ({names['accuracy']}), Climbing 2 ({names['agility']})", **hero},
            {SKILLS: f"Halberd 3 ({names['vigor']})", names["build"]: 6},
        )

    def needs_ties(self, species: Species) -> bool:
        return True

    def remembered_ties(self) -> dict[str, str]:
        sheets = Sheet.objects.filter(character__land=self.land)
        oldest_first = sheets.order_by("-character__is_throwaway", "pk")
        return {
            skill["name"].casefold(): self.names[skill["stat"]]
            for skills in oldest_first.values_list("skills", flat=True)
            for skill in skills
        }

    def read(self, characters: Sequence[Character]) -> dict[int, Scores]:
        found = super().read(characters)
        for secret in Unknown.objects.filter(sheet__character__in=characters).select_related(
            "sheet"
        ):
            stats, scores = secret.sheet.known | secret.stats, found[secret.pk]
            scores.numbers = {name: stats[stat] for stat, name in self.names.items()}
            for one in secret.sheet.skills:
                scores.add(SKILLS, Term(one["name"], one["level"], self.names[one["stat"]]))
        return found

    def complete(self, held: Scores, wanted: Scores, given: set[str]) -> None:
        numbers, names = wanted.numbers, self.names
        if not (numbers or wanted.lists[SKILLS]):
            return
        for known, under in STATS.items():
            least = max(USUAL_VALUE, *(numbers.get(names[stat], 0) for stat in under))
            most = numbers.setdefault(names[known], least)
            for stat in under:
                if numbers.setdefault(names[stat], min(USUAL_VALUE, most)) > most:
                    column = names[stat if names[stat] in given else known]
                    raise ValidationError(
                        {column: f"{names[stat]} cannot be above {names[known]}, which is {most}."}
                    )

    def write(self, actor: User, rewrites: Sequence[Rewrite]) -> None:
        stats = {name: stat for stat, name in self.names.items()}
        for rewrite in rewrites:
            character, _, wanted = rewrite
            if rewrite.changes_skills_or_numbers:
                set_sheet(
                    actor=actor,
                    character=character,
                    known={stat: wanted.numbers[self.names[stat]] for stat in STATS},
                    unknown={stat: wanted.numbers[self.names[stat]] for stat in KNOWN_ABOVE},
                    skills=[
                        {"name": one.name, "level": one.number, "stat": stats[one.note]}
                        for one in wanted.lists[SKILLS].values()
                    ],
                )
