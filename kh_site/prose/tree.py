"""The parsed form of a text: blocks of runs, each under some marks."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple


class Mark(NamedTuple):
    """Formatting, such as bold, a link or a quote."""

    kind: str
    #: A link's address, a colour, a title, a speaker, or the id of a Character who is mentioned.
    value: str = ""
    is_block: bool = False
    #: Tells two neighbours of one kind apart.
    at: int = 0
    #: The colour of the NPC whose line this is.
    voice: int | None = None


Marks = tuple[Mark, ...]
TABLE_PARTS = ("table", "tr", "td", "th")
#: The blocks whose value is words to be read.
TITLED = ("quote", "spoiler", "npc", "ooc")


class Picture(NamedTuple):
    public_id: str
    size: tuple[int, int] | None


class Run(NamedTuple):
    """Words with the same formatting, or a picture and its description."""

    text: str
    marks: Marks = ()
    is_code: bool = False
    picture: Picture | None = None
    #: What these words name, if they were typed in double square brackets.
    link: str = ""

    @property
    def is_words(self) -> bool:
        return not (self.is_code or self.picture)


class Block(NamedTuple):
    #: p, h2, h3, li, pre or hr. Only a rule and an empty cell have no runs.
    tag: str
    marks: Marks
    runs: list[Run]

    @property
    def text(self) -> str:
        return "".join(run.text for run in self.runs)


class Branch(NamedTuple):
    mark: Mark
    children: list["Branch | Block | Run"]


Node = Branch | Block | Run


def nest(leaves: Iterable[Block | Run]) -> list[Node]:
    """Gather neighbours under the marks that they share, so that crossed tags come out nested."""
    top: list[Node] = []
    path: list[Branch] = []
    for leaf in leaves:
        kept = next((n for n, b in enumerate(path) if b.mark not in leaf.marks), len(path))
        del path[kept:]
        standing = {branch.mark for branch in path}
        for mark in leaf.marks:
            if mark not in standing:
                branch = Branch(mark, [])
                (path[-1].children if path else top).append(branch)
                path.append(branch)
        (path[-1].children if path else top).append(leaf)
    return top


def has(marks: Marks, kind: str) -> bool:
    return any(mark.kind == kind for mark in marks)


def words_of(nodes: list[Node]) -> str:
    """Plain text, spoilers and all, with a blank line between blocks."""
    parts = [_words(node) for node in nodes]
    return "\n\n".join(filter(None, parts)) if are_blocks(nodes) else "".join(parts)


def are_blocks(nodes: list[Node]) -> bool:
    return any(isinstance(n, Block) or (isinstance(n, Branch) and n.mark.is_block) for n in nodes)


def asides_of(nodes: list[Node]) -> Iterator[str]:
    """The text of each out-of-character aside."""
    for node in nodes:
        if isinstance(node, Block):
            yield from asides_of(nest(node.runs))
        elif isinstance(node, Branch) and node.mark.kind == "ooc":
            yield _words(node)
        elif isinstance(node, Branch) and node.mark.kind != "quote":
            yield from asides_of(node.children)


def _words(node: Node) -> str:
    if isinstance(node, Run):
        return f" {node.text} " if node.picture else node.text
    if isinstance(node, Block):
        return "".join(map(_words, node.runs)).strip()
    title = node.mark.value if node.mark.kind in TITLED else ""
    return "\n\n".join(filter(None, [title, words_of(node.children)]))
