"""Writes a tree back as markup, for quoting.

What was typed would not do: a cut secret leaves spaces and empty tags behind, and a stray
"[/quote]" would end the quote early. This spelling has neither. A link is written as its words
alone, since whoever quotes it may not know what it names.
"""

import re
from collections.abc import Iterable

from kh_site.prose.blocks import read_blocks
from kh_site.prose.runs import merge
from kh_site.prose.tags import HTML_TAGS, TAGS
from kh_site.prose.tokens import clean
from kh_site.prose.tree import Block, Branch, Mark, Node, Run, are_blocks, nest

_LEADS = {"h2": "# ", "h3": "### ", "li": "• "}
#: Marks that are found in the words, and never typed.
_FOUND = ("speech", "mention", "foreign")
_SPECIAL = re.compile(
    rf"""[\\`*|]|~(?=~)|(?<=~)~|(?<![^\W_])_|_(?![^\W_])
    |(?<=\[)\[|\[(?=/?(?:{"|".join(TAGS)}|hr|li)\b)|<(?=/?(?:{HTML_TAGS})>)
    |(?<=[(\]])\(|\A\((?=http|/)|\((?=\(|OOC)
    |^[>\#•]|^[-=~](?=[-=~—– ]{{2}})|(?<=OOC):|(?<=OOC[ ]):|(?<=^OOC[ ])-""",
    re.I | re.M | re.X,
)
_UNBRACKETED = str.maketrans("[]", "()")


def write_markup(nodes: list[Node]) -> str:
    return ("\n\n" if are_blocks(nodes) else "").join(map(_one, nodes))


def quote(author: str, sources: Iterable[str]) -> str:
    """Markup that quotes open passages, given their `source`. It mentions nobody."""
    blocks, _ = read_blocks(clean("\n\n".join(sources)))
    mark = Mark("quote", _label(author), is_block=True)
    return _one(Branch(mark, nest(blocks))) + "\n\n" if blocks else ""


def picture_markup(public_id: str, alt: str, size: tuple[int, int] | None = None) -> str:
    # The size lets a page keep room for the picture, so that nothing jumps when it arrives.
    room = " ={}x{}".format(*size) if size else ""
    return f"![{_label(alt)}](/pictures/{public_id}/{room})"


def _label(text: str) -> str:
    return " ".join(text.translate(_UNBRACKETED).split())


def _one(node: Node) -> str:
    if isinstance(node, Branch):
        return _branch(node)
    return _block(node) if isinstance(node, Block) else _run(node)


def _block(block: Block) -> str:
    if block.tag == "hr":
        return "* * *"
    if block.tag == "pre":
        fence = _fence(block.runs[0].text, least=3)
        return f"{fence}\n{block.runs[0].text}\n{fence}"
    typed = merge(
        run._replace(marks=tuple(m for m in run.marks if m.kind not in _FOUND), link="")
        for run in block.runs
    )
    return _LEADS.get(block.tag, "") + write_markup(nest(typed))


def _run(run: Run) -> str:
    if run.picture:
        return picture_markup(run.picture.public_id, run.text, run.picture.size)
    if run.is_code:
        fence, room = _fence(run.text, least=1), " " * ("`" in run.text)
        return f"{fence}{room}{run.text}{room}{fence}"
    return _SPECIAL.sub(r"\\\g<0>", run.text)


def _fence(code: str, *, least: int) -> str:
    return "`" * max([least, *(len(ticks) + 1 for ticks in re.findall(r"`+", code))])


def _branch(branch: Branch) -> str:
    mark, first = branch.mark, branch.children[0]
    if mark.kind == "list":
        return _list(branch)
    if mark.kind in ("tr", "td", "th") and all(map(_fits_in_a_line, branch.children)):
        inner = ("" if mark.kind == "tr" else "\n\n").join(map(_one, branch.children))
        return f"[{mark.kind}{mark.value and '='}{mark.value}]{inner}[/{mark.kind}]"
    inner = write_markup(branch.children)
    if mark.kind == "spoiler" and not mark.is_block:
        return f"||{inner}||"
    if mark.kind == "url" and isinstance(first, Run) and first.text == mark.value == inner:
        return f"<{inner}>" if inner.lower().startswith("http") else inner
    if mark.is_block:
        title = f'="{mark.value}"' if mark.value else ""
        return f"[{mark.kind}{title}]\n{inner}\n[/{mark.kind}]"
    value = f"={mark.value}" if mark.value else ""
    return f"[{mark.kind}{value}]{inner}[/{mark.kind}]"


def _fits_in_a_line(node: Node) -> bool:
    if isinstance(node, Branch):
        return node.mark.kind in ("td", "th")
    return isinstance(node, Block) and node.tag == "p"


def _list(branch: Branch, *, is_inner: bool = False) -> str:
    counting, children = branch.mark.value, branch.children
    is_flat = all(isinstance(child, Block) and child.tag == "li" for child in children)
    inner = ("\n" if is_flat else "\n\n").join(
        _list(child, is_inner=True)
        if isinstance(child, Branch) and child.mark.kind == "list"
        else _one(child)
        for child in children
    )
    if is_flat and not (counting or is_inner):
        return inner
    return f"[list{counting and '='}{counting}]\n{inner}\n[/list]"
