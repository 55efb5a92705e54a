"""The tables of an HTML or Markdown page, each with its title and the footnotes under it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache

from markdown_it import MarkdownIt

from kh_site.prose.elements import Element, read_html
from kh_site.sharing.files import grid as limits
from kh_site.sharing.files.grid import Grid, Refused

MAX_CELLS = 100_000
TOO_FULL = f"The page has over {MAX_CELLS:,} cells, which is the limit. Save the table as CSV."

_BARS = str.maketrans("│┃║", "|||")
_RULE = re.compile(r"(?=.*[-=─━═])[-=:+|\s\u2500-\u257f]+")
_HEADING = re.compile(r"#{1,6} +(.+)|(\*\*[^*]+\*\*:?|__[^_]+__:?|[*_]*Table\b.{0,80})")
_FOOTNOTE = re.compile(r"[*†‡§¹²³⁴-⁹]|\[\^?\w{1,10}\]|\^\w|\(?\d\)? ?[A-Z]")
_CELL = re.compile(r'\s?"([^"|]{0,200}\|[^"|]{0,200})"\s?\||((?:\\\||[^|])*)\|')
_MARKUP = re.compile(r"[*_`<&\[\\]")
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_BLOCKS = {"p", "div", "li", "br", "figcaption"}
_TITLES = {"caption", "h1", "h2", "h3", "h4", "h5", "h6"}
_UNREAD = {"script", "style", "title", "template", "del", "s", "strike"}


def has_html_table(text: str) -> bool:
    return bool(re.search(r"<table[\s>]|</t[dh]>", text, re.IGNORECASE))


def has_markdown_table(text: str) -> bool:
    lines = text.translate(_BARS).split("\n")
    rules = [line for line in lines if _RULE.fullmatch(line)]
    barred = [line for line in lines if "|" in line]
    is_boxed = len(barred) > 1 and all(line.lstrip()[0] == "|" for line in barred)
    return is_boxed or any("|" in line for line in rules)


def markdown_grids(text: str) -> list[Grid]:
    """Rows keep the numbers of their lines."""
    grids: list[Grid] = []
    title, is_open, cells_read = "", False, 0
    lines = [line.strip().lstrip("> ") for line in text.translate(_BARS).split("\n")]
    for number, (line, below) in enumerate(zip(lines, [*lines[1:], ""], strict=True), 1):
        if _RULE.fullmatch(line):
            continue
        is_ruled = bool(_RULE.fullmatch(below))
        if "|" in line and (is_open or is_ruled or line[0] == "|"):
            if not grids or title or (is_ruled and not is_open):
                grids.append(Grid([], title=title))
            # Markup costs time too, so some of it counts as a cell.
            cells_read += line.count("|") + len(_MARKUP.findall(line)) // 4
            if cells_read > MAX_CELLS:
                raise Refused(TOO_FULL)
            inner = re.sub(r"^\||(?<!\\)\|$", "", line)
            cells = [a or b for a, b in _CELL.findall(f"{inner}|")]
            grids[-1].rows.append((number, [_inline(cell.strip()) for cell in cells]))
            title, is_open = "", True
            continue
        is_open = False
        if heading := _HEADING.fullmatch(line[:200]):
            title = _inline(heading[1] or heading[2])
        elif grids and not title and number - grids[-1].rows[-1][0] <= 3:
            words = _inline(line)
            if _FOOTNOTE.match(words):
                grids[-1].rows.append((number, [words]))
    return grids


@cache
def _markdown() -> MarkdownIt:
    return MarkdownIt("commonmark")


def _inline(cell: str) -> str:
    if bold := re.fullmatch(r"\*\*([^*_`<&\[\\]+)\*\*", cell):
        return bold[1]
    if len(cell) > 2_500 or not 0 < len(_MARKUP.findall(cell)) < 100:
        return cell
    cell = re.sub(r"\[\[(?:[^\[\]|]*\|)?([^\[\]|]*)\]\]", r"\1", cell.replace("\\|", "|"))
    words = [text for _, text in _events(read_html(_markdown().renderInline(cell)))]
    return _joined(words)


@dataclass
class _Table:
    title: str
    #: Each cell is its words, and how many rows and columns it spans.
    rows: list[list[tuple[list[str], int, int]]] = field(default_factory=list)
    below: list[str] = field(default_factory=list)


def html_grids(text: str) -> list[Grid]:
    if text.count("<") > 5 * MAX_CELLS:
        raise Refused(TOO_FULL)
    tables: list[_Table] = []
    inside: list[_Table] = []
    title: list[str] = []
    words: list[str] = []
    for element, event in _events(
        read_html(text if "<table" in text.lower() else f"<table>{text}")
    ):
        if element is None:
            words.append(event)
        elif element.tag == "table":
            inside.append(_Table(_joined(title)))
            tables.append(inside[-1])
            title, words = [], []
        elif element.tag == "/table" and inside:
            words = inside.pop().below
        elif element.tag in _TITLES and (element.tag == "caption" or not inside):
            words = title = []
        elif element.tag == "/caption" and inside:
            inside[-1].title, title = _joined(title), []
        elif element.tag[1:] in _TITLES and not inside:
            words = []
        elif inside and element.tag in ("tr", "td", "th"):
            rows, words = inside[-1].rows, []
            if element.tag == "tr" or not rows:
                rows.append([])
            if element.tag != "tr":
                rows[-1].append((words, _span(element, "rowspan"), _span(element, "colspan")))
    tables = [table for table in tables if table.rows]
    if len(tables) > limits.MAX_TABLES:
        raise Refused(limits.TOO_MANY)
    budget = iter(range(MAX_CELLS))
    return [
        _grid(table, f"Table {number}, row" if len(tables) > 1 else "Row", budget)
        for number, table in enumerate(tables, 1)
    ]


def _grid(table: _Table, place: str, budget: Iterator[int]) -> Grid:
    rows = []
    #: For each column, a cell from above and the last row that it reaches.
    reaching: dict[int, tuple[str, int]] = {}
    for number, given in enumerate(table.rows, 1):
        cells: list[str] = []
        for words, down, across in [*given, ([], 1, 0)]:
            while reaching.get(len(cells), ("", 0))[1] >= number:
                cells.append(reaching[len(cells)][0])
            for text in [_joined(words), *[""] * across][:across]:
                reaching[len(cells)] = (text, number + down - 1)
                cells.append(text)
            if len(cells) > limits.MAX_COLUMNS:
                raise Refused(limits.TOO_WIDE)
        if any(next(budget, None) is None for _ in cells):
            raise Refused(TOO_FULL)
        rows.append((number, cells))
    for line in _joined(table.below).split("\n")[:20]:
        if not _FOOTNOTE.match(line):
            break
        rows.append((len(rows) + 1, [line]))
    return Grid(rows, title=table.title, place=place)


def _events(root: Element) -> Iterator[tuple[Element | None, str]]:
    """Each start, end ("/td") and text in order. A page may nest deeper than Python recurses."""
    waiting: list[Element | str] = [root]
    while waiting:
        node = waiting.pop()
        if isinstance(node, str):
            yield None, re.sub(r"[ \t\n]+", " ", node)
        elif node.tag == "sup":
            yield None, _raised(node)
        elif node.tag not in _UNREAD:
            yield node, ""
            if node.tag.removeprefix("/") in _BLOCKS:
                yield None, "\n"
            if not node.tag.startswith("/"):
                waiting += [Element(f"/{node.tag}"), *reversed(node.children)]


def _raised(sup: Element) -> str:
    """A footnote's mark, which must not run into the number before it."""
    inner = [each for child in sup.children for each in getattr(child, "children", [child])]
    text = "".join(each for each in inner if isinstance(each, str)).strip()
    if text.isalpha() and text not in ("st", "nd", "rd", "th"):
        return f"[^{text}]"
    return text if text.startswith("[") else text.translate(_RAISED)


def _span(cell: Element, name: str) -> int:
    given = cell.attributes.get(name, "").strip()
    return max(int(given), 1) if re.fullmatch(r"[0-9]{1,3}", given) else 1


def _joined(words: list[str]) -> str:
    lines = (line.strip(" ") for line in "".join(words).split("\n"))
    return "\n".join(line for line in lines if line.strip())
