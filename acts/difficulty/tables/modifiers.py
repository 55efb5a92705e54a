"""A modifier in words: "−2", "DM+1", "−1 per 2 ft over 12", "+1 if aiming"."""

import re
from dataclasses import dataclass
from decimal import Decimal

from acts.difficulty.matching.units import UNITS, unit_called
from kh_site.numbers import MINUS_SIGNS, amount, read_amount, read_whole
from kh_site.sharing.files.grid import quoted

LONGEST = 400
#: A spreadsheet's accounting formats save −2 as "(2)" or "2-".
ACCOUNTING = re.compile(r"\( ?([0-9][0-9.,]*) ?\)|([0-9][0-9.,]*) ?[-−]")

_COUNTS = "one two three four five six seven eight nine ten eleven twelve"
_WORDS = {word: n for n, word in enumerate(_COUNTS.split(), 1)} | {"twenty": 20, "hundred": 100}
_AMOUNT = rf"(?:\d+(?:[.,]\d+)*|\.\d+|(?:{'|'.join(_WORDS)})\b)"
_FULL = r"(?:(?:full|whole|complete) )?"
_HEAD = re.compile(
    r"(?:(?:DM|DC|TN)(?!\d$) ?)?(?P<number>[+-]? ?\d+(?:[.,]\d+)?)"
    r"(?: ?(?:DMs?|DC|TN|modifier|(?P<kind>bonus|penalty))\b)?(?P<rest>.*)",
    re.IGNORECASE,
)
_STEP = re.compile(
    rf"(?:(?P<slash>/ ?)|(?:per|for every|for each|every|each) ){_FULL}"
    rf"(?:(?:additional|extra|further) (?=\d))?(?:(?P<per>{_AMOUNT})[ -]?)?{_FULL}(?P<rest>.*)",
    re.IGNORECASE,
)
_BEYOND = re.compile(
    r"(?P<unit>.*?),? ?\b(?:over|beyond|past|above|after|in excess of|more than) "
    rf"(?:(?:the )?first\b ?)?(?P<beyond>{_AMOUNT}|(?<=first)|(?<=first )) ?(?P<rest>.*)",
    re.IGNORECASE,
)
_CONDITION = re.compile(
    r"[(\[,;:]|(?:if|when|whenever|while|unless|until|against|vs|versus|for|to|on|in|at|with"
    r"|without|only|during|from|except|see)\b",
    re.IGNORECASE,
)
#: Words in a note that would make the modifier something other than its number.
_ALTERS = re.compile(
    r"(?<![\w])[+\-×] ?\d|^\W*(?:to )?\d|\d[dD]\b|\dd\d|\b(?:per|each|every|cumulative|max|maximum"
    r"|min|minimum|up to|part|fraction|round(?:ed|ing)? up|or (?:more|less|higher|lower))\b",
    re.IGNORECASE,
)
_ZERO = re.compile(r"(?:±|\+/?-) ?0|no (?:modifier|penalty|bonus|change|adjustment|DM)", re.I)
_GRADE = re.compile(
    r"((?:very |nearly |extremely )?(?:trivial|simple|easy|routine|average|moderate|medium|normal"
    r"|tough|tricky|hard|difficult|challenging|formidable|heroic|impossible|terrible|poor|mediocre"
    r"|fair|good|great|superb|fantastic|epic|legendary)) \((?:D[CM] ?)?([+-]?\d{1,3})\)",
    re.IGNORECASE,
)
_PLURALS = {"foot": "feet", "inch": "inches"}


@dataclass(frozen=True)
class Modifier:
    value: int
    per: Decimal | None = None
    unit: str = ""
    beyond: Decimal | None = None
    note: str = ""


