"""Writes a tree as HTML."""

from html import escape

import nh3

from kh_site.prose.tree import Block, Branch, Mark, Node, Run, has, nest

_ELEMENTS = {"b": "strong", "i": "em", "u": "u", "s": "s", "sub": "sub", "sup": "sup", "list": "ul"}
# In the HTML and not in the stylesheet, so that mail and exports have it too.
_OOC_LABEL = '<span class="ooc-label">OOC: </span>'

# Everything below escapes what it writes. The sanitiser is a second safeguard.
_SANITISER = nh3.Cleaner(
    tags={*_ELEMENTS.values(), "p", "h2", "h3", "li", "pre", "hr", "br", "code", "a", "img"}
    | {"span", "div", "blockquote", "details", "summary"},
    attributes={
        "a": {"href", "class"},
        "img": {"src", "alt", "width", "height", "loading"},
        "span": {"class", "tabindex", "data-link"},
        "pre": {"tabindex"},
        **{tag: {"class"} for tag in ("p", "div", "details")},
    },
    url_schemes={"http", "https", "mailto"},
    link_rel="nofollow noopener noreferrer",
)


def draw(nodes: list[Node]) -> str:
    return _SANITISER.clean(_all(nodes))


def _all(nodes: list[Node]) -> str:
    return "".join(map(_one, nodes))


def _one(node: Node) -> str:
    if isinstance(node, Branch):
        return _wrapped(node.mark, _all(node.children))
    if isinstance(node, Run):
        return _run(node)
    return _block(node)


def _block(block: Block) -> str:
    if block.tag == "hr":
        return "<hr>"
    # A wide map scrolls, and the keyboard must be able to reach it.
    attributes = ' tabindex="0"' if block.tag == "pre" else ""
    return f"<{block.tag}{attributes}>{_all(nest(block.runs))}</{block.tag}>"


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
            if inner.startswith("<p>"):
                return f'<div class="ooc"><p>{_OOC_LABEL}{inner.removeprefix("<p>")}</div>'
            return f'<div class="ooc"><p>{_OOC_LABEL}</p>{inner}</div>'
        case "ooc":
            return f'<span class="ooc">{_OOC_LABEL}{inner}</span>'
        case "centre":
            return f'<div class="centred">{inner}</div>'
        case "url":
            return f'<a href="{value}">{inner}</a>'
        case "colour":
            return f'<span class="colour-{value}">{inner}</span>'
        case "speech" | "mention":
            return f'<span class="{mark.kind}">{inner}</span>'
    element = _ELEMENTS[mark.kind]
    return f"<{element}>{inner}</{element}>"
