"""Works out where in its sentence a secret stood.

The open text is stored as if the secret had never been typed, so it cannot say. The secret keeps
the place itself, as offsets into the HTML of the open passage before it.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise, takewhile
from operator import eq
from typing import NamedTuple

from kh_site.prose.blocks import read_blocks
from kh_site.prose.secrets import Secret
from kh_site.prose.tree import Block, Marks, Run, has

# `clean` lets neither into a text.
_HERE, _END = "\x01", "\x02"
_GAP = re.compile(rf"[\s{_HERE}]+")
_NUMBERED = re.compile(rf"{_HERE}(\d+){_END}")


class Insertion(NamedTuple):
    """For its readers, `html` takes the place of this stretch of the open passage's HTML."""

    start: int
    end: int
    #: A space or a line break, where the open text has none to spare.
    before: str
    html: str
    after: str


class Spot(NamedTuple):
    """A stretch of one open block's text. A private passage's is empty."""

    block: int
    start: int
    end: int
    before: str = ""
    after: str = ""


def find_spots(text: str, secrets: Sequence[Secret], blocks: Sequence[Block]) -> dict[int, Spot]:
    """By the secret's number. One that has its lines to itself has none, and follows as a block.

    The text is read again with a sign for each secret, and the two are matched letter by letter.
    """
    cuts = [0, *(secret.at for secret in secrets), len(text)]
    signed, _ = read_blocks(_HERE.join(text[start:end] for start, end in pairwise(cuts)))
    signs = list(_signs(signed))
    if len(signs) != len(secrets):
        return {}
    places = [
        (n, at) for n, b in enumerate(blocks) for at, c in enumerate(b.text) if not c.isspace()
    ]
    both = (_letters("".join(block.text for block in each)) for each in (blocks, signed))
    alike = sum(1 for _ in takewhile(bool, map(eq, *both)))
    spots = {}
    for number, (secret, (count, before, after)) in enumerate(zip(secrets, signs, strict=True)):
        size = len(_letters(secret.mark))
        if count + max(size, after is not None) > alike:
            break
        # A space just inside the tags parts the secret from a word that touches them.
        lead = " " * (before == "" and secret.text[0].isspace())
        trail = " " * (after == "" and secret.text[-1].isspace())
        if size:
            spots[number] = Spot(*places[count], places[count + size - 1][1] + 1)
        elif before in (None, "<br>") and after in (None, "<br>"):
            continue
        elif after is not None and (before is None or len(before) > len(after)):
            block, at = places[count]
            spots[number] = Spot(block, at, at, after=after or trail)
        else:
            block, at = places[count - 1]
            spots[number] = Spot(block, at + 1, at + 1, before=before or lead, after=trail)
    return spots


def marks_at(block: Block, spot: Spot) -> Marks | None:
    """What words put there would be under. None if they would be in a link, code or a picture."""
    touching, at = [], 0
    for run in block.runs:
        if at <= spot.start <= at + len(run.text):
            touching.append((run, at < spot.start < at + len(run.text)))
        at += len(run.text)
    run, is_inside = touching[-1]
    marks = run.marks
    if spot.start == spot.end and not is_inside:
        marks = tuple(m for m in touching[0][0].marks if m in marks) if len(touching) > 1 else ()
    elif run.link or not run.is_words:
        return None
    return None if has(marks, "url") else marks


def with_signs(blocks: Sequence[Block], spots: Mapping[int, tuple[Spot, Marks]]) -> list[Block]:
    """With a numbered sign at both ends of each spot, for `offsets_in` to find once it is drawn."""
    signed = list(blocks)
    for number, (spot, marks) in [*spots.items()][::-1]:
        sign = Run(f"{_HERE}{number}{_END}", marks)
        for at in (spot.end, spot.start):
            signed[spot.block] = _with_run(signed[spot.block], at, sign)
    return signed


def offsets_in(signed: str, html: str) -> dict[int, list[int]]:
    """Where the signs stand in `html`. Nothing, unless they changed nothing else in it."""
    offsets: dict[int, list[int]] = {}
    taken = 0
    for sign in _NUMBERED.finditer(signed):
        offsets.setdefault(int(sign[1]), []).append(sign.start() - taken)
        taken += len(sign[0])
    return offsets if _NUMBERED.sub("", signed) == html else {}


def _with_run(block: Block, at: int, new: Run) -> Block:
    runs = block.runs
    for count, run in enumerate(runs):
        if at < len(run.text):
            head = [run._replace(text=run.text[:at])] if at else []
            tail = run._replace(text=run.text[at:])
            return block._replace(runs=[*runs[:count], *head, new, tail, *runs[count + 1 :]])
        at -= len(run.text)
    return block._replace(runs=[*runs, new])


def _signs(blocks: Sequence[Block]) -> Iterator[tuple[int, str | None, str | None]]:
    """For each: the count of letters before it, and what parts it from the words on either side."""
    count = 0
    for block in blocks:
        text, done = block.text, 0
        for gap in _GAP.finditer(text) if _HERE in text else ():
            count, done = count + gap.start() - done, gap.end()
            for sign in re.finditer(_HERE, gap[0]):
                before = _space(gap[0][: sign.start()]) if gap.start() else None
                yield count, before, _space(gap[0][sign.end() :]) if done < len(text) else None
        count += len(_letters(text[done:]))


def _space(gap: str) -> str:
    return "<br>" if "\n" in gap else " " * bool(gap.strip(_HERE))


def _letters(text: str) -> str:
    return _GAP.sub("", text)
