"""Numbers as people type them, and as we print them."""

import re
from decimal import Decimal
from fractions import Fraction

MINUS_SIGNS = str.maketrans(dict.fromkeys("−–—‐‑‒﹣－", "-"))
_FULL_WIDTH = str.maketrans("０１２３４５６７８９＋．，", "0123456789+.,")

_WHOLE = re.compile(r"([+-]?)\s*([0-9]{1,9})(?:[.,]0{1,2})?")
_AMOUNT = re.compile(r"[0-9]{1,9}(?:[.,][0-9]{1,2})?|[.,][0-9]{1,2}")
_GROUPED = re.compile(r"[1-9][0-9]{0,2}(?:[,'’ \u00a0\u202f][0-9]{3}){1,2}(?:\.[0-9]{1,2})?")
# The sign is required, so that "Ward 3" is never read as a bonus.
_SIGNED_END = re.compile(r"(?<![^ :,(])([+-] ?[0-9]{1,9}|0)\)?$")


def read_whole(text: str) -> int:
    """Read "-3", "−3", "- 3", "+2" or "2.0". Raises ValueError on anything else."""
    match = _WHOLE.fullmatch(text.translate(MINUS_SIGNS | _FULL_WIDTH).strip())
    if not match:
        raise ValueError(f"“{text.strip()}” is not a whole number.")
    return int(match[1] + match[2])


def split_signed(text: str) -> tuple[str, int | None]:
    """Part "Light rain −1" into its words and its number, if it ends in one."""
    if number := _SIGNED_END.search(text.translate(MINUS_SIGNS)):
        return text[: number.start()].strip(" :,("), int(number[1].replace(" ", ""))
    return text, None


def plain(number: int) -> str:
    return str(number).replace("-", "−")


def signed(number: int) -> str:
    return f"+{number}" if number > 0 else plain(number)


def read_amount(text: str) -> Decimal:
    """Read "16", "2.5", "2,5" or "1,200": a measure, never negative. Raises ValueError."""
    typed = text.translate(_FULL_WIDTH).strip().removeprefix("+").strip()
    if _GROUPED.fullmatch(typed):
        return Decimal(re.sub(r"[^0-9.]", "", typed))
    if _AMOUNT.fullmatch(typed):
        return Decimal(typed.replace(",", "."))
    if re.fullmatch(r"[1-9][0-9]{0,2}\.[0-9]{3}", typed):
        thousands, small = typed.replace(".", ""), amount(Decimal(typed))
        raise ValueError(f"“{typed}” could be {thousands} or {small}. Write it as one of those.")
    raise ValueError(f"“{typed}” is not a number such as 12 or 2.5, with two decimals at most.")


def amount(number: Decimal) -> str:
    """Without trailing zeros or an exponent."""
    return f"{number.normalize():f}"


def percent(chance: Fraction) -> str:
    """To the nearest whole, but only the impossible reads 0% and only the certain 100%."""
    if 0 < chance < Fraction(1, 100):
        return "<1%"
    if Fraction(99, 100) < chance < 1:
        return ">99%"
    return f"{int(chance * 100 + Fraction(1, 2))}%"


def size_in_words(size: int) -> str:
    return f"{size / 2**30:.3g} GB" if size >= 2**30 else f"{size / 2**20:,.0f} MB"
