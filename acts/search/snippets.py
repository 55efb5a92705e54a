"""A few lines of a post around what was looked for, made from what the reader may see of it."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from acts.scenes.reading import VisiblePassage
from acts.search.query import Term
from acts.search.text import runs
from acts.search.words import placed_words

#: In characters. About a quarter of a snippet comes before its first match.
WIDTH = 260
MOST = 2
#: Stands for a folded spoiler. The renderer lets no NUL into a post.
FOLD = "\x00"

Mark = tuple[int, int, Term]


@dataclass(frozen=True)
class Snippet:
    html: SafeString
    #: "Private to Isolde", or nothing for open text.
    label: str


def snippets(
    passages: Sequence[VisiblePassage], terms: Sequence[Term], width: int = WIDTH
) -> list[Snippet]:
    """Enough to show each term, as far as MOST will go. Without a match, the post's start."""
    texts = [(_folded_text(passage.html), passage) for passage in passages]
    found: list[Snippet] = []
    unshown, room = set(terms), MOST
    for text, passage in texts:
        marks = _marks(text, terms)
        windows: list[tuple[int, int]] = []
        while room and (fresh := [mark for mark in marks if mark[2] in unshown]):
            start, end = _window(text, width, *fresh[0][:2])
            if windows and start <= windows[-1][1]:
                start = windows.pop()[0]
            windows.append((start, end))
            unshown -= {term for _, _, term in _within(marks, start, end)}
            room -= 1
        found += [_snippet(passage, text, *one, _within(marks, *one)) for one in windows]
    if found:
        return found
    text, passage = texts[0]
    return [_snippet(passage, text, *_window(text, width, 0, 0), [])]


def highlighted(text: str, terms: Sequence[Term]) -> SafeString:
    return mark_safe("".join(_marked(text, 0, len(text), _marks(text, terms))))


def excerpt(html: str, terms: Sequence[Term], width: int = WIDTH) -> SafeString:
    """The lines round the first match in a text that has one audience."""
    return _excerpt(_folded_text(html), terms, width)


def plain_excerpt(text: str, terms: Sequence[Term], width: int = WIDTH) -> SafeString:
    """The same for text with no markup."""
    words = unicodedata.normalize("NFC", text).replace(FOLD, " ").split()
    return _excerpt(" ".join(words), terms, width)


def _excerpt(text: str, terms: Sequence[Term], width: int) -> SafeString:
    marks = _marks(text, terms)
    window = _window(text, width, *(marks[0][:2] if marks else (0, 0)))
    return _cut(text, *window, _within(marks, *window))


def _folded_text(html: str) -> str:
    parts = (
        f" {FOLD} " if is_spoiler else "".join(run.text for run in group)
        for is_spoiler, group in groupby(runs(html), key=lambda run: run.is_spoiler)
    )
    return " ".join("".join(parts).split())


def _marks(text: str, terms: Sequence[Term]) -> list[Mark]:
    words = list(placed_words(text)) if terms else []
    folded = [word.folded for word in words]
    marks = [
        (words[place[0]].start, words[place[-1]].end, term)
        for term in terms
        for place in term.places_in(folded)
    ]
    return sorted(marks, key=lambda mark: mark[:2])


def _within(marks: list[Mark], start: int, end: int) -> list[Mark]:
    return [mark for mark in marks if start <= mark[0] and mark[1] <= end]


def _window(text: str, width: int, first: int, last: int) -> tuple[int, int]:
    """Bounds that hold `first` to `last`, cut between words where there are spaces."""
    lead = width // 4 + 5
    start = max(0, min(first - lead, len(text) - width))
    if start:
        start = text.find(" ", start, first) + 1 or start
    end = max(last, start + width)
    if end >= len(text):
        return start, len(text)
    space = text.rfind(" ", max(last, end - lead), end)
    return start, end if space < 0 else space


def _snippet(
    passage: VisiblePassage, text: str, start: int, end: int, marks: list[Mark]
) -> Snippet:
    label = "" if passage.private_to is None else passage.label
    return Snippet(_cut(text, start, end, marks), label)


def _cut(text: str, start: int, end: int, marks: list[Mark]) -> SafeString:
    html = "".join(_marked(text, start, end, marks))
    html = html.replace(FOLD, '<span class="badge">Spoiler</span>')
    return mark_safe(("… " if start else "") + html + (" …" if end < len(text) else ""))


def _marked(text: str, start: int, end: int, marks: list[Mark]) -> Iterator[str]:
    for first, last, _ in marks:
        if last > start:
            yield escape(text[start:first])
            yield format_html("<mark>{}</mark>", text[max(start, first) : last])
            start = last
    yield escape(text[start:end])
