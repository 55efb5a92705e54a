"""Marks speech, mentions and foreign words in a paragraph, and colours NPCs' lines."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache

from kh_site.prose.languages import FOREIGN_MARK, LANGUAGE_LIMIT
from kh_site.prose.names import Names
from kh_site.prose.tree import Block, Mark, Run, has

Span = tuple[int, int, Mark]

_CLOSERS = {'"': '"”', "“": '”"“', "”": '”"', "„": '“”"', "«": "»", "「": "」"}
_OPENER = re.compile(r"""[“„«「]|(?<![\w.,!?'’])"(?=\S)|(?<![^\s(\[—–])['‘”](?=\w)""")
_DOUBLE = re.compile(r"""(?P<opens>(?<![^\s(\[])["“”](?=[\w.…'‘]))|["“”]""")
# An apostrophe is not the end of speech, so single quotes count only after punctuation.
_SINGLE_CLOSER = re.compile(r"""(?<=[,.!?…—–-])['’](?!\w)""")
_FOREIGN = re.compile(rf"\[{FOREIGN_MARK} [^\[\]\n]{{1,{LANGUAGE_LIMIT}}}\]")
_MENTION = re.compile(r"(?<![\w@/])@(?=\w)")


def pick_out(block: Block, names: Names) -> Block:
    if block.tag in ("pre", "hr"):
        return block
    runs = block.runs
    if block.tag in ("p", "li") and not has(block.marks, "ooc"):
        spoken = "".join(run.text if _is_fiction(run) else "·" * len(run.text) for run in runs)
        runs = _marked(runs, list(_speech(spoken)))
    if FOREIGN_MARK in (text := block.text):
        runs = _marked(runs, [(*one.span(), Mark("foreign")) for one in _FOREIGN.finditer(text)])
    if names.ids and any("@" in run.text for run in runs):
        text = "".join(
            run.text if run.is_words and not has(run.marks, "url") else "\n" * len(run.text)
            for run in runs
        )
        runs = _marked(runs, list(_mentions(text, names)))
    return block._replace(runs=runs)


def with_voices(blocks: list[Block], voices: Names) -> list[Block]:
    """`voices` gives each NPC's colour in place of an id."""

    @cache
    def voiced(mark: Mark) -> Mark:
        found = voices.matching(mark.value) if mark.kind == "npc" else []
        return mark._replace(voice=voices.ids[found[0]]) if len(found) == 1 else mark

    return [block._replace(marks=tuple(map(voiced, block.marks))) for block in blocks]


def has_npc_lines(source: str) -> bool:
    """Whether the voices are worth fetching."""
    return "[npc" in source.lower()


def _is_fiction(run: Run) -> bool:
    return run.is_words and not has(run.marks, "ooc")


def _speech(text: str) -> Iterator[Span]:
    singles = [closer.end() for closer in _SINGLE_CLOSER.finditer(text)]
    ends, at = _true_ends(text), 0
    while opener := _OPENER.search(text, at):
        at = opener.end()
        if opener.start() in ends:
            at = ends[opener.start()]
        elif closers := _CLOSERS.get(opener[0]):
            # Speech that goes on into the next paragraph is left open, by custom.
            closer = re.compile(f"[{closers}]").search(text, at)
            at = closer.end() if closer else len(text)
        elif (following := bisect_right(singles, at)) < len(singles):
            at = singles[following]
        else:
            continue
        yield opener.start(), at, Mark("speech")


def _true_ends(text: str) -> dict[int, int]:
    """Where each double quotation ends, by its start, counting those inside it."""
    ends, waiting = {}, []
    for sign in _DOUBLE.finditer(text):
        if sign["opens"]:
            waiting.append(sign.start())
        elif waiting:
            ends[waiting.pop()] = sign.end()
    return ends


def _mentions(text: str, names: Names) -> Iterator[Span]:
    end = 0
    for sign in _MENTION.finditer(text):
        following = text[sign.end() : sign.end() + 80]
        if sign.start() >= end and (found := names.opening(following)):
            end = sign.end() + found[0]
            yield sign.start(), end, Mark("mention", str(found[1]))


def _marked(runs: list[Run], spans: list[Span]) -> list[Run]:
    """The runs, split where a span starts or ends. Spans are in order and do not overlap."""
    marked, at, current = [], 0, 0
    for run in runs:
        start, end = at, at + len(run.text)
        while at < end:
            while current < len(spans) and spans[current][1] <= at:
                current += 1
            first, last, mark = spans[current] if current < len(spans) else (end, end, None)
            is_inside = first <= at
            stop = min(end, last if is_inside else first) if run.is_words else end
            marks = (*run.marks, mark) if mark and is_inside else run.marks
            marked.append(run._replace(text=run.text[at - start : stop - start], marks=marks))
            at = stop
    return marked
