"""Reads and writes lists such as "Rapier 5, Parry 4 (Agility)", however they are typed."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from django.core.exceptions import ValidationError

from kh_site.numbers import MINUS_SIGNS, plain, read_whole, signed, split_signed

TERM_LIMIT = 60
#: An item longer than this is not searched for a number.
ITEM_LIMIT = 600

_QUOTED = r'"(?:[^"\n]|"")++"'
_ITEM = rf"(?: *+{_QUOTED})?(?:\([^()\n]*+\)|\[[^\[\]\n]*+\]|[^\n%s])*+"
# A name that could run on into the next.
_LEFT_OPEN = re.compile(r'"|\([^)]*\Z|\[[^\]]*\Z')
_BULLET = re.compile(r"\A(?:[•·◦▪‣●○■►→>]\s*|[-–—*+]\s+(?![0-9]+$)|[-*](?=[^\W\d])|[0-9]+[.)]\s+)")
_MARKUP = re.compile(rf"({_QUOTED})|\*\*|__|\[/?(?:b|i|u|\*|li|list)\]", re.IGNORECASE)
_HEADING = re.compile(
    r"\A[#| ]*skills?(?:\s*:|[\t |,;]*(?:(?:rank|level|trait|stat)s?[\t |,;]*)*$)", re.I
)
_NUMBER = r"(?P<number>[-+]?[0-9]+(?:\.0)?)"
_RANK = rf"(?:(?:rank|level|lvl|lv)\.?:? ?)?{_NUMBER}"
_NOTE = r"(?: ?[(\[](?P<note>[^()\[\]]*)[)\]])?"
_SHAPES = [
    re.compile(shape, re.IGNORECASE)
    for shape in [
        rf"(?P<name>.+?)(?:[ :=]*+(?:- |-(?<=[^ :=]-)|\.\.+ ?)|[ :=]++|(?=\+)){_RANK}{_NOTE}",
        rf"(?P<name>.+?)[ :]*+[(\[]{_RANK}(?:[,;/ ]+(?P<note>[^()\[\]]+))?[)\]]",
        rf"(?P<name>.+?)[ :]*+[(\[]{_RANK}[)\]]{_NOTE}",
        rf"(?P<name>.+?)[ :]*+[(\[](?P<note>[^()\[\],]+), ?{_RANK}[)\]]",
        rf"[(\[]?{_RANK}[)\]]?(?: ?[-:=] ?| (?:in )?)(?P<name>[^\W\d].*?){_NOTE}",
        rf"(?P<name>[^0-9]+?)[ :=]++{_RANK} (?:[-/] )?(?P<note>[^\W\d][^0-9()]*)",
        rf"(?P<name>.+?){_NOTE}",
    ]
]
# Where one term ends and the next begins with no comma: "Rapier 5 and Parry 4".
_RUN_ON = re.compile(r"(?<= [0-9])(?:\.| and| &| /)? (?=[A-Z][^0-9()]* [0-9])")


class Term(NamedTuple):
    """What stands between two commas: "Kick 3 (Strength)", "Health 12" or "Horse"."""

    name: str
    number: int | None = None
    note: str = ""

    def __str__(self) -> str:
        number = "" if self.number is None else f" {plain(self.number)}"
        return f"{self.name}{number}" + (f" ({self.note})" if self.note else "")

    @property
    def key(self) -> str:
        return self.name.casefold()

    def within(self, least: int, most: int) -> int:
        if self.number is None or not least <= self.number <= most:
            span = f"from {plain(least)} to {most}"
            raise ValidationError(f"“{self}”: give {self.name} a number {span}.")
        return self.number

    def with_note_among(self, known: Iterable[str]) -> "Term":
        """In "Kick (Strength) 3" the brackets are a note. In "Lore (Ships) 3" they are not."""
        name, _, note = self.name.removesuffix(")").rpartition("(")
        is_note = not self.note and name and note.casefold() in map(str.casefold, known)
        return Term(name.strip(), self.number, note) if is_note else self


def read_terms(text: str) -> tuple[list[Term], list[str]]:
    """The terms that can be read, and a sentence for each item that cannot."""
    terms, faults = [], []
    for item in _items_of(text):
        try:
            terms.append(read_term(item))
        except ValidationError as error:
            faults += error.messages
    return terms, faults


def read_term(text: str) -> Term:
    quoted = re.match(_QUOTED, text)
    typed = "x" + text[quoted.end() :] if quoted else text
    searched = typed.translate(MINUS_SIGNS)
    shapes = _SHAPES if len(text) <= ITEM_LIMIT else []
    found = next(filter(None, (shape.fullmatch(searched) for shape in shapes)), None)
    name = typed[slice(*found.span("name"))].strip(" :") if found else ""
    if quoted:
        name = _unquoted(quoted[0]) + name[1:]
    if not found or not 0 < len(name) <= TERM_LIMIT or not (quoted or any(map(str.isalpha, name))):
        raise ValidationError(
            f"“{text[:80]}”: give a name of up to {TERM_LIMIT} characters, then its number."
        )
    try:
        number = read_whole(found["number"]) if "number" in found.groupdict() else None
    except ValueError as error:
        raise ValidationError(f"“{text[:80]}”: that number is too long.") from error
    return Term(name, number, typed[slice(*found.span("note"))].strip())


def write_terms(terms: Iterable[Term]) -> str:
    """A name that would not be read back as it is goes in quotation marks."""

    def is_plain(term: Term) -> bool:
        return not _LEFT_OPEN.search(term.name) and read_terms(str(term)) == ([term], [])

    return ", ".join(str(term if is_plain(term) else _quoted(term)) for term in terms)


def read_names(text: str, *, are_signed: bool = False) -> list[Term]:
    """Names that may hold numbers, such as "2 daggers". Only one with a sign is set apart.

    Commas part them only where no semicolon or new line does.
    """
    marks = ";" if len(_split(text, ";")) > 1 else ";,"
    terms = []
    for item in _split(text, marks):
        item = item if item.startswith('"') else _BULLET.sub("", item)
        name, number = split_signed(item) if are_signed else (item, None)
        terms.append(Term(_unquoted(name) if re.fullmatch(_QUOTED, name) else name, number))
    return terms


def write_names(terms: Iterable[Term], *, are_signed: bool = False) -> str:
    def written(term: Term) -> str:
        return f"{term.name} {signed(term.number)}" if term.number else term.name

    def is_plain(term: Term) -> bool:
        read = read_names(written(term), are_signed=are_signed)
        return not _LEFT_OPEN.search(term.name) and read == [
            term._replace(number=term.number or None)
        ]

    return "; ".join(written(term if is_plain(term) else _quoted(term)) for term in terms)


def _items_of(text: str) -> Iterator[str]:
    lines = [_HEADING.sub("", line) for line in _MARKUP.sub(r"\1", text).splitlines()]
    items = [one for line in _turned(lines) for one in _split(_joined(line), ",;\t|•·")]
    items = [part for one in items for part in _parts_of(one)]
    at = 0
    while at < len(items):
        pair = items[at : at + 2]
        # A name and its number may each be an item: "Stealth, 2".
        if len(pair) == 2 and sum(map(_is_number, pair)) == 1 and not _both_have_digits(pair):
            yield " ".join(sorted(pair, key=_is_number))
            at += 2
        else:
            yield pair[0]
            at += 1


def _parts_of(item: str) -> list[str]:
    if item.startswith('"') or len(item) > ITEM_LIMIT:
        return [item]
    bare = _BULLET.sub("", item).removeprefix("and ").rstrip(".")
    return _RUN_ON.split(bare) if bare.strip("-=_: ") else []


def _turned(lines: list[str]) -> list[str]:
    """A spreadsheet's row of names above its row of numbers, as a line for each."""
    rows = [line.split("\t") for line in lines if line.strip()]
    if len(rows) == 2 and len(rows[0]) >= len(rows[1]) > 1:
        numbers = [cell for cell in rows[1] if cell.strip()]
        if all(map(_is_number, numbers)):
            return [f"{name}\t{n}" for name, n in zip(*rows, strict=False) if n.strip()]
    return lines


def _joined(line: str) -> str:
    """A row of three cells is a name, a number and a note, with the number anywhere."""
    cells = _split(line, "\t|")
    if len(cells) != 3 or sum(map(_is_number, cells)) != 1:
        return line
    name, note, number = sorted(cells, key=_is_number)
    return f"{name} {number} ({note})"


def _split(text: str, marks: str) -> list[str]:
    items = re.findall(_ITEM % marks, unicodedata.normalize("NFC", text))
    return [" ".join(item.split()) for item in items if item.strip()]


def _is_number(text: str) -> bool:
    return bool(re.fullmatch(_NUMBER, text.strip().translate(MINUS_SIGNS)))


def _both_have_digits(pair: list[str]) -> bool:
    return all(re.search("[0-9]", one) for one in pair)


def _quoted(term: Term) -> Term:
    return term._replace(name='"' + term.name.replace('"', '""') + '"')


def _unquoted(text: str) -> str:
    return text[1:-1].replace('""', '"')
