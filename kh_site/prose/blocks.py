"""Builds paragraphs and other blocks from paired tokens."""

from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

from kh_site.prose.limits import NESTING_LIMIT, ProseError
from kh_site.prose.links import safe_address
from kh_site.prose.page_links import link_run
from kh_site.prose.pairing import pair
from kh_site.prose.runs import Piece, make_runs
from kh_site.prose.tables import with_tables
from kh_site.prose.tokens import Token, tokenise
from kh_site.prose.tree import TABLE_PARTS, Block, Mark, Marks, Picture, Run, has

_OOC_LINE = Mark("ooc", is_block=True, at=-1)
#: From an "OOC:" in mid-line to that line's end.
_OOC_REST = Mark("ooc", at=-1)
#: A secret is not drawn under these, though it stood there.
_NOT_HANDED_ON = ("url", "ignored", "abbr", "list", *TABLE_PARTS)
_DEEPEST_LIST = 8


class Place(NamedTuple):
    """Where a secret stood: after how many blocks, and under which marks."""

    after: int
    marks: Marks


def read_blocks(
    text: str, *, under: Marks = (), gaps: Iterable[int] = ()
) -> tuple[list[Block], list[Place]]:
    """The blocks of a text, and the place of each gap in it. The gaps change no block."""
    tokens = with_tables(text, tokenise(text))
    pair(text, tokens)
    builder = _Builder(text, under)
    ahead, places = deque(gaps), []
    for token in tokens:
        while ahead and ahead[0] <= token.start:
            ahead.popleft()
            places.append(builder.place())
        builder.take(token)
    places += [builder.place() for _ in ahead]
    builder.end_block()
    return builder.blocks, places


