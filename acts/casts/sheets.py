"""A whole sheet as plain values, in any game, and the columns of a table of them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from acts.games.base import game_of
from acts.games.sheet_format import SKILLS, Column, Scores, SheetFormat
from characters.sheets.models import Character, Condition, Description, Note, Possession
from characters.sheets.terms import Term, write_names, write_terms
from characters.sheets.writes import belongings
from kh_site.lands.models import Land
from kh_site.sharing.files.reading import Columns, plain

NAME, KIND, PLAYER, SPECIES, GROUP = "name", "kind", "player", "species", "group"
KNOWN, GROUP_KNOWN, RETIRED = "known", "group known", "retired"
TAGLINE, DESCRIPTION, NOTES = "in a line", "description", "creators notes"
POSSESSIONS, CONDITIONS = "possessions", "conditions"
PC, NPC, YES, NO = "PC", "NPC", "yes", "no"

#: The columns that hold one value, with the other headings that people give them.
VALUES = {
    NAME: "character,character name,npc name,full name",
    KIND: "pc or npc,pc/npc",
    PLAYER: "played by,player name",
    SPECIES: "race",
    GROUP: "faction",
    KNOWN: "is known,known to players",
    GROUP_KNOWN: "",
    RETIRED: "",
    TAGLINE: "tagline",
    DESCRIPTION: "desc,appearance",
    NOTES: "notes,note,creator notes,gm notes,dm notes",
}
BELONGINGS = {
    POSSESSIONS: Column(
        other_names="possession,inventory,gear,items,belongings,equipment",
        room=belongings.POSSESSIONS_LIMIT,
        name_limit=belongings.POSSESSION_NAME_LIMIT,
        needs_number=False,
        is_wordy=True,
    ),
    CONDITIONS: Column(
        -belongings.DIFFICULTY_LIMIT,
        belongings.DIFFICULTY_LIMIT,
        other_names="condition,wounds,injuries",
        room=belongings.CONDITIONS_LIMIT,
        name_limit=belongings.CONDITION_NAME_LIMIT,
        needs_number=False,
        is_wordy=True,
    ),
}


@dataclass
class Sheet:
    #: By column, as a table has them.
    values: dict[str, str] = field(default_factory=dict)
    scores: Scores = field(default_factory=Scores)


class Sheets:
    """One Land's sheets: the game's own columns, and those that every game has."""

    def __init__(self, land: Land) -> None:
        self.land = land
        self.game: SheetFormat = (game_of(land).sheet_format or SheetFormat)(land)
        self.lists = self.game.lists | BELONGINGS
        self.values = {c: o for c, o in VALUES.items() if c != SPECIES or land.rules.has_species}
        taken = set(map(plain, [*VALUES, *self.lists]))
        #: The game's name for each column of a number. A Land may have called a stat "Name".
        self.numbers = {
            f"{name} score" if plain(name) in taken else name: name for name in self.game.numbers
        }

    @property
    def columns(self) -> Columns:
        others = self.values | {name: one.other_names for name, one in self.lists.items()}
        others |= {c: self.game.numbers[name].other_names for c, name in self.numbers.items()}
        own = set(map(plain, others))
        names = {
            name: ",".join(one for one in its.split(",") if one and plain(one) not in own) or name
            for name, its in others.items()
        }
        if SKILLS in names:
            names[SKILLS] = "skill,skill list"
        return Columns(names, (NAME,), "characters", takes_others=True, takes_lists=True)

    def read(self, characters: Sequence[Character]) -> dict[int, Sheet]:
        """All that the Creators may know of each, by id. It holds nobody's own notes."""
        scores = self.game.read(characters)
        held = Possession.objects.filter(character__in=characters)
        for pk, name in held.values_list("character", "name"):
            scores[pk].add(POSSESSIONS, Term(name))
        standing = Condition.objects.filter(character__in=characters, lifted_at=None)
        for pk, name, difficulty in standing.values_list("character", "name", "difficulty"):
            scores[pk].add(CONDITIONS, Term(name, difficulty or None))
        described = Description.objects.filter(character__in=characters)
        descriptions = dict(described.values_list("character", "source"))
        noted = Note.objects.filter(character__in=characters, owner=None)
        notes = dict(noted.values_list("character", "source"))
        return {
            one.pk: Sheet(
                values_of(one)
                | {DESCRIPTION: descriptions.get(one.pk, ""), NOTES: notes.get(one.pk, "")},
                scores[one.pk],
            )
            for one in characters
        }

    def cells(self, sheet: Sheet) -> dict[str, str | int]:
        """The sheet as a row of a table."""
        cells: dict[str, str | int] = {name: sheet.values.get(name, "") for name in self.values}
        for name, column in self.lists.items():
            terms = sheet.scores.lists[name].values()
            is_signed = column.least < 0
            cells[name] = (
                write_names(terms, are_signed=is_signed) if column.is_wordy else write_terms(terms)
            )
        return cells | {c: sheet.scores.numbers.get(name, "") for c, name in self.numbers.items()}

    def roster(self) -> list[Character]:
        listed = self.land.characters.on_roster()
        return list(listed.select_related("species", "player"))


def values_of(character: Character) -> dict[str, str]:
    return {
        NAME: character.name,
        KIND: PC if character.player or character.awaits_player else NPC,
        PLAYER: str(character.player or ""),
        SPECIES: character.species.name,
        GROUP: character.group,
        KNOWN: YES if character.is_known else NO,
        GROUP_KNOWN: (YES if character.is_group_known else NO) if character.group else "",
        RETIRED: YES if character.retired_at else NO,
        TAGLINE: character.tagline,
    }
