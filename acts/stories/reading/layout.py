"""Lays a body out as paragraphs and other blocks, with its secrets apart from its open text."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from acts.stories.reading.body import BLOCK_TAGS, Body, Secrecy, Stretch, Swap, doubtful
from acts.stories.reading.records import PICTURE_MARK, Audience, Picture
from kh_site.prose.runs import tidy
from kh_site.prose.tree import Block, Mark, Marks, Run

#: Below the parser's limit, to leave room for the marks that it adds.
_DEEPEST = 14
_TITLED = ("quote", "spoiler", "npc")
_TITLE_LENGTH = 200
_UNBRACKETED = str.maketrans("[]", "()")
_LINE = re.compile(r"\n|[^\n]+")
_LIST = Mark("list", is_block=True)
_NESTED = doubtful("It is a secret inside another, so its readers are not certain.")


class Section(NamedTuple):
    """Blocks with one audience, and the pictures in them. `secrecy` is None for open text."""

    secrecy: Secrecy | None
    blocks: list[Block]
    pictures: list[Picture]


class _Piece(NamedTuple):
    text: str
    marks: Marks
    secrecy: Secrecy | None
    picture: Picture | None = None


def lay_out(body: Body) -> list[Section]:
    """As in a typed post, the open text closes over each secret, which follows its paragraph."""
    shown = _Blocks()
    secrets: list[tuple[int, Secrecy, _Blocks]] = []
    last: Secrecy | None = None
    for piece in _pieces(body):
        if piece.secrecy is None:
            shown.add(piece)
        else:
            if piece.secrecy != last:
                secrets.append((shown.count, piece.secrecy, _Blocks()))
            secrets[-1][2].add(piece)
        last = piece.secrecy
    blocks, pictures, done = shown.finish(), iter(shown.pictures), 0
    sections = []

    def show(these: list[Block]) -> None:
        sections.append(Section(None, these, [next(pictures) for _ in range(pictures_in(these))]))

    for place, secrecy, hidden in secrets:
        end = max(done, place)
        while done < end < len(blocks) and set(blocks[end - 1].marks) & set(blocks[end].marks):
            end += 1
        if secret_blocks := hidden.finish():
            show(blocks[done:end])
            sections.append(Section(secrecy, secret_blocks, hidden.pictures))
            done = end
    show(blocks[done:])
    return [section for section in sections if section.blocks]


def pictures_in(blocks: list[Block]) -> int:
    return sum(run.text.count(PICTURE_MARK) for block in blocks for run in block.runs)


def _pieces(body: Body) -> Iterator[_Piece]:
    """The text, cut wherever a stretch starts or ends."""
    text = body.text
    starting: dict[int, list[tuple[int, Stretch]]] = defaultdict(list)
    ending: dict[int, list[tuple[int, Stretch]]] = defaultdict(list)
    for number, stretch in sorted(enumerate(body.stretches), key=lambda s: (-s[1].end, -s[0])):
        starting[stretch.start].append((number, stretch))
        ending[stretch.end].append((number, stretch))
    around_pictures = (at + side for at in body.pictures for side in (0, 1))
    cuts = sorted({0, len(text), *starting, *ending, *around_pictures})
    marks: dict[int, Mark] = {}
    secrecies: Counter[Secrecy] = Counter()
    swapped = 0
    for at, until in pairwise(cuts):
        for number, (_, _, effect) in ending[at]:
            marks.pop(number, None)
            swapped -= isinstance(effect, Swap)
            if isinstance(effect, Secrecy):
                secrecies[effect] -= 1
                if not secrecies[effect]:
                    del secrecies[effect]
        words = ""
        for number, (_, _, effect) in starting[at]:
            if isinstance(effect, Secrecy):
                secrecies[effect] += 1
            elif isinstance(effect, Swap):
                words += "" if swapped else effect.words
                swapped += 1
            else:
                words += _open(effect, number, marks)
        words += "" if swapped else text[at:until]
        if words:
            yield _Piece(words, tuple(marks.values()), _strictest(secrecies), body.pictures.get(at))


def _open(effect: Mark, number: int, marks: dict[int, Mark]) -> str:
    """Put the mark among those that are open. Returns its title, if that must be plain words."""
    title = effect.value if effect.kind in _TITLED else ""
    if len(marks) >= _DEEPEST or len(title) > _TITLE_LENGTH:
        if effect.kind == "spoiler" and not any(m.kind == "spoiler" for m in marks.values()):
            marks[number] = Mark("spoiler", is_block=True, at=number)
        return f"\n{title}:\n" if title else ""
    if title:
        effect = effect._replace(value=title.translate(_UNBRACKETED).strip("\"'“”‘’ "))
    marks[number] = effect._replace(at=number) if effect.is_block else effect
    return ""


def _strictest(secrecies: Counter[Secrecy]) -> Secrecy | None:
    if len(secrecies) < 2:
        return next(iter(secrecies), None)
    inner = next(reversed(secrecies))
    outer = next(iter(secrecies))
    return next((each for each in (outer, inner) if each.audience == Audience.CREATORS), _NESTED)


class _Blocks:
    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.pictures: list[Picture] = []
        self._frames: Marks = ()
        self._runs: list[Run] = []
        self._line_ends = 0

    @property
    def count(self) -> int:
        return len(self.blocks) + bool(self._runs)

    def add(self, piece: _Piece) -> None:
        marks = piece.marks
        if piece.picture and PICTURE_MARK in piece.text:
            self.pictures.append(piece.picture)
            marks = tuple(m for m in marks if m.kind not in ("code", "pre", "hr", "url"))
        frames = tuple(m for m in marks if m.is_block)
        is_sketch = any(m.kind == "pre" for m in frames)
        # The innermost colour is the one that showed.
        inline = tuple({m.kind: m for m in marks if not m.is_block}.values())
        for line in _LINE.findall(piece.text):
            if line.isspace() and not is_sketch:
                self._line_ends += line == "\n"
                if self._runs:
                    self._runs.append(Run(line, inline))
                continue
            if frames != self._frames or self._line_ends > 1:
                self._end_block()
            self._frames, self._line_ends = frames, 0
            self._runs.append(Run(line, inline))

    def finish(self) -> list[Block]:
        self._end_block()
        return self.blocks

    def _end_block(self) -> None:
        runs, self._runs = self._runs, []
        tags = [m.kind for m in self._frames if m.kind in BLOCK_TAGS]
        tag = "pre" if "pre" in tags else tags[-1] if tags else "p"
        frames = tuple(m for m in self._frames if m.kind not in BLOCK_TAGS)
        words = "".join(run.text for run in runs)
        if not words.strip():
            return
        if tag == "pre":
            if any(m.kind == "spoiler" for run in runs for m in run.marks):
                frames += (Mark("spoiler", is_block=True),)
            runs = [Run(words.strip("\n").rstrip(), is_code=True)]
        elif tag == "hr":
            runs = []
        else:
            runs = [each for run in tidy(runs) for each in _with_code(run)]
            if tag != "p" and "\n" in words.strip():
                # The parser ends an item or a heading with its line.
                runs, tag = [Run("• ")] * (tag == "li") + runs, "p"
        self.blocks.append(Block(tag, frames + (_LIST,) * (tag == "li"), runs))


def _with_code(run: Run) -> Iterator[Run]:
    others = tuple(m for m in run.marks if m.kind != "code")
    if others == run.marks:
        yield run
    else:
        for line in _LINE.findall(run.text):
            yield Run(line, others, is_code=not line.isspace())
