"""Footnotes, and the marks in a table's cells that point to them."""

import re
import unicodedata

_SYMBOL = r"\*{1,4}|[†‡§]{1,2}|[¹²³⁴-⁹][⁰¹²³⁴-⁹]?|\[\^\w{1,10}\]|\[\d{1,2}\]|\^\d\^?"
# After a unit, ² and ³ are a square and a cube.
_MARK = re.compile(rf"(?!(?<=\bm)[²³]|(?<=\b(?:ft|yd|in|km|cm))[²³])({_SYMBOL})(?:,(?=[¹²³⁴-⁹]))?")
_NOTE = re.compile(rf"(?:({_SYMBOL})|\(?([1-9])[.)]?(?= ?[A-Z“\"]))[:.]? *(\S.*)", re.DOTALL)


def marks_in(text: str) -> list[str]:
    return [_name(mark) for mark in _MARK.findall(text)]


def without_marks(text: str) -> str:
    return _MARK.sub("", text).strip()


def footnotes_in(text: str) -> dict[str, str]:
    """By mark. Empty unless the text starts as a footnote does. One cell may have several."""
    found: dict[str, str] = {}
    for line in text.split("\n"):
        if note := _NOTE.fullmatch(line.strip()):
            found[mark := _name(note[1] or note[2])] = note[3]
        elif found:
            found[mark] += f" {line}"
        else:
            break
    return found


def run_in_mark(text: str, notes: dict[str, str]) -> str:
    """The mark that a cell ends with, if copying has lowered it onto the line: "Fog1", "−21"."""
    last = re.search(r"(?:[^\W\d]{2}|[:.)]|\d)([1-9])$| \(([1-9])\)$", text[-6:])
    mark = last and (last[1] or last[2])
    return mark if mark and mark in notes else ""


def _name(mark: str) -> str:
    return unicodedata.normalize("NFKC", mark).strip("[]^")
