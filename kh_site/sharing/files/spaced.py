"""Names and numbers with no delimiter between them, as a PDF or a word processor is pasted."""

import re
from collections import Counter
from itertools import pairwise

from kh_site.sharing.files.grid import MAX_COLUMNS, Rows

_SIGN = r"[-+−–—‑±]"
_NUMBER = rf"{_SIGN}?\d{{1,4}}[*†‡¹²³⁴-⁹]{{0,3}}"
_VALUE = re.compile(rf"(?:D[MC] ?)?(?:{_NUMBER}$|{_SIGN} ?\d)")
_NO_VALUE = re.compile(r"(?i)(?:see .{1,30}|varies|special|none|n/a|[-–—])$")
_BULLET = re.compile(r"^(?:[•◦▪·]\s*|[-*]\s+(?!\d)|\d{1,3}[.)]\s+)")
_GAP = re.compile(r"\s*\.{4,}\s*|\s*\t\s*|\s{2,}")
_SPLITS = [
    re.compile(pattern)
    for pattern in (
        rf"(.+?) ?[:=] ((?:D[MC] ?)?{_SIGN}?\d.*|see .*|varies)",
        rf"(.+) \(((?:D[MC] ?)?{_SIGN}?\d[^()]*)\)\.?",
        rf"({_SIGN}\d+[*†‡¹²³⁴-⁹]*):? (?:[-–—] )?(?!per |for e)(\D.*)",
        rf"(.+?)(?: [-–—])? ((?:DM ?)?{_SIGN}\d.*|DC ?\d+)",
    )
]
_DASHED = re.compile(r"(.+) [-–—] (\d+)")
_COLUMNS = re.compile(rf"(.+?)((?: (?:{_NUMBER}|—))+)")


def numbered_rows(rows: Rows) -> int:
    """How many rows have a number beside something else."""
    filled = ([cell.strip("*_ \xa0") for cell in cells if cell.strip()] for _, cells in rows)
    return sum(len(cells) > 1 and any(map(_VALUE.match, cells)) for cells in filled)


def spaced_rows(text: str) -> Rows:
    """Empty unless the text is a table of one kind or the other."""
    lines = [(n, line.strip()) for n, line in enumerate(text.split("\n"), 1) if line.strip()]
    across = [(number, _cells(line)) for number, line in lines]
    if numbered_rows(across) * 2 < len(lines):
        # Among so much prose, a number at the end of a line may be a page's.
        across = [(number, _cells(line, needs_sign=True)) for number, line in lines]
    rows = max(_one_cell_a_line(lines), across, key=numbered_rows)
    found = numbered_rows(rows)
    return rows if found > 1 or found * 2 >= len(rows) else []


def _cells(line: str, *, needs_sign: bool = False) -> list[str]:
    if len(line) > 400 or (_VALUE.match(line) and not re.search(r"[^\W\d]", line)):
        return [line]
    is_footnote = line[0] in "*†‡¹²³⁴⁵" and not re.search(r"\d[*)]*$", line[1:])
    if is_footnote:
        return [line]
    line = _BULLET.sub("", line)
    if len(cells := _GAP.split(line)) > 1:
        return cells
    line = line.replace("**", "") if line.startswith("**") else line
    if dashed := _DASHED.fullmatch(line):
        return [dashed[1], f"−{dashed[2]} or +{dashed[2]}"]
    for pattern in _SPLITS:
        if split := pattern.fullmatch(line):
            values = split[2].split()
            if all(re.fullmatch(f"{_NUMBER}|—", each) for each in values):
                return [split[1], *values]
            # A sentence that mentions a number is not a row.
            is_sentence = line.endswith(".") and len(line.split()) > 8 and ":" not in line
            return [line] if is_sentence else [split[1], split[2]]
    if not needs_sign and (split := _COLUMNS.fullmatch(line)):
        return [split[1], *split[2].split()]
    return [line]


def _one_cell_a_line(lines: list[tuple[int, str]]) -> Rows:
    is_value = [bool(_VALUE.match(line) or _NO_VALUE.match(line)) for _, line in lines]
    starts = [at for at, value in enumerate(is_value) if value and not (at and is_value[at - 1])]
    if not starts:
        return []
    run = next((n for n, value in enumerate(is_value[starts[0] :]) if not value), 1)
    gaps = Counter(after - before for before, after in pairwise(starts))
    width = gaps.most_common(1)[0][0] if gaps else run + 1
    if width > MAX_COLUMNS:
        return []
    if len(gaps) == 1 and width > run + 1 and not len(lines) % width:
        return [
            (lines[at][0], [line for _, line in lines[at : at + width]])
            for at in range(0, len(lines), width)
        ]
    # Each name has its number after it, unless the table starts with a number or ends with a name
    # and has just the header's two lines above.
    is_first = not is_value[-1] and starts[0] in (0, run + 1) and run == 1
    rows: Rows = []
    for at, (number, line) in enumerate(lines):
        joins = is_value[at - 1] and not is_value[at] if is_first else is_value[at]
        is_heading = 0 < at <= run and starts[0] == run + 1 + (not is_first)
        if rows and (joins or is_heading):
            rows[-1][1].append(line)
        else:
            rows.append((number, [line]))
    return rows
