"""Whole numbers as people type them, and as we print them."""

import re

MINUS_SIGNS = str.maketrans(dict.fromkeys("−–—‐‑‒﹣－", "-"))

_WHOLE = re.compile(r"([+-]?)\s*([0-9]{1,9})(?:[.,]0{1,2})?")


def read_whole(text: str) -> int:
    """Read "-3", "−3", "- 3", "+2" or "2.0". Raises ValueError on anything else."""
    match = _WHOLE.fullmatch(text.translate(MINUS_SIGNS).strip())
    if not match:
        raise ValueError(f"“{text.strip()}” is not a whole number.")
    return int(match[1] + match[2])


def plain(number: int) -> str:
    return str(number).replace("-", "−")


def signed(number: int) -> str:
    return f"+{number}" if number > 0 else plain(number)
