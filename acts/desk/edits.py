"""What a Player changed in an order after it was judged."""

import re
from dataclasses import dataclass

from rapidfuzz.distance import Levenshtein

from acts.desk.models import Act
from acts.desk.queued import QueuedOrder
from acts.desk.writes.acts import edit_to_judge


@dataclass(frozen=True)
class Piece:
    kept: str = ""
    removed: str = ""
    added: str = ""


@dataclass(frozen=True)
class Change:
    judged_text: str
    pieces: list[Piece]
    #: The version that the pieces lead to.
    version: int


def change_in(queued: QueuedOrder) -> Change | None:
    """From the version judged to today's. Once accepted, it is still shown for an earlier Act."""
    post = queued.order.post
    versions = [act.order_version for act in queued.acts]
    judged = (
        queued.judged_version if queued.is_edited else min(filter(None, versions), default=None)
    )
    if judged in (None, post.version):
        return None
    before = post.source(judged)
    return Change(before, compare(before, post.source()), post.version)


def order_as_edited(act: Act) -> Change | None:
    """From the version that an Act judged to today's, while its order waits."""
    if act.order is None or not (version := edit_to_judge(act)):
        return None
    return Change(act.order_text, compare(act.order_text, act.order.post.source(version)), version)


def compare(before: str, after: str) -> list[Piece]:
    """Word by word, with neighbouring changes joined into one."""
    old, new = (re.findall(r"\S+\s*", text) for text in (before, after))
    pieces: list[Piece] = []
    for step in Levenshtein.opcodes(before.split(), after.split()):
        removed = "".join(old[step.src_start : step.src_end])
        added = "".join(new[step.dest_start : step.dest_end])
        if step.tag == "equal":
            pieces.append(Piece(kept=added))
            continue
        last = pieces.pop() if pieces and not pieces[-1].kept else Piece()
        pieces.append(Piece(removed=last.removed + removed, added=last.added + added))
    return pieces
