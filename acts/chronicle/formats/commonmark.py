"""Stored HTML as CommonMark that reads back the same. What was typed may have been BBCode."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby

from acts.chronicle.formats.strict import link_of
from kh_site.prose.elements import Element, read_html

HEADINGS = {"h2": "####", "h3": "#####"}
BLOCKS = {"p", "div", "blockquote", "details", "summary", "hr", "pre", *HEADINGS}
BLOCKS |= {"ul", "ol", "table"}
WRAPPERS = {"em": "*", "strong": "**", "s": "~~"}
SPECIAL = re.compile(r"[\\`*_\[\]<~|#]|&(?=#?\w+;)|!$")
#: What would start a list, a quotation or a heading's underline.
LINE_START = re.compile(r"^ *(?:([-+=>])|(\d+)([.)])(?= |$))", re.M)


def escaped(text: str) -> str:
    return _guard_lines(_escape(" ".join(text.split())))


def quoted(text: str) -> str:
    return "\n".join(f"> {line}" if line else ">" for line in text.split("\n"))


class MarkdownWriter:
    def __init__(self, refer: Callable[[str], str | None]) -> None:
        #: Gives the reference by which the file shows the picture at an address, if it does.
        self.refer = refer

    def blocks(self, html: str) -> str:
        return self._blocks(read_html(html))

    def _blocks(self, parent: Element) -> str:
        return "\n\n".join(filter(None, self._each_block(parent)))

    def _each_block(self, parent: Element) -> Iterator[str]:
        for is_block, run in groupby(parent.children, key=_is_block):
            children = list(run)
            if is_block:
                yield from (self._block(one) for one in children if isinstance(one, Element))
            else:
                lines = self._inline(Element("", children=children)).split("\n")
                text = "\n".join(line.strip(" ") for line in lines).strip("\n")
                yield _guard_lines(text).replace("\n", "\\\n")

    def _block(self, element: Element) -> str:
        tag = element.tag
        if tag == "hr":
            return "* * *"
        if tag == "pre":
            return "\n".join(f"    {line}" for line in element.text.rstrip("\n").split("\n"))
        if tag == "summary":
            return f"<summary>{element.text.replace('&', '&amp;').replace('<', '&lt;')}</summary>"
        if tag in ("ul", "ol"):
            return "\n".join(self._items(element))
        if tag == "table":
            return self._table(element)
        text = self._blocks(element)
        if tag in HEADINGS:
            return f"{HEADINGS[tag]} " + text.replace("\\\n", " ")
        if tag == "details":
            return f"<details>\n{text}\n\n</details>"
        return quoted(text) if tag == "blockquote" or "ooc" in element.classes else text

    def _items(self, listed: Element) -> Iterator[str]:
        for number, item in enumerate(_elements_in(listed), 1):
            lead = f"{number}. " if listed.tag == "ol" else "- "
            yield lead + re.sub(r"\n(?!\n)", "\n" + " " * len(lead), self._blocks(item))

    def _table(self, table: Element) -> str:
        """Its first row serves as the headings, which Markdown must have."""
        rows = [
            [" ".join(self._cell(cell).split()) for cell in _elements_in(row)]
            for body in _elements_in(table)
            for row in _elements_in(body)
        ]
        width = max(map(len, rows), default=0)
        lines = [[*row, *[""] * (width - len(row))] for row in rows[:1]] + [["---"] * width]
        return "\n".join(f"| {' | '.join(line)} |" for line in lines + rows[1:])

    def _cell(self, cell: Element) -> str:
        text = re.sub(r"\\?\n+", "<br>", self._blocks(cell))
        return re.sub(r"(?<!\\)\|", r"\\|", text)

    def _inline(self, parent: Element) -> str:
        parts: list[str] = []
        for at, child in enumerate(parent.children):
            if isinstance(child, str):
                parts.append(_escape(child.replace("\n", " ")))
                continue
            text = self._span(child)
            if (sign := WRAPPERS.get(child.tag)) and text.strip():
                beside = parent.children[max(0, at - 1) : at + 2]
                # Markdown's signs fail beside one another, and next to a space or a stop.
                is_plain = sum(isinstance(one, Element) for one in beside) == 1
                is_plain &= text[0].isalnum() and _ends_well(text, parent.children[at + 1 : at + 2])
                text = f"{sign}{text}{sign}" if is_plain else f"<{child.tag}>{text}</{child.tag}>"
            parts.append(text)
        return "".join(parts)

    def _span(self, element: Element) -> str:
        if element.tag == "br":
            return "\n"
        if element.tag == "img":
            alt = escaped(element.attributes.get("alt", ""))
            key = self.refer(element.attributes.get("src", ""))
            return f"![{alt}][{key}]" if key else f"\\[Picture: {alt}\\]"
        text = self._inline(element)
        if address := link_of(element):
            return f"[{text}]({address})"
        if element.tag in ("u", "code", "sub", "sup", "small"):
            return f"<{element.tag}>{text}</{element.tag}>"
        if title := element.attributes.get("title"):
            return f"{text} ({_escape(title)})"
        if "spoiler" in element.classes:
            return f"||{text}||"
        return f"(({text}))" if "ooc" in element.classes else text


def _elements_in(parent: Element) -> list[Element]:
    return [child for child in parent.children if isinstance(child, Element)]


def _is_block(child: Element | str) -> bool:
    return isinstance(child, Element) and child.tag in BLOCKS


def _ends_well(text: str, following: list[Element | str]) -> bool:
    then = following[0] if following else " "
    return text[-1].isalnum() or (text[-1] in ".,?…" and isinstance(then, str) and then[:1] == " ")


def _escape(text: str) -> str:
    return SPECIAL.sub(r"\\\g<0>", text)


def _guard_lines(text: str) -> str:
    return LINE_START.sub(lambda at: f"\\{at[1]}" if at[1] else f"{at[2]}\\{at[3]}", text)
