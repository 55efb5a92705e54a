"""Names and numbers with no delimiter between them, as a PDF or a word processor is pasted."""

import re
from collections import Counter
from itertools import pairwise

from kh_site.sharing.files.grid import Rows

WIDEST = 12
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
_SEVERAL = re.compile(rf"(.+?) ({_NUMBER} (?:or|to) {_NUMBER})")
_HALVES = re.compile(rf"(\S.*?[^\d\s]) ({_NUMBER}|—) ([A-Z].*?) ({_NUMBER}|—)")
_HEADS_NUMBERS = re.compile(r"(?i)\b(?:D[CM]|TN|modifiers?)\W?$")
_COLUMNS = re.compile(rf"(.+?)((?: (?:{_NUMBER}|—))+)")


def numbered_rows(rows: Rows) -> int:
    """How many rows have a number beside something else."""
    filled = ([cell.strip("*_ \xa0") for cell in cells if cell.strip()] for _, cells in rows)
    return sum(len(cells) > 1 and any(map(_VALUE.match, cells)) for cells in filled)


def spaced_rows(text: str) -> Rows:
    """Empty unless the text is a table of one kind or the other."""
    if _is_delimited(text):
        return []
    lines = [(n, line.strip()) for n, line in enumerate(text.split("\n"), 1) if line.strip()]
    across = [(number, _cells(line)) for number, line in lines]
    if numbered_rows(across) * 2 < len(lines):
        # Among so much prose, a number at the end of a line may be a page's.
        across = [(number, _cells(line, needs_sign=True)) for number, line in lines]
    halves = [(number, _HALVES.fullmatch(line[:400])) for number, line in lines]
    if sum(bool(match) for _, match in halves) * 2 >= max(numbered_rows(across), 3):
        across = [
            (number, list(match.groups()) if match else cells)
            for (number, match), (_, cells) in zip(halves, across, strict=True)
        ]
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
    if several := _SEVERAL.fullmatch(line):
        return list(several.groups())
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
    if width := _regular_width(is_value):
        return [
            (lines[at][0], [line for _, line in lines[at : at + width]])
            for at in range(0, len(lines), width)
        ]
    gaps = Counter(after - before for before, after in pairwise(starts))
    if gaps and gaps[run + 1] * 2 < gaps.total():
        return []
    # Each name has its number after it, unless the table starts with a number or with its heading.
    heads = [bool(_HEADS_NUMBERS.search(line)) for _, line in lines[:2]]
    is_first = not is_value[-1] and run == 1 and (starts[0] in (0, 2) or heads == [True, False])
    rows: Rows = []
    for at, (number, line) in enumerate(lines):
        joins = is_value[at - 1] and not is_value[at] if is_first else is_value[at]
        is_heading = 0 < at <= run and (is_first or starts[0] == run + 2) and starts[0] > run
        if rows and (joins or is_heading):
            rows[-1][1].append(line)
        else:
            rows.append((number, [line]))
    return rows


def _regular_width(is_value: list[bool]) -> int:
    """How many lines make a row, if that puts numbers under numbers and words under words."""
    for width in range(2, WIDEST + 1):
        columns = [is_value[at + width :: width] for at in range(width)]
        if len(is_value) % width or len(columns[0]) < 2:
            continue
        shares = [sum(column) / len(column) for column in columns]
        if min(shares) < 0.2 and max(shares) > 0.8 and all(abs(s - 0.5) > 0.3 for s in shares):
            return width
    return 0


def _is_delimited(text: str) -> bool:
    """Whether a delimiter parts most lines, though cells such as "Law Level –5" are no numbers."""
    lines = [line.strip() for line in text[:100_000].splitlines() if line.strip()]
    rows = (re.split(r"[;\t|]|,(?!\d{3})", line) for line in lines)
    parted = [cells for cells in rows if any(cells[1:]) and re.search(r"[^\W\d]{2}", cells[0])]
    if 2 * len(parted) <= len(lines):
        return False
    has_heading = not re.search(r"\d", "".join(parted[0]))
    return has_heading or "\t" in text or not re.search("[,;] ", text)
