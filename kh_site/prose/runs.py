"""Applies Markdown's emphasis and even spacing within a paragraph."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from markdown_it import MarkdownIt

from kh_site.prose import asterisks
from kh_site.prose.tree import Mark, Marks, Run, has

#: Words as typed, a run that Markdown must not look into, or the marks from here on.
Piece = str | Run | list[Mark]

# Stands for a piece that is not words. Markdown takes it for punctuation, as it would a bracket.
_SLOT = "\ufffc"
_MARKDOWN = MarkdownIt("zero").enable(["emphasis", "strikethrough"])
_EMPHASIS = {"em": Mark("i"), "strong": Mark("b"), "s": Mark("s")}
_SPACES = re.compile(r"\s{2,}|\t")


def make_runs(pieces: list[Piece]) -> list[Run]:
    return tidy(_emphasised(pieces))


def tidy(runs: Iterable[Run]) -> list[Run]:
    """One space or line break between words and none at the ends, so that no cut leaves a gap."""
    kept: list[Run] = []
    gap: Run | None = None
    for run in runs:
        words = run.text.strip() if run.is_words else run.text
        if run.is_words and run.text[:1].isspace():
            gap = _wider(gap, run, run.text[: len(run.text) - len(run.text.lstrip())])
        if not words:
            continue
        if gap and kept:
            shared = tuple(m for m in gap.marks if m in run.marks and m in kept[-1].marks)
            kept.append(Run(gap.text, shared))
        kept.append(run._replace(text=_SPACES.sub(_one_space, words)) if run.is_words else run)
        gap = None
        if run.is_words and run.text[-1].isspace():
            gap = _wider(None, run, run.text[len(run.text.rstrip()) :])
    return merge(kept)


def merge(runs: Iterable[Run]) -> list[Run]:
    merged: list[Run] = []
    for (marks, link, is_words), group in groupby(runs, lambda r: (r.marks, r.link, r.is_words)):
        alike = list(group)
        merged += [Run("".join(run.text for run in alike), marks, link=link)] if is_words else alike
    return merged


def _wider(gap: Run | None, run: Run, spaces: str) -> Run:
    if gap is None:
        return Run("\n" if "\n" in spaces else " ", run.marks)
    shared = tuple(mark for mark in gap.marks if mark in run.marks)
    return Run("\n" if "\n" in spaces else gap.text, shared)


def _one_space(spaces: re.Match[str]) -> str:
    return "\n" if "\n" in spaces[0] else " "


def _emphasised(pieces: list[Piece]) -> Iterator[Run]:
    slots = (piece for piece in pieces if not isinstance(piece, str))
    tagged: list[Mark] = []
    for words, emphasis in _markdown("".join(p if isinstance(p, str) else _SLOT for p in pieces)):
        for count, part in enumerate(words.split(_SLOT)):
            slot = next(slots) if count else None
            if isinstance(slot, list):
                tagged = slot
            marks = tuple(dict.fromkeys([*tagged, *emphasis]))
            if isinstance(slot, Run):
                yield slot._replace(marks=marks if has(marks, "url") else marks + slot.marks)
            if part:
                yield Run(part, marks)


def _markdown(text: str) -> Iterator[tuple[str, Marks]]:
    if not re.search(r"[*_~]", text):
        yield text, ()
        return
    depths = dict.fromkeys(_EMPHASIS, 0)
    # The slot for the opening marks is not punctuation that the writer typed.
    yield text[0], ()
    for token in _MARKDOWN.inline.parse(asterisks.prepared(text[1:]), _MARKDOWN, {}, []):
        if token.nesting:
            depths[token.tag] += token.nesting
        elif token.content:
            marks = tuple(_EMPHASIS[tag] for tag, depth in depths.items() if depth)
            yield asterisks.restored(token.content), marks
