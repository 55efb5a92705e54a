"""The names that people give to a list's columns."""

import re

from kh_site.sharing.files.reading import Columns

NAMED = Columns(
    {
        "situation": "situations, name, label, entry, title, circumstance, condition, task, what,"
        " situation name",
        "modifier": "modifiers, mod, value, difficulty, difficulty modifier, penalty, bonus,"
        " adjustment, bonus/penalty, modifier value",
        "per": "every, for every, for each, step, each, interval, increment",
        "unit": "units, measure, unit of measure",
        "beyond": "over, past, after, above, threshold, in excess of",
        "category": "categories, group, type, section, kind, cat",
        "keywords": "keyword, tags, tag, synonyms, search terms, search words, aliases",
        "notes": "note, comment, comments, remarks, remark, description, details",
    },
    required=("situation", "modifier"),
    key="entries",
)
#: With those that only some of our own exports have.
EXPORTED = Columns(
    NAMED.names | {"held": "held back", "list": "list", "id": "id"}, NAMED.required, NAMED.key
)

_MODIFIER = re.compile(
    r"\b(?:mod(?:ifier)?s?|DMs?|DCs?|TNs?|bonus(?:es)?|penalt(?:y|ies)|adj(?:ustments?)?"
    r"|difficulty|target number)\b|^\+/?[-−–]$|^±$",
    re.IGNORECASE,
)
_HIGHER_IS_HARDER = re.compile(
    r"\b(?:DCs?|TNs?|DVs?|CR|AC|Ob|difficult(?:y|ies)|target(?: number|$)|obstacle|opposition"
    r"|armou?r class)\b",
    re.IGNORECASE,
)
_COUNTER = re.compile(r"(?:#|no|nr|id|row|index|page|pages|pg|p|ref|roll|\d?d(?:\d+|%))\.?", re.I)


def names_a_modifier(heading: str) -> bool:
    if len(heading) > 50 or heading[:1].isdigit():
        return False
    words = re.sub(r"_|(?<=[a-z])(?=[A-Z])|[¹²³⁴\d]$", " ", heading).strip()
    return bool(_MODIFIER.search(words)) or NAMED.name_of(heading) == "modifier"


def says_higher_is_harder(words: str) -> bool:
    return bool(_HIGHER_IS_HARDER.search(re.sub(r"[_¹²³⁴\d]", " ", words[:200]).strip()))


def says_penalty(heading: str) -> bool:
    return "penalt" in heading.casefold() and "bonus" not in heading.casefold()


def is_counter(heading: str) -> bool:
    """Such as a page or a row's number."""
    return bool(_COUNTER.fullmatch(heading))
