"""Quantities in prose and in the panel's box: "the 16-foot gap", "forty feet", "5 m"."""

import re
from dataclasses import dataclass
from decimal import ROUND_DOWN, Decimal

from acts.difficulty.matching.units import UNITS, Unit, convert, unit_called
from acts.difficulty.matching.words import fold, stem
from acts.difficulty.ruling import MAX_AMOUNT
from kh_site.numbers import read_amount

_ONES = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
_ONES += " fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBERS = {word: value for value, word in enumerate(_ONES.split())}
NUMBERS |= {word: 20 + 10 * place for place, word in enumerate(_TENS.split())} | {"fourty": 40}
MULTIPLES = {"dozen": 12, "score": 20, "hundred": 100, "thousand": 1000}
GROUPS = {"pair": 2, "couple": 2, "brace": 2, "trio": 3, "quartet": 4}
GROUPS |= {"threescore": 60, "fourscore": 80}
OPENINGS = {*NUMBERS, *GROUPS, "a", "an", "half", "dozen", "hundred", "fortnight"}
# "Puts a foot on the sill" measures nothing, and nor does "5 in the boat".
EVERYDAY = {"foot", "stone", "yard", "second", "pace", "stride", "night", "story", "league"}
NOT_IN_PROSE = {"in", "s", "st", '"', "stories"}
HALF = Decimal("0.5")

#: "18 1/2", "18-1/2", "18 and 1/2", "3/4", and "18½" as `fold` leaves it. Not "12/10/1402".
_FRACTION = re.compile(
    r"(?:([0-9]{1,7})(?: and |\s{1,2}|-|- ))?(?<![0-9/])([0-9]{1,2})[/⁄]([0-9]{1,2})(?![0-9/])"
)
_TOKEN = re.compile(
    r"(?:[0-9]{1,7}(?: and |\s{1,2}|-|- ))?(?<![0-9/])[0-9]{1,2}[/⁄][0-9]{1,2}(?![0-9/])"
    r"|[0-9]+(?:[.,][0-9]+)*|[^\W\d_]+|(?<=[0-9])['′\"″](?![a-z])|[.,;:!?]"
)


@dataclass(frozen=True)
class Quantity:
    number: Decimal
    unit: Unit | None
    #: With no unit, the next few words, one of which may say what was counted.
    counted: tuple[str, ...]
    at: int
    #: Where its unit stands in the text.
    unit_at: int | None = None


def quantities_in(folded: str) -> list[Quantity]:
    matches = list(_TOKEN.finditer(folded))
    tokens, found, place = [match[0] for match in matches], [], 0
    while place < len(tokens):
        at = matches[place].start()
        if tokens[place] == "yesterday":
            found.append(Quantity(Decimal(1), UNITS["day"], (), at))
        may_count = tokens[place] in OPENINGS or tokens[place][0].isdigit()
        number, end = _number(tokens, place) if may_count else (None, place)
        if number is None:
            place += 1
            continue
        measured, unit, after = _measure(tokens, number, end)
        is_vague = number == 1 and not tokens[place].isdigit()
        if unit and not (is_vague and tokens[after - 1] in EVERYDAY):
            found.append(Quantity(measured, unit, (), at, matches[after - 1].start()))
        elif not is_vague:
            found.append(Quantity(number, None, _clause(tokens[end : end + 5]), at))
        place = after
    return [each for each in found if each.number <= MAX_AMOUNT]


def read_quantity(text: str, unit: str) -> Decimal:
    """What a quantity box says, in the entry's unit. Raises ValueError, saying what to type."""
    ask = f"Give it as a number of {unit}." if unit else "Give it as a number."
    folded = fold(text[:100]).strip()
    if re.fullmatch(r"\+?[0-9., ]+", folded):
        number: Decimal | None = read_amount(folded)
    elif re.match(r"[a-z0-9]", folded) and len(text) <= 100:
        number = _read_words(_TOKEN.findall(folded.removesuffix(".")), unit)
    else:
        number = None
    if number is None:
        raise ValueError(ask)
    if number > MAX_AMOUNT:
        raise ValueError(f"That is over the limit of {MAX_AMOUNT:,}.")
    # Down, so that a conversion never crosses into a step that was not reached.
    return round(number, 8).quantize(Decimal("0.01"), ROUND_DOWN)


