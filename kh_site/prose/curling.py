"""Shows straight quotation marks and apostrophes curled. A paragraph keeps its length."""

import re

from kh_site.prose.tree import Block, Run, has

_STRAIGHT = re.compile("['\"]")
_ELISION = re.compile(r"(?:\d0s|tis|twas|twere|twill|em|til|cause|bout|round|n)\b", re.I)
_OPENS_AFTER = "([{<‘“«„/="


def curled(block: Block) -> Block:
    if not _STRAIGHT.search(block.text):
        return block
    text = "".join("x" * len(run.text) if _is_literal(run) else run.text for run in block.runs)
    letters, depth = list(text), 0
    for found in _STRAIGHT.finditer(text):
        at = found.start()
        before, after = letters[at - 1] if at else " ", text[at + 1 : at + 2] or " "
        is_start = before.isspace() or before in _OPENS_AFTER
        is_dash = before in "—–-:"
        if found[0] == "'":
            if not (before.isdigit() and after.isdigit()):  # 6'2"
                opens = (is_start or is_dash) and not after.isspace()
                letters[at] = "‘" if opens and not _ELISION.match(text, at + 1) else "’"
        elif depth or not before.isdigit():  # a 12" knife
            opens = (is_start and not (depth and after.isspace())) or (
                is_dash and after.isalnum() and not depth
            )
            letters[at], depth = ("“", depth + 1) if opens else ("”", max(0, depth - 1))
    runs, at = [], 0
    for run in block.runs:
        words = "".join(letters[at : at + len(run.text)])
        runs.append(run if _is_literal(run) else run._replace(text=words))
        at += len(run.text)
    return block._replace(runs=runs)


def _is_literal(run: Run) -> bool:
    return not run.is_words or (has(run.marks, "url") and " " not in run.text and "/" in run.text)
