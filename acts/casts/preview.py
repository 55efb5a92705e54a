"""What importing a table would do, and what must be settled first. It writes nothing."""

from collections import Counter
from collections.abc import Iterable, Mapping

from acts.casts.headings import LEFT_OUT, NOTED, ONE_SKILL, uses_of_others
from acts.casts.merging import Merge, Ties
from acts.casts.questions import Questions
from acts.casts.rows import TEXTS, Row
from acts.casts.sheets import GROUP, NAME, NOTES, SPECIES, Sheets, values_of
from acts.games.sheet_format import SKILLS
from characters.sheets.models import Character
from characters.sheets.writes.casting import ROSTER_LIMIT
from characters.species.models import Species
from kh_site.lands.models import Land
from kh_site.prose.names import fold
from kh_site.sharing.files.grid import Refused, Source, clean
from kh_site.sharing.files.reading import Record, table_in
from kh_site.web.versions import version_of

#: An import is one transaction, and everyone else's writes wait for it.
MOST_CHANGED = 300
MOST_TERMS = 10_000
MOST_TEXT = 1_000_000
MOST_QUESTIONS = 500
SPLIT = "Split the table into smaller ones."
NEW = "(new)"

_BLANKS = {"", "-", "–", "—", "n/a", "none", "null"}