class _Builder:
    def __init__(self, text: str, under: Marks) -> None:
        self.text = text
        self.blocks: list[Block] = []
        # Offsets in one text must not be mistaken for those of another.
        self.open = [mark._replace(at=-2 - n) for n, mark in enumerate(under)]
        self.tag = "p"
        self.pieces: list[Piece] = [self._inline()]
        self.has_words = self.has_heading = self.is_in_item = False
        self.indent = 0
        #: The lists that indents have opened, outermost first, each with its indent.
        self.lists: list[tuple[int, Mark]] = []

    def place(self) -> Place:
        marks = tuple(mark for mark in self.open if mark.kind not in _NOT_HANDED_ON)
        return Place(len(self.blocks) + self.has_words, marks)

    def take(self, token: Token) -> None:
        kind, typed = token.kind, self.text[token.start : token.end]
        if token.mark and kind == "open":
            self._open(token.mark)
            self._add(token.surplus)
        elif token.mark:
            self._add(token.surplus)
            self._close(token.mark)
        elif kind == "newline":
            self._end_line()
        elif kind == "ooc_line":
            self._open(_OOC_LINE)
        elif kind == "ooc_rest":
            if not has(tuple(self.open), "ooc"):
                self._open(_OOC_REST)
        elif kind == "li" or (kind == "dash" and self._is_under_an_item(token)):
            self.end_block()
            self.tag, self.indent, self.is_in_item = "li", token.indent, True
        elif kind in ("blank", "h2", "h3") or (kind == "item_end" and self.is_in_item):
            self.end_block()
            self.tag = kind if kind in ("h2", "h3") else "p"
            self.is_in_item &= kind != "item_end"
        elif kind in ("hr", "pre"):
            self._add_block(token)
        elif kind == "code" and token.name.strip():
            self._add(Run(token.name.strip(), is_code=True))
        elif kind == "picture":
            self._add(_picture(token))
        elif kind == "page_link":
            self._add(link_run(token.name, token.value))
        elif kind == "address_alone":
            address = safe_address(token.value)
            self._add(Run(token.value, (Mark("url", address),) if address else ()))
        elif kind in ("escape", "shrug", "item", "item_end"):
            self._add(Run(typed.removeprefix("\\")))
        else:
            self._add(typed)

    def end_block(self) -> None:
        if self.has_words and (runs := make_runs(self.pieces)):
            # A smaller heading needs a larger one above it, for those who move by headings.
            tag = "h2" if self.tag == "h3" and not self.has_heading else self.tag
            self.has_heading |= tag == "h2"
            self.blocks.append(Block(tag, self._around() + self._list(), runs))
        self.tag, self.pieces, self.has_words = "p", [self._inline()], False

    def _add(self, piece: str | Run) -> None:
        if piece:
            self.pieces.append(piece)
            self.has_words = self.has_words or isinstance(piece, Run) or not piece.isspace()

    def _add_block(self, token: Token) -> None:
        self.end_block()
        self.lists = []
        if token.kind == "hr":
            self.blocks.append(Block("hr", self._around(), []))
        elif token.name.strip():
            folds = tuple(mark for mark in self._inline() if mark.kind in ("spoiler", "ooc"))
            lines = Run(token.name.strip("\n").rstrip(), folds, is_code=True)
            self.blocks.append(Block("pre", self._around(), [lines]))

    def _end_line(self) -> None:
        if _OOC_REST in self.open:
            self._close(_OOC_REST)
        if _OOC_LINE in self.open:
            self.end_block()
            self.open = [mark for mark in self.open if mark != _OOC_LINE]
            self.pieces = [self._inline()]
        elif self.tag == "p":
            self._add("\n")
        else:
            self.end_block()

    def _open(self, mark: Mark) -> None:
        if mark.is_block:
            self.end_block()
        self.open.append(mark)
        if len(self.open) > NESTING_LIMIT:
            raise ProseError(
                f"Quotes and other formatting go {NESTING_LIMIT} deep at most, one inside another."
            )
        self.pieces.append(self._inline())

    def _close(self, mark: Mark) -> None:
        if mark.is_block:
            self.end_block()
        if mark.kind in ("td", "th"):
            self.open = [one for one in self.open if one != _OOC_REST]
            if not (self.blocks and mark in self.blocks[-1].marks):
                self.blocks.append(Block("p", self._around(), []))
        del self.open[-1 - self.open[::-1].index(mark)]
        self.pieces.append(self._inline())

    def _is_under_an_item(self, dash: Token) -> bool:
        """Anywhere else, a dash starts a line of dialogue."""
        return bool(self.lists) and not self.has_words and dash.indent >= self.lists[0][0] + 2

    def _list(self) -> Marks:
        """The lists of an item that is in no `[list]`."""
        around = self._around()
        if self.tag != "li" or (around and around[-1].kind == "list"):
            self.lists = []
            return ()
        if self.lists and self.blocks[-1].marks[: -len(self.lists)] != around:
            self.lists = []
        while len(self.lists) > 1 and self.indent < self.lists[-2][0] + 2:
            self.lists.pop()
        if not self.lists or (
            self.indent >= self.lists[-1][0] + 2 and len(self.lists) < _DEEPEST_LIST
        ):
            self.lists.append((self.indent, Mark("list", is_block=True, at=-1 - len(self.blocks))))
        return tuple(mark for _, mark in self.lists)

    def _around(self) -> Marks:
        return _once([mark for mark in self.open if mark.is_block], ("ooc", "centre"))

    def _inline(self) -> list[Mark]:
        marks = [mark for mark in self.open if not mark.is_block and mark.kind != "ignored"]
        if has(self._around(), "ooc"):
            marks = [mark for mark in marks if mark.kind != "ooc"]
        return list(_once(marks, ("ooc", "spoiler", "url", "abbr")))


def _once(marks: list[Mark], kinds: tuple[str, ...]) -> Marks:
    """Without repeats, and with only the outermost mark of each of these kinds."""
    kept: dict[Mark | str, Mark] = {}
    for mark in marks:
        kept.setdefault(mark.kind if mark.kind in kinds else mark, mark)
    return tuple(kept.values())


def _picture(token: Token) -> Run:
    if not token.name.strip():
        raise ProseError("Describe each picture between its square brackets: ![like this](…).")
    public_id, _, size = token.value.partition(" ")
    width, _, height = size.partition("x")
    picture = Picture(public_id, (int(width), int(height)) if size else None)
    return Run(" ".join(token.name.split()), picture=picture)
