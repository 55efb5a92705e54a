"""Tells the asterisks that mean emphasis from those of `3*2` and `sh*t`, as Markdown cannot."""

import re
from collections import Counter

# `clean` lets neither into a text. Markdown takes both for letters.
_AS_TYPED, _LETTER = "\x03", "\x04"
_RUN = re.compile(r"\*+")
_OPERAND = re.compile(r"""(?:\d['"’”%]? ?|\))\Z""")
_CLOSED_IN_ITS_WORD = re.compile(r"[^\W\d_]{1,40}+\*\*(?!\*)")
_MORE_IN_ITS_WORD = re.compile(r"\w{1,40}+\*")


def prepared(text: str) -> str:
    """For Markdown to read. Pass what it gives through `restored`."""
    #: How many runs of each length are open, and where the last of each ended.
    opened: Counter[int] = Counter()
    opened_at: dict[int, int] = {}

    def settled(run: re.Match[str]) -> str:
        size, (start, end) = len(run[0]), run.span()
        before, after = text[start - 1 : start] or " ", text[end : end + 1] or " "
        is_sum = bool(_OPERAND.search(text, max(0, start - 3), start)) and after in "0123456789("
        is_inside = before.isalnum() and after.isalnum()
        closes = opened[size] > 0 and (not before.isspace() or (size == 2 and after.isalnum()))
        if closes and is_inside:
            since = text[max(opened_at[size], start - 41) : start]
            closes = (size > 1 or since.isalpha()) and not _MORE_IN_ITS_WORD.match(text, end)
        if closes and not (is_sum and size == 1):
            opened[size] -= 1
            # Markdown would not end `**Place:**the quay` between the colon and a letter.
            return _LETTER * after.isalnum() + run[0]
        if (is_sum and not (size > 1 and before.isspace())) or (
            is_inside and not (size == 2 and _CLOSED_IN_ITS_WORD.match(text, end))
        ):
            return _AS_TYPED * size
        if not after.isspace() and (is_inside or not before.isalnum()):
            opened[size] += 1
            opened_at[size] = end
        return run[0]

    return _RUN.sub(settled, text)


def restored(text: str) -> str:
    return text.replace(_AS_TYPED, "*").replace(_LETTER, "")
