"""Species as something to share."""

from typing import Any

from django.http import QueryDict

from characters.species.following import mirror
from characters.species.models import Species, TraitDice
from characters.species.odds import HUMAN, odds_of
from characters.species.remote import SpeciesExchange
from characters.species.tree import Tree
from kh_site.accounts.models import User
from kh_site.lands.models import Land
from kh_site.sharing.kinds import Kind
from kh_site.sharing.models import ShareableQuerySet

DICE_IN_SUMMARY = 4


class SpeciesKind(Kind[Species]):
    key = "species"
    noun = "species"
    plural = "Species"
    model = Species
    exchange = SpeciesExchange()
    preview_template = "characters/species/_tree.html"
    stylesheet = "css/species.css"

    def works(self) -> ShareableQuerySet[Species]:
        return Species.objects.all()

    def names_in(self, land: Land) -> ShareableQuerySet[Species]:
        return Species.objects.available_in(land)

    def fits(self, land: Land) -> bool:
        return land.rules.has_species

    def land_of(self, work: Species) -> Land:
        assert work.land
        return work.land

    def url_of(self, work: Species) -> str:
        return work.url_in(self.land_of(work))

    def fill(self, source: Species, into: Species, actor: User) -> None:
        mirror(source, into)

    def search(self, works: ShareableQuerySet[Species], words: str) -> dict[int, list[str]]:
        return _dice_lines(species__in=works, trait__name__icontains=words)

    def summaries(self, works: list[Species]) -> dict[int, str]:
        return {
            pk: ", ".join(lines[:DICE_IN_SUMMARY]) + ("…" if lines[DICE_IN_SUMMARY:] else "")
            for pk, lines in _dice_lines(species__in=works).items()
        }

    def preview(self, work: Species, query: QueryDict) -> dict[str, Any]:
        tree, sides = Tree(self.land_of(work)), work.own_sides()
        # The Land's other Traits are no part of this species, and stay at home.
        needed = tree.needed_for(sides)
        rows = [
            {"branch": branch, "odds": odds_of(branch.sides) if branch.sides else None}
            for branch in tree.branches(sides)
            if branch.trait.land_id is None or branch.trait.pk in needed
        ]
        return {"rows": rows, "human": odds_of(HUMAN)}


def _dice_lines(**rule: Any) -> dict[int, list[str]]:
    lines: dict[int, list[str]] = {}
    for row in TraitDice.objects.filter(**rule).select_related("trait").order_by("trait"):
        lines.setdefault(row.species_id, []).append(f"{row.trait} 2d{row.sides}")
    return lines