def _read_words(tokens: list[str], unit: str) -> Decimal | None:
    number, end = _number(tokens, 0)
    if number is None:
        return None
    if [stem(word) for word in tokens[end:]] in ([], [*map(stem, _TOKEN.findall(fold(unit)))]):
        return number
    number, given, end = _measure(["inch" if t in ("in", '"') else t for t in tokens], number, end)
    wanted = unit_called(unit)
    return convert(number, given, wanted) if given and wanted and end == len(tokens) else None


def _number(tokens: list[str], place: int) -> tuple[Decimal | None, int]:
    """The number that starts here, in figures or words, and where it ends."""

    def word(offset: int = 0) -> str:
        return tokens[place + offset] if place + offset < len(tokens) else ""

    banked, number = Decimal(0), Decimal(1)
    if word()[:1].isdigit():
        try:
            number = _figures(word())
        except ValueError:
            return None, place
        place += 1
        if number < 1 and word() == "of" and word(1) in ("a", "an"):
            place += 2
    elif word() == "half" and (word(1) in ("a", "an", "dozen") or word(1) in UNITS):
        number, place = HALF, place + 1 + (word(1) in ("a", "an"))
    elif word() in GROUPS:
        number, place = Decimal(GROUPS[word()]), place + 1 + (word(1) == "of")
    elif word() in NUMBERS:
        number, place = _under_a_hundred(tokens, place)
    elif word() in ("a", "an") and (word(1) in MULTIPLES or word(1) in UNITS):
        place += 1
    elif word() not in ("dozen", "hundred", "fortnight"):
        return None, place
    while word() in MULTIPLES and number <= MAX_AMOUNT:
        number, multiple, place = number * MULTIPLES[word()], word(), place + 1
        skip = int(word() == "and")
        if word(skip) in NUMBERS and multiple != "dozen":
            banked += number
            number, place = _under_a_hundred(tokens, place + skip)
        elif word() == "of":
            place += 1
    if tokens[place : place + 3] == ["and", "a", "half"]:
        number, place = number + HALF, place + 3
    return banked + number, place


def _figures(token: str) -> Decimal:
    if not (fraction := _FRACTION.fullmatch(token)):
        return read_amount(token)
    whole, parts, of = (int(each or 0) for each in fraction.groups())
    if parts >= of:
        raise ValueError(f"{token} is a score or odds, and no fraction.")
    return whole + Decimal(parts) / of


def _under_a_hundred(tokens: list[str], place: int) -> tuple[Decimal, int]:
    first, rest = NUMBERS[tokens[place]], [NUMBERS.get(t, 0) for t in tokens[place + 1 : place + 3]]
    if first >= 20 and rest and 0 < rest[0] < 10:
        return Decimal(first + rest[0]), place + 2
    if first < 10 and tokens[place + 1 : place + 2] == ["and"] and rest[-1] >= 20:
        return Decimal(first + rest[-1]), place + 3
    return Decimal(first), place + 1


def _measure(tokens: list[str], number: Decimal, place: int) -> tuple[Decimal, Unit | None, int]:
    """The unit after a number, with any "and a half" or "six inches" that follows it."""
    start = place
    while tokens[place : place + 1] in (["odd"], ["full"], ["good"], ["long"], ["whole"], ["more"]):
        place += 1
    if tokens[place : place + 2] in (["or", "so"], ["or", "more"]):
        place += 2
    name = tokens[place] if place < len(tokens) else ""
    if name not in UNITS or name in NOT_IN_PROSE:
        return number, None, start
    unit, place = UNITS[name], place + 1
    if tokens[place : place + 3] == ["and", "a", "half"]:
        return number + HALF, unit, place + 3
    more, end = _number(tokens, place + (tokens[place : place + 1] == ["and"]))
    smaller = UNITS.get(tokens[end]) if more and end < len(tokens) else None
    if more and smaller and (part := convert(more, smaller, unit)) and part < 1:
        return number + part, unit, end + 1
    return number, unit, place


def _clause(tokens: list[str]) -> tuple[str, ...]:
    end = next((place for place, token in enumerate(tokens) if not token.isalpha()), len(tokens))
    return tuple(tokens[:end])
