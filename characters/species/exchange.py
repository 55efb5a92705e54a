"""The exchange format of species: a row for each Trait, or a column for each as in the rules."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from unicodedata import normalize

from characters.species import tree as traits
from characters.species.models import Species
from characters.species.tree import Tree, read_sides
from kh_site.sharing.files.grid import Refused, quoted
from kh_site.sharing.files.reading import Columns, Record, Table
from kh_site.sharing.files.writing import Lines
from kh_site.sharing.models import DESCRIPTION_LIMIT, NAME_LIMIT

COLUMNS = Columns(
    {
        "species": "name, species name, creature, race, animal",
        "trait": "traits, trait name, attribute",
        "parent": "parent trait, under",
        "dice": "die, roll, sides",
        "description": "notes, note, about, comment, comments",
    },
    required=("species",),
    key="species",
    takes_others=True,
)
MAX_SPECIES = 500


@dataclass(frozen=True)
class Cell:
    """What a file says of one Trait of one species, and where."""

    trait: str
    parent: str
    sides: int | None
    record: Record
    column: str


@dataclass
class Draft:
    name: str
    record: Record
    description: str | None = None
    cells: dict[str, Cell] = field(default_factory=dict)


def drafts_in(table: Table) -> list[Draft]:
    """Raises Refused with all that is wrong."""
    drafts: dict[str, Draft] = {}
    faults: list[str] = []
    for record in table.records:
        name = record.line("species")
        if not 0 < len(name) <= NAME_LIMIT:
            faults.append(record.fault("species", f"Give a name of 1 to {NAME_LIMIT} characters."))
            continue
        draft = drafts.setdefault(
            normalize("NFKC", name).casefold().rstrip("."), Draft(name, record)
        )
        faults += _describe(draft, record)
        others = [column for column in record.cells if column not in (*COLUMNS.names, "id")]
        if "trait" not in record.cells:
            for column in others:
                faults += _note(draft, record, " ".join(column.split()), column, column)
            continue
        if "dice" not in record.cells:
            raise Refused(record.fault("dice", "A table with a trait column needs one for dice."))
        faults += _note(draft, record, record.line("trait"), "trait", "dice")
        for column in others:
            table.leave_out(column)
    if len(drafts) > MAX_SPECIES:
        raise Refused(f"The file has over {MAX_SPECIES} species, which is the limit.")
    if faults:
        raise Refused(faults)
    return list(drafts.values())


def rows_of(tree: Tree, every: Iterable[Species]) -> Lines:
    rows = []
    for species in every:
        sides, description = species.own_sides(), species.description
        needed = tree.needed_for(sides)
        for branch in tree.branches(sides):
            trait = branch.trait
            if branch.is_own or (trait.land_id and trait.pk in needed):
                parent = tree.traits[trait.parent_id].name if trait.parent_id else ""
                dice = f"2d{branch.sides}" if branch.is_own else ""
                rows.append([species.name, trait.name, parent, dice, description])
                description = ""
    return rows


def _describe(draft: Draft, record: Record) -> list[str]:
    text = record.cells.get("description")
    if text and len(text) > DESCRIPTION_LIMIT:
        return [record.fault("description", f"That is over {DESCRIPTION_LIMIT:,} characters.")]
    if text and draft.description and text != draft.description:
        return [record.fault("description", f"{draft.name} has another description above.")]
    if text is not None:
        draft.description = draft.description or text
    return []


def _note(draft: Draft, record: Record, trait: str, column: str, dice: str) -> list[str]:
    text = "" if record.is_blank(dice) else record.line(dice)
    if column == dice and not text:
        return []
    if not 0 < len(trait) <= traits.NAME_LIMIT:
        return [record.fault(column, f"Give a Trait of 1 to {traits.NAME_LIMIT} characters.")]
    try:
        sides = read_sides(text) if text else None
    except ValueError as error:
        return [record.fault(dice, f"{quoted(text)} will not do. {error}")]
    cell = Cell(trait, record.line("parent"), sides, record, column)
    first = draft.cells.setdefault(trait.casefold(), cell)
    if first.sides != sides:
        where = first.record.place.lower()
        return [record.fault(dice, f"{draft.name} has other dice for {trait} at {where}.")]
    return []
