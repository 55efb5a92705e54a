"""One passage, drawn from its blocks."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from kh_site.prose.curling import curled
from kh_site.prose.drawing import draw
from kh_site.prose.insertions import Insertion
from kh_site.prose.markup import write_markup
from kh_site.prose.names import Names
from kh_site.prose.page_links import number_links
from kh_site.prose.runs import tidy
from kh_site.prose.speech import pick_out
from kh_site.prose.tree import Block, asides_of, has, nest, words_of


@dataclass(frozen=True)
class Passage:
    """Open passages join without a seam: `html` end to end, `text` and `source` by a blank line."""

    #: Markup that gives these words again, with no private tag and no trace of one.
    source: str
    html: str
    #: The HTML without its out-of-character talk, or None if it has none.
    story_html: str | None
    #: Every word as it was typed, spoilers too. To show it to a reader, use `to_text(html)`.
    text: str
    #: None for an open passage. Otherwise the Characters who read it: none means Creators only.
    audience: frozenset[int] | None
    mentions: frozenset[int] = frozenset()
    #: The public ids of the pictures shown.
    pictures: frozenset[str] = frozenset()
    #: The text of each out-of-character aside.
    ooc: tuple[str, ...] = ()
    #: What each numbered link in the HTML names, as it was typed.
    links: tuple[str, ...] = ()
    #: For foreign words, whose audience is those who know it.
    language: str = ""
    #: For a secret in a sentence: its place in the open passage's `html`, and in its story.
    insertion: Insertion | None = None
    story_insertion: Insertion | None = None


@dataclass(frozen=True)
class Drawer:
    names: Names
    curls: bool = True

    def passage(self, typed: Sequence[Block], audience: frozenset[int] | None) -> Passage:
        blocks, links = self._picked_out(typed)
        tree, shown = nest(blocks), self._curled(blocks)
        has_ooc = any(has(block.marks, "ooc") or _has_aside(block) for block in blocks)
        unquoted = [run for block in blocks if not has(block.marks, "quote") for run in block.runs]
        named = {int(m.value) for run in unquoted for m in run.marks if m.kind == "mention"}
        return Passage(
            source=write_markup(tree),
            html=draw(nest(shown)),
            story_html=draw(nest(story_of(shown))) if has_ooc else None,
            text=words_of(tree),
            audience=audience,
            mentions=frozenset(named if audience is None else named & audience),
            pictures=frozenset(r.picture.public_id for b in blocks for r in b.runs if r.picture),
            ooc=tuple(filter(None, asides_of(tree))),
            links=links,
        )

    def as_shown(self, typed: Sequence[Block]) -> list[Block]:
        """The blocks that `passage` draws."""
        return self._curled(self._picked_out(typed)[0])

    def _picked_out(self, typed: Sequence[Block]) -> tuple[list[Block], tuple[str, ...]]:
        return number_links([pick_out(block, self.names) for block in typed])

    def _curled(self, blocks: list[Block]) -> list[Block]:
        return list(map(curled, blocks)) if self.curls else blocks


def story_of(blocks: Iterable[Block]) -> Iterator[Block]:
    """Without out-of-character talk."""
    for block in blocks:
        runs = block.runs
        if _has_aside(block):
            runs = tidy(run for run in runs if not has(run.marks, "ooc"))
        is_kept = runs or block.tag == "hr" or has(block.marks, "tr")
        if is_kept and not has(block.marks, "ooc"):
            yield block._replace(runs=runs)


def _has_aside(block: Block) -> bool:
    return any(has(run.marks, "ooc") for run in block.runs)
