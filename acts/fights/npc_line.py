"""Reads a line such as "6 × Guard, Halberd 3; Captain, Sword 5". Each game reads the terms."""

import re
from typing import NamedTuple

from django.core.exceptions import ValidationError

from acts.fights.models import MOST_FIGHTERS
from characters.sheets.terms import Term, read_terms
from kh_site.web.forms import check_length

LINE_LIMIT = 1_000
#: A Character's, less the room for a number.
NAME_LIMIT = 55
MOST_TERMS = 30

_COUNT_FIRST = re.compile(r"(?P<count>[0-9]+)(?: ?[×*] ?| ?[xX](?: |$)|x(?=[^\W\d])| )(?P<name>.*)")
_COUNT_LAST = re.compile(r"(?P<name>.*?)(?: ?[×*]| [xX]) ?(?P<count>[0-9]+)")
_NUMBERED = re.compile(r"(?P<name>.+) (?P<number>[0-9]{1,4})")


class Batch(NamedTuple):
    """So many NPCs of one kind. With no `size` typed, there is one."""

    name: str
    size: int | None
    terms: list[Term]


def read_line(line: str) -> list[Batch]:
    check_length(line, LINE_LIMIT)
    batches = [_read_batch(part) for part in _split(line, ";")]
    if sum(batch.size or 1 for batch in batches) > MOST_FIGHTERS:
        raise ValidationError(f"Add {MOST_FIGHTERS} NPCs at most at a time.")
    return batches


def read_npc_terms(text: str) -> list[Term]:
    if another := re.search(r"(?:^|,) *([0-9]+ ?[×*x] [^,]*)", text):
        raise ValidationError(
            f"Put a semicolon before “{another[1]}”, to begin another kind of NPC."
        )
    terms, faults = read_terms(text)
    if faults:
        raise ValidationError(faults[0])
    if len(terms) > MOST_TERMS:
        raise ValidationError(f"Give an NPC {MOST_TERMS} Skills and numbers at most.")
    names = [term.key for term in terms]
    if twice := next((term for term in terms if names.count(term.key) > 1), None):
        raise ValidationError(f"{twice.name} is here twice.")
    return terms


def split_number(name: str) -> tuple[str, int]:
    """ "Guard 3" is the third Guard, and plain "Guard" the first."""
    found = _NUMBERED.fullmatch(name)
    return (found["name"], int(found["number"])) if found else (name, 1)


def _split(text: str, mark: str) -> list[str]:
    return [" ".join(part.split()) for part in text.split(mark) if part.strip()]


def _read_batch(text: str) -> Batch:
    head, _, terms = text.partition(",")
    found = _COUNT_FIRST.fullmatch(head.strip()) or _COUNT_LAST.fullmatch(head.strip())
    name, size = (found["name"].strip(), int(found["count"])) if found else (head.strip(), None)
    if not any(letter.isalpha() for letter in name):
        raise ValidationError(f"“{text[:80]}” needs a name, as in “6 × Guard”.")
    if len(name) > NAME_LIMIT:
        raise ValidationError(f"Keep a name to {NAME_LIMIT} characters. A comma ends it.")
    if size == 0:
        raise ValidationError(f"“{head}” is nobody. Give a number from 1 to {MOST_FIGHTERS}.")
    return Batch(name, size, read_npc_terms(terms))
