"""What tables, pasting and copying ask of a game. `Game.sheet_format` gives the game's own."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from characters.sheets.models import Character
from characters.sheets.terms import TERM_LIMIT, Term
from characters.species.models import Species
from kh_site.accounts.models import User
from kh_site.lands.models import Land

SKILLS = "skills"


@dataclass
class Scores:
    """The numbers and lists of one sheet, each under the name of its column."""

    numbers: dict[str, int] = field(default_factory=dict)
    #: Each list's terms, by `Term.key`. A list that is not there reads as empty.
    lists: defaultdict[str, dict[str, Term]] = field(default_factory=lambda: defaultdict(dict))

    def add(self, column: str, term: Term) -> None:
        self.lists[column][term.key] = term

    def copy(self) -> "Scores":
        lists = {column: dict(terms) for column, terms in self.lists.items()}
        return Scores(dict(self.numbers), defaultdict(dict, lists))


class Rewrite(NamedTuple):
    """One sheet, as it is and as it is to be. Nothing that it holds is missing from `wanted`."""

    character: Character
    held: Scores
    wanted: Scores

    def changed(self, column: str) -> list[Term]:
        held = self.held.lists[column]
        return [term for key, term in self.wanted.lists[column].items() if term != held.get(key)]

    @property
    def changes_skills_or_numbers(self) -> bool:
        return bool(self.changed(SKILLS)) or self.wanted.numbers != self.held.numbers


@dataclass(frozen=True)
class Column:
    """A column of one number, or of a list of terms that each have one."""

    least: int = 0
    most: int = 0
    #: Other headings that people give it, with commas between.
    other_names: str = ""
    #: For a list: how many terms a sheet holds.
    room: int = 0
    name_limit: int = TERM_LIMIT
    needs_number: bool = True
    #: Whether a name may hold numbers, as "2 daggers" does. Its own number then has a sign.
    is_wordy: bool = False


class SheetFormat:
    """One Land's sheets. By default, a sheet has only the columns that every game has."""

    #: What a Skill is tied to, in brackets after it, if anything.
    tie = ""
    #: The game's own cells in the two rows of the sample table: a hero's and a guard's.
    sample: Sequence[Mapping[str, str | int]] = ({}, {})

    def __init__(self, land: Land) -> None:
        self.land = land
        self.numbers: dict[str, Column] = {}
        self.lists: dict[str, Column] = {}
        #: The name of each thing that a Skill can be tied to.
        self.ties: list[str] = []

    def needs_ties(self, species: Species) -> bool:
        """Whether a Skill cannot be rolled without its tie."""
        return False

    def remembered_ties(self) -> dict[str, str]:
        """The tie that each Skill has in this Land, by `Term.key`."""
        return {}

    def read(self, characters: Sequence[Character]) -> dict[int, Scores]:
        """By Character's id, in a few queries however many they are. It is for Creators only."""
        return {one.pk: Scores() for one in characters}

    def complete(self, held: Scores, wanted: Scores, given: set[str]) -> None:
        """Add to `wanted` what follows from the `given` columns, or refuse it, keyed by column."""

    def write(self, actor: User, rewrites: Sequence[Rewrite]) -> None:
        """Store what `complete` has passed."""

    def copy(self, actor: User, source: Character, copy: Character) -> None:
        """Give a blank sheet all that another has. Override it for what no column holds."""
        self.write(actor, [Rewrite(copy, Scores(), self.read([source])[source.pk])])
