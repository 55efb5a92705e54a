"""Turns the lines of a Markdown table into the tokens that `[table]` would have given."""

import re
from collections.abc import Iterator

from kh_site.prose.tokens import Token
from kh_site.prose.tree import Mark

Line = list[Token]

_DASHES = re.compile(r"[ \t]*+(?P<left>:)?-++(?P<right>:)?[ \t]*+")
_NOT_IN_A_ROW = {"blank", "hr", "h2", "h3", "li", "pre", "ooc_line"}


def with_tables(text: str, tokens: list[Token]) -> list[Token]:
    """Only a bar among plain words parts cells, so code, links and spoilers keep theirs."""
    if "|" not in text:
        return tokens
    lines: list[Line] = [[]]
    for token in tokens:
        lines[-1].append(token)
        if token.kind == "newline":
            lines.append([])
    found: list[Token] = []
    at = 0
    while at < len(lines):
        end = at + 1
        if _is_row(text, lines[at]) and end < len(lines) and (sides := _sides(text, lines[end])):
            end += 1
            while end < len(lines) and _is_row(text, lines[end]) and not _quotes(lines[end][0]):
                end += 1
            found += _table(text, [lines[at], *lines[at + 2 : end]], sides)
            found += [token for token in lines[at + 1] if _quotes(token)]
        else:
            found += lines[at]
        at = end
    return found


def _quotes(token: Token) -> bool:
    """Whether it begins or ends a `>` quotation, as it does only at a line's edge."""
    return token.name == ">" and token.start == token.end


def _is_row(text: str, line: Line) -> bool:
    has_bar = any(one.kind == "text" and "|" in text[one.start : one.end] for one in line)
    return has_bar and not any(one.kind in _NOT_IN_A_ROW for one in line)


def _sides(text: str, line: Line) -> list[str]:
    """How each column is aligned, if this is the line of dashes under a table's headings."""
    if not _is_row(text, line) or _quotes(line[0]):
        return []
    sides = []
    for column in text[line[0].start : line[-1].end].strip().strip("|").split("|"):
        if not (dashes := _DASHES.fullmatch(column)):
            return []
        sides.append("" if not dashes["right"] else "center" if dashes["left"] else "right")
    return sides


def _table(text: str, rows: list[Line], sides: list[str]) -> Iterator[Token]:
    start, end = rows[0][0].start, rows[-1][-1].end
    quoting = [token for row in rows for token in row if _quotes(token)]
    inner: list[Token] = []
    for row in rows:
        words = [one for one in row if one.kind != "newline" and not _quotes(one)]
        cells: list[Token] = []
        for column, (at, cell) in enumerate(_cells(text, words)):
            side = sides[column] if column < len(sides) else ""
            cells += _around(Mark("th" if row is rows[0] else "td", side, True, at), cell)
        inner += _around(Mark("tr", "", True, row[0].start), cells)
    yield from (token for token in quoting if token.start < end)
    yield from _around(Mark("table", "", True, start), inner)
    yield from (token for token in quoting if token.start == end)


def _cells(text: str, words: Line) -> list[tuple[int, Line]]:
    """Where each starts, and its tokens."""
    cells: list[tuple[int, Line]] = [(words[0].start, [])]
    for token in words:
        if token.kind != "text":
            cells[-1][1].append(token)
            continue
        at = token.start
        for count, part in enumerate(text[token.start : token.end].split("|")):
            if count:
                cells.append((at, []))
            cells[-1][1].append(Token("text", at, at + len(part)))
            at += len(part) + 1
    # The bars at a row's two ends are its frame.
    for edge in (-1, 0):
        if len(cells) > 1 and not any(text[one.start : one.end].strip() for one in cells[edge][1]):
            del cells[edge]
    return cells


def _around(mark: Mark, inner: Line) -> Line:
    end = inner[-1].end if inner else mark.at
    return [Token("open", mark.at, mark.at, mark=mark), *inner, Token("close", end, end, mark=mark)]
