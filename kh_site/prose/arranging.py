"""Lays a post out as open passages, with each secret after the one that it stood in."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from kh_site.prose.blocks import read_blocks
from kh_site.prose.drawing import draw
from kh_site.prose.insertions import Insertion, Spot, find_spots, marks_at, offsets_in, with_signs
from kh_site.prose.names import Names
from kh_site.prose.passage import Drawer, Passage, story_of
from kh_site.prose.secrets import Secret
from kh_site.prose.speech import with_voices
from kh_site.prose.tree import Block, Marks, nest


class _Placed(NamedTuple):
    secret: Secret
    audience: frozenset[int]
    #: The formatting that it stood under.
    marks: Marks
    #: Its block is counted from the start of its open passage.
    spot: Spot | None


@dataclass(frozen=True)
class Arranger:
    drawer: Drawer
    voices: Names

    def passages(
        self, text: str, secrets: Sequence[Secret], audiences: Sequence[frozenset[int]]
    ) -> list[Passage]:
        blocks, places = read_blocks(text, gaps=[secret.at for secret in secrets])
        spots = find_spots(text, secrets, blocks) if secrets else {}
        groups: list[tuple[list[Block], list[_Placed]]] = [([], [])]
        start = done = 0
        for number, (secret, place) in enumerate(zip(secrets, places, strict=True)):
            spot = spots.get(number)
            end = max(done, spot.block + 1 if spot else place.after)
            while done < end < len(blocks) and set(blocks[end - 1].marks) & set(blocks[end].marks):
                end += 1
            if end > done:
                groups.append((blocks[done:end], []))
                start, done = done, end
            spot = spot._replace(block=spot.block - start) if spot and spot.block >= start else None
            groups[-1][1].append(_Placed(secret, audiences[number], place.marks, spot))
        groups.append((blocks[done:], []))
        return [passage for group in groups for passage in self._group(*group)]

    def _group(self, blocks: list[Block], placed: Sequence[_Placed]) -> Iterator[Passage]:
        insertions: Mapping[int, Sequence[Insertion | None]] = {}
        if blocks := self._voiced(blocks):
            yield (opened := self.drawer.passage(blocks, None))
            if any(one.spot for one in placed):
                insertions = self._insertions(opened, self.drawer.as_shown(blocks), placed)
        for number, one in enumerate(placed):
            if inner := self._voiced(read_blocks(one.secret.text, under=one.marks)[0]):
                whole, story = insertions.get(number, (None, None))
                yield replace(
                    self.drawer.passage(inner, one.audience),
                    language=one.secret.language or "",
                    insertion=whole,
                    story_insertion=story,
                )

    def _insertions(
        self, opened: Passage, shown: list[Block], placed: Sequence[_Placed]
    ) -> dict[int, list[Insertion | None]]:
        """For each secret that can stand in a sentence: in the whole text, and in the story."""
        spots, paragraphs = {}, {}
        for number, (secret, _, marks, spot) in enumerate(placed):
            if spot is None or (around := marks_at(shown[spot.block], spot)) is None:
                continue
            given = {mark.kind for mark in around}
            under = tuple(mark for mark in marks if not mark.is_block and mark.kind not in given)
            inner, _ = read_blocks(secret.text, under=under)
            if all(block.tag == "p" and not block.marks for block in inner):
                spots[number], paragraphs[number] = (spot, around), self.drawer.as_shown(inner)
        found: dict[int, list[Insertion | None]] = {number: [] for number in spots}
        signed = with_signs(shown, spots)
        story = opened.html if opened.story_html is None else opened.story_html
        for html, kept in ((opened.html, list), (story, story_of)):
            offsets = offsets_in(draw(nest(kept(signed))), html)
            for number, (spot, _) in spots.items():
                words = "<br><br>".join(draw(nest(one.runs)) for one in kept(paragraphs[number]))
                match offsets.get(number):
                    case [start, end] if words:
                        found[number].append(Insertion(start, end, spot.before, words, spot.after))
                    case _:
                        found[number].append(None)
        return found

    def _voiced(self, blocks: list[Block]) -> list[Block]:
        return with_voices(blocks, self.voices) if self.voices.ids else blocks
