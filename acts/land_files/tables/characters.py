"""Traits, species, Characters and what their sheets hold in every game."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.db.models import Model, Q

from acts.land_files.texts import draw_written
from acts.land_format.ids import Export, Import
from acts.land_format.shapes import (
    Line,
    ListOf,
    Maybe,
    OneOf,
    Pair,
    Record,
    Ref,
    Text,
    Whole,
    require,
)
from acts.land_format.table import Table, Values
from characters.concepts.models import Concept, Remark
from characters.sheets import models as sheets
from characters.sheets.models.language import MOST_LANGUAGES
from characters.species.models import Species, Trait, TraitDice
from characters.species.tree import MAX_TRAITS
from kh_site.dice import MAX_SIDES
from kh_site.lands.models import Land
from kh_site.sharing.models import DESCRIPTION_LIMIT, NAME_LIMIT

TRAIT = Ref("traits", "built-in-traits")
SIDES = Whole(2, MAX_SIDES)

SHAREABLE = "name description credit source_key given"
GIVEN = Record(
    {"name": Line(NAME_LIMIT), "description": Text(DESCRIPTION_LIMIT)},
    optional=["name", "description"],
)
_SHARING = "It comes in shared with nobody."
_FOLLOWING = "It comes in following nothing. Following its source again joins the two up."
NOT_SHARED = {
    "audience": _SHARING,
    "shared_with": _SHARING,
    "link_token": _SHARING,
    "source": _FOLLOWING,
    "remote": _FOLLOWING,
    "lasting_id": "It gets a new one, so that it cannot pass for the original on the same site.",
}
WRITTEN: dict[str, Any] = {"finish": draw_written, "rebuilt": "html renderer"}


class BuiltIn(Table):
    """What comes with every site. A file only names it, and can never change it."""

    def __init__(self, name: str, model: type[Model]) -> None:
        super().__init__(name, model, "", "name", most=MAX_TRAITS)

    def lines(self, export: Export) -> Iterator[Values]:
        for pk, id, name in self._here().values_list("pk", "public_id", "name"):
            export.ids[self.name][pk] = id
            yield {"id": id, "name": name}

    def check(self, line: Any, run: Import) -> None:
        super().check(line, run)
        require(self._here().filter(name=line["name"]).exists(), "this site has none of that name")

    def store(self, lines: Sequence[Values], run: Import) -> None:
        for line in lines:
            row = self._here().get(name=line["name"])
            run.pks[self.name][line["id"]] = row.pk
            run.built_in[line["id"]] = row.public_id

    def discard(self, land: Land) -> None:
        """It stored nothing."""

    def _here(self) -> Any:
        return self.model._base_manager.filter(land=None).order_by("pk")


class Traits(Table):
    batch = 1  # each may be the parent of the next


def _forget_deleted_traits(species: Species, run: Import) -> None:
    species.overrides = [trait for trait in species.overrides if trait]
    species.theirs = [pair for pair in species.theirs if pair[0]]


def _part(name: str, model: type[Model], columns: str, *shaped: Any, **options: Any) -> Table:
    return Table(name, model, "character__land", f"character {columns}", *shaped, **options)


TABLES = [
    BuiltIn("built-in-traits", Trait),
    Traits(
        "traits",
        Trait,
        "land",
        "name parent origin_key",
        {"parent": TRAIT},
        most=MAX_TRAITS,
        left_out={"origin": "It is another Land's."},
    ),
    BuiltIn("built-in-species", Species),
    Table(
        "species",
        Species,
        "land",
        f"{SHAREABLE} overrides theirs",
        {
            "given": GIVEN,
            "overrides": ListOf(Maybe(TRAIT)),
            "theirs": ListOf(Pair(Maybe(TRAIT), SIDES)),
        },
        finish=_forget_deleted_traits,
        left_out=NOT_SHARED,
    ),
    Table(
        "species-dice",
        TraitDice,
        "species__land",
        "species trait sides",
        {"trait": TRAIT, "sides": SIDES},
    ),
    Table(
        "characters",
        sheets.Character,
        "land",
        """name tagline player species is_known is_throwaway group is_group_known voice portrait
        created_at retired_at awaits_player""",
        {"species": Ref("species", "built-in-species"), "voice": Whole(0, sheets.VOICES - 1)},
    ),
    _part(
        "skills",
        sheets.Skill,
        "name rank trait",
        {"rank": Whole(1, sheets.MAX_RANK), "trait": Maybe(TRAIT)},
    ),
    _part("trait-values", sheets.TraitValue, "trait value", {"trait": TRAIT}),
    _part("conditions", sheets.Condition, "name difficulty noted_at lifted_at"),
    _part("possessions", sheets.Possession, "name"),
    Table("languages", sheets.Language, "land", "name speakers", most=MOST_LANGUAGES),
    _part(
        "sheet-changes",
        sheets.SheetChange,
        "actor summary heir earlier_text for_creators_only changed_at",
    ),
    _part("descriptions", sheets.Description, "text=source version", **WRITTEN),
    _part(
        "creators-notes",
        sheets.Note,
        "text=source version",
        only=Q(owner=None),
        left_out={"owner": "A note that has one is that person's alone."},
        **WRITTEN,
    ),
    Table(
        "concepts",
        Concept,
        "land",
        "applicant name text=source version status sent_at waiting_since character",
        {"character": Ref("characters"), "status": OneOf("approved")},
        only=Q(character__isnull=False, status=Concept.Status.APPROVED),
        **WRITTEN,
    ),
    Table(
        "concept-remarks",
        Remark,
        "concept__land",
        "concept author kind text=source version earlier_text made_at",
        only=Q(concept__character__isnull=False, concept__status=Concept.Status.APPROVED),
        **WRITTEN,
    ),
]
