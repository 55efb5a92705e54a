"""Finds the language that a writer means, and words the mark that others read in its place."""

import re
from collections.abc import Collection, Iterable, Mapping

from rapidfuzz import fuzz, process

from kh_site.prose.limits import ProseError, refusal
from kh_site.prose.names import fold

LANGUAGE_LIMIT = 60
FOREIGN_MARK = "something in"
_LABELLED = re.compile(r"\[ ?(?:in )?(?P<name>[^\[\]:\n]{1,60}+):", re.I)

#: The Characters who know each language that a writer may use, by its name.
Languages = Mapping[str, frozenset[int]]


def has_foreign_words(source: str) -> bool:
    """Whether the languages are worth fetching."""
    return "language" in source.lower() or bool(_LABELLED.search(source))


def refuse_labels(text: str, languages: Iterable[str]) -> None:
    """Foreign words are shown as `[In Wemic: …]`, but typed that way they would be open."""
    known = {fold(name): name for name in languages}
    for label in _LABELLED.finditer(text) if known else ():
        if name := known.get(fold(label["name"])):
            cause = f"Everyone would read “{label[0]} …]”. Write [language={name}]…[/language]."
            raise refusal(text, label.start(), cause)


def mark_for(language: str) -> str:
    return f"[{FOREIGN_MARK} {language}]"


def spelt_as(typed: str, names: Iterable[str]) -> str:
    """The name that was meant, or else what was typed."""
    typed = " ".join(typed.split()).strip(" \"'“”‘’")[:LANGUAGE_LIMIT]
    return next((name for name in names if fold(name) == fold(typed)), typed)


def speakers_of(name: str, languages: Languages, others: Collection[str]) -> frozenset[int]:
    """`others` are the Land's languages that this writer may not use."""
    if name in languages:
        return languages[name]
    if not name:
        raise ProseError("Name the language after an “=”, as in [language=Wemic].")
    if spelt_as(name, others) in others:
        raise ProseError(f"None of your Characters knows {spelt_as(name, others)}.")
    near = process.extractOne(
        name, [*languages], scorer=fuzz.ratio, processor=fold, score_cutoff=65
    )
    hint = f"Did you mean {near[0]}?" if near else "A Creator can add it."
    raise ProseError(f"This Land has no language called “{name}”. {hint}")


def as_markup(mark: str) -> str:
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", mark)