class Preview:
    def __init__(self, land: Land, source: Source, sent: Mapping[str, str]) -> None:
        """`sent` holds the answers, the mended cells and the rows to leave out. Raises Refused."""
        self.sheets, self.questions = Sheets(land), Questions(sent)
        table = table_in(source, self.sheets.columns)
        if len(table.records) > ROSTER_LIMIT:
            raise Refused(f"A Land holds {ROSTER_LIMIT:,} Characters at most, and so does a table.")
        self.remarks = table.remarks
        self.species = {fold(one.name): one for one in Species.objects.available_in(land)}
        self.roster = self.sheets.roster()
        self._land_as_read = _land_version(self.sheets, self.roster, self.species.values())
        self.groups = {one.group.casefold(): one.group for one in self.roster}
        self.uses = uses_of_others(table, self.sheets, self.questions)
        self.rows = [
            Row(number, record.place, self._cells(record), sent)
            for number, record in enumerate(table.records)
        ]
        self._match()
        self._merge()
        if sum(map(len, self.questions.asked.values())) > MOST_QUESTIONS:
            raise Refused(f"The table raises over {MOST_QUESTIONS} questions. {SPLIT}")

    @property
    def taken(self) -> list[Row]:
        return [row for row in self.rows if row.changes and not row.is_left_out]

    @property
    def odd(self) -> list[Row]:
        return [row for row in self.rows if row.is_odd]

    @property
    def is_settled(self) -> bool:
        return not (self.odd or self.questions.open)

    def is_current(self) -> bool:
        """Whether the Land is still as it was read. Asking costs far less than a new preview."""
        sheets = Sheets(self.sheets.land)
        species = Species.objects.available_in(sheets.land)
        return (
            _land_version(sheets, sheets.roster(), species) == self._land_as_read
            and version_of(sheets.read(self._matched)) == self._sheets_as_read
        )

    @property
    def _matched(self) -> list[Character]:
        return [row.character for row in self.rows if row.character]

    def species_called(self, name: str) -> Species:
        return self.species[fold(name or "Human")]

    def _cells(self, record: Record) -> dict[str, str]:
        cells = {NAME: ""}
        for heading, text in record.cells.items():
            use = self.uses.get(heading, heading)
            column = heading if use in (ONE_SKILL, NOTED) else use
            if use != LEFT_OUT and (column == NAME or text.casefold() not in _BLANKS):
                cells[column] = f"{cells.get(column, '')}\n{text}".strip()
        return cells

    def _match(self) -> None:
        """By name. "Joselle Varn" may be the Land's Joselle, which is asked."""
        by_name = {fold(one.name): one for one in self.roster}
        for row in self.rows:
            row.character = by_name.get(fold(row.name))
        new = [row for row in self.rows if not (row.character or row.is_left_out)]
        self._check_size(len(new))
        if len(self.roster) + len(new) > ROSTER_LIMIT:
            raise Refused(f"A Land holds {ROSTER_LIMIT:,} Characters at most. Leave some out.")
        matched = {row.character for row in self.rows}
        alike: dict[str, list[Character]] = {}
        for name, one in by_name.items():
            if one not in matched:
                alike.setdefault(name.partition(" ")[0], []).append(one)
        firsts = Counter(fold(row.name).partition(" ")[0] for row in new)
        for row in new:
            first = fold(row.name).partition(" ")[0]
            others = alike.get(first, [])
            if len(others) == firsts[first] == 1 and first in (
                fold(row.name),
                fold(others[0].name),
            ):
                choices = {others[0].public_id: f"Yes: update {others[0]}", NEW: "No: someone new"}
                topic = "Are these the Characters that the Land has under a like name?"
                if self.questions.ask(topic, row.name, choices) == others[0].public_id:
                    row.character = others[0]

    def _merge(self) -> None:
        stored = self.sheets.read(self._matched)
        self._sheets_as_read = version_of(stored)
        ties, places = Ties(self.sheets, self.questions), dict[str, str]()
        taken = [row for row in self.rows if not row.is_left_out]
        for row in self.rows:
            row.held = stored[row.character.pk] if row.character else row.held
            row.merge = Merge(self.sheets, ties, row.held.scores)
        changed = terms = text = 0
        for row in taken:
            cells = self._new_cells(row)
            text += sum(len(cells.get(column, "")) for column in TEXTS)
            self._check_size(changed, terms, text)
            self._take(row, cells)
            if (first := places.setdefault(fold(row.name), row.place)) != row.place and row.name:
                row.merge.faults[NAME].append(f"{first} has this name too.")
            changed += bool(row.merge.faults or row.merge.wanted != row.merge.held)
            terms += sum(1 for _ in row.merge.changes)
        for row in taken:
            before = row.held.values.get(SPECIES, "")
            species = row.values.get(SPECIES, before)
            row.merge.finish(self.species_called(species), is_new_species=species != before)
        self._check_size(sum(bool(row.changes or row.is_odd) for row in taken), terms, text)

    def _new_cells(self, row: Row) -> dict[str, str]:
        """Without the lists and texts that are just as an export would have them."""
        cells = {column: text for column, text in row.cells.items() if text or column == NAME}
        exported = {c: clean(str(text)) for c, text in self.sheets.cells(row.held).items()}
        notes = cells.get(NOTES, exported[NOTES])
        for heading in [one for one in cells if self.uses.get(one) == NOTED]:
            if f"\n{(line := f'{heading}: {cells.pop(heading)}')}\n" not in f"\n{notes}\n":
                cells[NOTES] = notes = f"{notes}\n\n{line}".strip()
        if row.character and fold(row.name) == fold(row.character.name):
            del cells[NAME]
        kept_whole = {*self.sheets.lists, *TEXTS}
        return {c: text for c, text in cells.items() if c not in kept_whole or text != exported[c]}

    def _take(self, row: Row, cells: dict[str, str]) -> None:
        sheets, merge = self.sheets, row.merge
        # Numbers go first, so that a Skill of the same name is not taken for one.
        for column, text in sorted(cells.items(), key=lambda cell: cell[0] not in sheets.numbers):
            if column in sheets.numbers:
                merge.take_number(column, sheets.numbers[column], text)
            elif column in sheets.lists:
                merge.take_list(column, column, text)
            elif column in sheets.values:
                row.take_value(column, text)
            elif text.rstrip(".,0") or not sheets.lists[SKILLS].least:
                name = column.replace('"', '""')
                merge.take_list(column, SKILLS, f'"{name}" {text}')
        values = row.values
        if GROUP in values:
            values[GROUP] = self.groups.setdefault(values[GROUP].casefold(), values[GROUP])
        if typed := values.pop(SPECIES, ""):
            choices = {one.name: one.name for one in self.species.values()}
            topic = "This Land has no such species. Choose one, or add it under Species first."
            found = self.species.get(fold(typed))
            if name := found.name if found else self.questions.ask(topic, typed[:60], choices):
                values[SPECIES] = name
        row.settle_values()

    def _check_size(self, rows: int, terms: int = 0, text: int = 0) -> None:
        for count, most, what in [
            (rows, MOST_CHANGED, "Characters"),
            (terms, MOST_TERMS, "Skills, possessions and numbers"),
            (text, MOST_TEXT, "characters of descriptions and notes"),
        ]:
            if count > most:
                raise Refused(f"One import adds or changes {most:,} {what} at most. {SPLIT}")


def _land_version(sheets: Sheets, roster: list[Character], species: Iterable[Species]) -> str:
    game = sheets.game
    return version_of(
        [(one.pk, one.player_id, values_of(one)) for one in roster],
        [(one.pk, one.name) for one in species],
        (game.ties, game.remembered_ties(), sheets.numbers),
    )