def read_modifier(text: str) -> Modifier:
    """Raises ValueError, with the cause, unless the words mean one thing."""
    typed = " ".join(text.split())
    if not typed:
        raise ValueError("Give a modifier, such as −2.")
    words = without_exponent(typed[:LONGEST]).translate(MINUS_SIGNS).replace("＋", "+")
    if _ZERO.fullmatch(words):
        return Modifier(0)
    if brackets := ACCOUNTING.fullmatch(words):
        words = f"-{brackets[1] or brackets[2]}"
    if grade := _GRADE.fullmatch(words):
        return Modifier(read_whole(grade[2]), note=grade[1])
    head = _HEAD.fullmatch(words)
    try:
        if not head or len(typed) > LONGEST:
            raise ValueError
        value = read_whole(head["number"])
    except ValueError:
        raise ValueError(f"{quoted(typed)} is not a whole number.") from None
    if (head["kind"] or "").lower() == "penalty" and head["number"][0].isdigit():
        value = -value
    # The same stretch of what was typed, with its own dashes.
    rest = typed[len(typed) - len(head["rest"]) :].strip().removesuffix(".") if head["rest"] else ""
    if step := _STEP.fullmatch(rest):
        return _scaling(typed, value, step)
    if rest and not _CONDITION.match(rest):
        is_pair = re.match(r"(?:or|and|[-/])? ?[+-]? ?\d+\W*$", rest.translate(MINUS_SIGNS))
        raise ValueError(
            f"{quoted(typed)} is {'more than one' if is_pair else 'not a whole'} number."
        )
    return Modifier(value, note=_note(typed, rest))


def is_modifier(text: str) -> bool:
    """Whether a cell is meant as one, even if it cannot be read."""
    if not re.match(r"[-+−–—‐‑‒﹣－＋±(\d]|D[MC]|TN|[Nn]o ", text):
        return bool(_GRADE.fullmatch(text.translate(MINUS_SIGNS)))
    try:
        read_modifier(text)
    except ValueError:
        return bool(re.match(r"[+-] ?\d", text.translate(MINUS_SIGNS)))
    return True


def turned(text: str) -> str:
    """The same words with the other sign."""
    signed = re.match(r"\s*([+-]?)\s*(?=\d)", text.translate(MINUS_SIGNS))
    return f"{'+' if signed[1] == '-' else '−'}{text[signed.end() :]}" if signed else text


def without_exponent(text: str) -> str:
    """A spreadsheet's scientific format saves −1 as "-1.00E+00"."""
    figures = text.translate(MINUS_SIGNS).replace(",", ".")
    if re.fullmatch(r"[+-]?[0-9](\.[0-9]{1,15})?[eE][+-]?0?[0-9]", figures):
        return amount(Decimal(figures))
    return text


def _scaling(typed: str, value: int, step: re.Match[str]) -> Modifier:
    per, words, beyond, after = _amount(step["per"]), step["rest"], None, ""
    if past := _BEYOND.fullmatch(words):
        words, beyond, after = past["unit"], _amount(past["beyond"]), past["rest"]
    unit, note = _unit(words)
    again, _, more = after.partition(" ")
    if again and unit_called(again) and unit_called(again) != unit_called(unit):
        raise ValueError(f"{quoted(typed)} has two units. Give both numbers in one.")
    if again and (unit_called(again) or again.rstrip("s") == unit.rstrip("s")):
        after = more
    is_measure = unit_called(unit) or (unit and not step["slash"])
    if not (is_measure or (step["per"] and not step["slash"])) or re.search(r"[\d/½¼¾]", unit):
        raise ValueError(f"{quoted(typed)} is not one number, or a scale such as −1 per 10 feet.")
    if re.search(r"\b(?:over|beyond|past|above|after|under|below|short|less)\b", note):
        raise ValueError(f"{quoted(typed)} does not count up from a number. Give a plain scale.")
    return Modifier(value, per, unit, beyond, _note(typed, f"{note} {after}".strip()))


def _unit(words: str) -> tuple[str, str]:
    """The unit, and whatever follows it."""
    first, _, rest = words.partition(" ")
    first = first.rstrip(".,;")
    if unit_called(first):
        plural = _PLURALS.get(first, f"{first}s")
        return (plural if len(first) > 3 and plural in UNITS else first), rest
    unit = re.split(r"[(\[,;:]|\b(?:of|if|when|while|in|on|to|that|by|with|or|up)\b", words)[0]
    return unit.strip(), words[len(unit) :]


def _amount(text: str | None) -> Decimal:
    return Decimal(_WORDS.get(text.lower()) or read_amount(text)) if text else Decimal(1)


def _note(typed: str, rest: str) -> str:
    if _ALTERS.search(rest.translate(MINUS_SIGNS)):
        raise ValueError(f"{quoted(typed)} is neither one number nor a plain scale.")
    note = rest.lstrip(",;: ")
    return note[1:-1] if re.fullmatch(r"\([^()]*\)|\[[^\[\]]*\]", note) else note
