"""Lays typed numbers and lists over those of a sheet. It adds and changes, and never removes."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from django.core.exceptions import ValidationError

from acts.casts.questions import Questions
from acts.casts.sheets import Sheets
from acts.games.sheet_format import SKILLS, Scores
from characters.sheets.terms import Term, read_names, read_terms
from characters.species.models import Species
from kh_site.numbers import plain as plain_number
from kh_site.numbers import read_whole, signed, split_signed
from kh_site.sharing.files.grid import quoted
from kh_site.sharing.files.reading import plain

IN_NAME, DROPPED = "(name)", "(none)"
#: The longest list that a sheet can hold is under this, in characters.
LIST_LIMIT = 50_000


class Change(NamedTuple):
    column: str
    new: str
    #: What it replaces, if anything.
    old: str = ""


class Ties:
    """Finds what each Skill is tied to: a Trait, say. It asks only when it must, once a name."""

    def __init__(self, sheets: Sheets, questions: Questions) -> None:
        self.game, self.questions = sheets.game, questions
        self.known = {name.casefold(): name for name in self.game.ties}
        self.choices = {name: name for name in self.game.ties}
        self.remembered = self.game.remembered_ties()
        #: Those that the typed text gives, by `Term.key`.
        self.stated: dict[str, str] = {}
        #: The Skills whose brackets are still in question.
        self.unsettled: set[str] = set()

    def settle_brackets(self, typed: Term) -> Term:
        term = typed.with_note_among(self.known)
        if not term.note:
            return term
        named = Term(str(term._replace(number=None)), term.number)
        if not self.known:
            return named
        tie = self.known.get(term.note.casefold()) or self.questions.ask(
            f"These brackets name no {self.game.tie} of this Land. What are they?",
            named.name,
            {IN_NAME: "Part of the name", DROPPED: "Leave them out"} | self.choices,
        )
        if not tie:
            self.unsettled.add(named.key)
        if tie in (IN_NAME, ""):
            return named
        if tie != DROPPED:
            self.stated[term.key] = tie
        return term._replace(note="" if tie == DROPPED else tie)

    def find(self, term: Term, species: Species) -> str:
        if tie := self.stated.get(term.key) or self.remembered.get(term.key):
            return tie
        if term.key in self.unsettled or not self.game.needs_ties(species):
            return ""
        topic = f"Which {self.game.tie} does each use? The dice depend on it."
        return self.questions.ask(topic, term.name, self.choices)


class Merge:
    """One sheet's. Give it each cell, and then call `finish`."""

    def __init__(self, sheets: Sheets, ties: Ties, held: Scores) -> None:
        self.sheets, self.ties, self.held, self.wanted = sheets, ties, held, held.copy()
        #: By the cell that is at fault.
        self.faults: defaultdict[str, list[str]] = defaultdict(list)
        #: The ties that were taken from the Land's other sheets.
        self.assumed: list[str] = []
        #: The cell that each number, list and term came from.
        self._cells: dict[str, str] = {}
        self._seen: set[tuple[str, str]] = set()

    def take_number(self, cell: str, name: str, text: str) -> None:
        column, self._cells[name] = self.sheets.game.numbers[name], cell
        try:
            number: int | None = read_whole(text)
        except ValueError:
            number = None
        if number is not None and column.least <= number <= column.most:
            self.wanted.numbers[name] = number
        else:
            span = f"from {plain_number(column.least)} to {column.most}"
            self.faults[cell].append(f"{quoted(text)}: give {name} a whole number {span}.")

    def take_list(self, cell: str, name: str, text: str) -> None:
        column, self._cells[name] = self.sheets.lists[name], cell
        if len(text) > LIST_LIMIT:
            self.faults[cell].append(f"That is over the limit of {LIST_LIMIT:,} characters.")
            return
        faults: list[str]
        if column.is_wordy:
            terms, faults = read_names(text, are_signed=column.least < 0), []
        elif column.least < 0:
            terms, faults = _signed_terms(text)
        else:
            terms, faults = read_terms(text)
        if len(terms) > column.room + len(self.sheets.numbers):
            terms, faults = [], [f"A sheet holds {column.room} {name} at most."]
        if faults:
            self.faults[cell] += faults[:10]
        for term in terms:
            with self._faults_in(cell):
                self._take_term(cell, name, term)

    def finish(self, species: Species, *, is_new_species: bool = False) -> None:
        """Call it once every sheet has taken its cells, since any may state a Skill's tie."""
        skills, held = self.wanted.lists[SKILLS], self.held.lists[SKILLS]
        for key, term in skills.items():
            if self.ties.known and not term.note and (is_new_species or term != held.get(key)):
                skills[key] = term._replace(note=self.ties.find(term, species))
                self.assumed.append(self.ties.remembered.get(key, ""))
        for name, column in self.sheets.lists.items():
            if len(self.wanted.lists[name]) > max(column.room, len(self.held.lists[name])):
                self.faults[self._cells[name]].append(
                    f"A sheet holds {column.room} {name} at most."
                )
        if self.faults:
            return
        try:
            self.sheets.game.complete(self.held, self.wanted, set(self._cells))
        except ValidationError as refusal:
            for name, causes in refusal.message_dict.items():
                self.faults[self._cells.get(name, name)] += causes

    @property
    def changes(self) -> Iterator[Change]:
        for name, column in self.sheets.lists.items():
            held = self.held.lists[name]
            for key, term in self.wanted.lists[name].items():
                if term != held.get(key):
                    new, old = (_in_words(one, column.least < 0) for one in (term, held.get(key)))
                    is_only_tied = held.get(key) == term._replace(note="")
                    yield Change(name, new, "" if is_only_tied else old)
        for name in self.sheets.game.numbers:
            number, before = self.wanted.numbers.get(name), self.held.numbers.get(name)
            if number != before:
                label = name[0].upper() + name[1:]
                yield Change(
                    "numbers", f"{label} {number}", "" if before is None else f"{label} {before}"
                )

    def _take_term(self, cell: str, name: str, term: Term) -> None:
        column, held = self.sheets.lists[name], self.held.lists[name]
        if name == SKILLS:
            number = None if term.key in held else self._number_called(term.name)
            if number and number not in self._cells and term.number is not None and not term.note:
                return self.take_number(cell, number, str(term.number))
            term = self.ties.settle_brackets(term)
        if column.needs_number or term.number is not None:
            term.within(column.least, column.most)
        if not 0 < len(term.name.strip()) <= column.name_limit:
            raise ValidationError(
                f"{quoted(term.name)}: give a name of up to {column.name_limit} characters."
            )
        if (name, term.key) in self._seen:
            more = " Write it once, as in “Two daggers”." if column.is_wordy else ""
            raise ValidationError(f"{term.name} is here twice.{more}")
        self._seen.add((name, term.key))
        # What is not given is left as it is, and so is the name's spelling.
        before = held.get(term.key, term._replace(name=" ".join(term.name.split())))
        given = before.number if term.number is None else term.number
        given = given or None if column.is_wordy else given
        return self.wanted.add(name, Term(before.name, given, term.note or before.note))

    def _number_called(self, typed: str) -> str | None:
        numbers = self.sheets.game.numbers
        return next((name for name in numbers if plain(name) == plain(typed)), None)

    @contextmanager
    def _faults_in(self, cell: str) -> Iterator[None]:
        try:
            yield
        except ValidationError as refusal:
            self.faults[cell] += refusal.messages


def _signed_terms(text: str) -> tuple[list[Term], list[str]]:
    """Where a number may be negative, the dash of "Mind - 1" is its sign."""
    terms, faults = [], []
    for item in read_names(text.replace(";", ",").replace("\n", ",")):
        name, number = split_signed(item.name)
        read, unread = read_terms(item.name) if number is None else ([Term(name, number)], [])
        terms += read
        faults += unread
    return terms, faults


def _in_words(term: Term | None, is_signed: bool) -> str:
    if term and is_signed and term.number:
        return f"{term.name} {signed(term.number)}"
    return str(term or "")
