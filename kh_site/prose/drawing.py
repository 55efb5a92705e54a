"""Writes a tree as HTML."""

import re
import unicodedata
from html import escape
from typing import TypeGuard

import nh3

from kh_site.prose.tree import Block, Branch, Mark, Node, Run, has, nest

_ELEMENTS = {"b": "strong", "i": "em", **{kind: kind for kind in ("u", "s", "sub", "sup", "small")}}
# In the HTML and not in the stylesheet, so that mail and exports have it too.
_OOC_LABEL = '<span class="ooc-label">OOC{}: </span>'
_PARAGRAPH = re.compile("<p(?: dir=.rtl.)?>")

# Everything below escapes what it writes. The sanitiser is a second safeguard.
_SANITISER = nh3.Cleaner(
    tags={*_ELEMENTS.values(), "p", "h2", "h3", "pre", "hr", "br", "code", "a", "img", "abbr"}
    | {"span", "div", "blockquote", "details", "summary", "ul", "ol", "li"}
    | {"table", "tbody", "tr", "td", "th"},
    attributes={
        "a": {"href", "class"},
        "abbr": {"title"},
        "div": {"class", "tabindex"},
        "img": {"src", "alt", "width", "height", "loading"},
        "ol": {"type"},
        "p": {"class", "dir"},
        "pre": {"tabindex"},
        "span": {"class", "tabindex", "data-link"},
        **{tag: {"class"} for tag in ("details", "td", "th")},
        **{tag: {"dir"} for tag in ("h2", "h3", "li")},
    },
    url_schemes={"http", "https", "mailto"},
    link_rel="nofollow noopener noreferrer",
)


def draw(nodes: list[Node]) -> str:
    return _SANITISER.clean(_all(nodes))


def _all(nodes: list[Node]) -> str:
    return "".join(map(_one, nodes))


def _one(node: Node) -> str:
    if isinstance(node, Run):
        return _run(node)
    if isinstance(node, Block):
        return _block(node)
    if node.mark.kind == "list":
        return _list(node)
    if node.mark.kind == "table":
        return _table(node)
    return _wrapped(node.mark, _all(node.children))


def _block(block: Block, under: str = "") -> str:
    """`under` is what belongs to an item after its own line."""
    if block.tag == "hr":
        return "<hr>"
    if not block.runs:
        return ""
    # A wide map scrolls, and the keyboard must be able to reach it.
    attributes = ' tabindex="0"' if block.tag == "pre" else _direction(block.text)
    return f"<{block.tag}{attributes}>{_all(nest(block.runs))}{under}</{block.tag}>"


def _direction(text: str) -> str:
    """By the first letter that has one, as `dir="auto"` would, which mail programs lack."""
    sides = map(unicodedata.bidirectional, "" if text.isascii() else text)
    first = next((side for side in sides if side in ("L", "R", "AL")), "L")
    return "" if first == "L" else ' dir="rtl"'


def _list(branch: Branch) -> str:
    lead: list[Node] = []
    items: list[tuple[Block, list[Node]]] = []
    for child in branch.children:
        if isinstance(child, Block) and child.tag == "li":
            items.append((child, []))
        else:
            (items[-1][1] if items else lead).append(child)
    inner, counting = "".join(_block(item, _all(rest)) for item, rest in items), branch.mark.value
    if counting:
        opening = "<ol>" if counting == "1" else f'<ol type="{counting}">'
        return _all(lead) + (inner and f"{opening}{inner}</ol>")
    return _all(lead) + (inner and f"<ul>{inner}</ul>")


def _table(table: Branch) -> str:
    """Whatever stands outside a row or a cell is given one."""
    rows = (row.children if _is(row, "tr") else [row] for row in table.children)
    inner = "".join(f"<tr>{''.join(map(_cell, cells))}</tr>" for cells in rows)
    return f'<div class="scrolls" tabindex="0"><table><tbody>{inner}</tbody></table></div>'


def _cell(cell: Node) -> str:
    if not _is(cell, "td", "th"):
        return f"<td>{_one(cell)}</td>"
    inner = _all(cell.children)
    # A heading with no words would be read out as one.
    tag, side = cell.mark.kind if inner else "td", cell.mark.value
    return f"<{tag}{side and f' class=align-{side}'}>{inner}</{tag}>"


def _is(node: Node, *kinds: str) -> TypeGuard[Branch]:
    return isinstance(node, Branch) and node.mark.kind in kinds


def _run(run: Run) -> str:
    text = escape(run.text)
    if run.link:
        return f'<span data-link="{escape(run.link)}">{text}</span>'
    if run.picture is None:
        return f"<code>{text}</code>" if run.is_code else text.replace("\n", "<br>")
    address = f"/pictures/{run.picture.public_id}/"
    size = ' width="{}" height="{}"'.format(*run.picture.size) if run.picture.size else ""
    image = f'<img src="{address}" alt="{text}"{size} loading="lazy">'
    return image if has(run.marks, "url") else f'<a class="picture" href="{address}">{image}</a>'


def _wrapped(mark: Mark, inner: str) -> str:
    value = escape(mark.value)
    match mark.kind:
        case "quote":
            by = f'<p class="attribution">{value} wrote:</p>' if value else ""
            return f"<blockquote>{by}{inner}</blockquote>"
        case "npc":
            voice = "" if mark.voice is None else f" voice-{mark.voice}"
            return f'<div class="npc-line{voice}"><p class="attribution">{value}</p>{inner}</div>'
        case "spoiler" if mark.is_block:
            title = f"<summary>{value or 'Spoiler'}</summary>"
            return f'<details class="spoiler">{title}{inner}</details>'
        case "spoiler":
            return f'<span class="spoiler" tabindex="0"><span>{inner}</span></span>'
        case "ooc" if mark.is_block:
            label = _OOC_LABEL.format(value and f" · {value}")
            if opening := _PARAGRAPH.match(inner):
                return f'<div class="ooc">{opening[0]}{label}{inner[opening.end() :]}</div>'
            return f'<div class="ooc"><p>{label}</p>{inner}</div>'
        case "ooc":
            return f'<span class="ooc">{_OOC_LABEL.format("")}{inner}</span>'
        case "tr" | "td" | "th":
            return inner
        case "abbr":
            return f'<abbr title="{value}">{inner}</abbr>' if value else inner
        case "centre":
            return f'<div class="centred">{inner}</div>'
        case "url":
            return f'<a href="{value}">{inner}</a>'
        case "colour":
            return f'<span class="colour-{value}">{inner}</span>'
        case "speech" | "mention" | "foreign" | "big":
            return f'<span class="{mark.kind}">{inner}</span>'
    element = _ELEMENTS[mark.kind]
    return f"<{element}>{inner}</{element}>"
