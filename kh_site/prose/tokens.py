"""Splits a text into words and markup, in one pass.

Every pattern is bounded, or stops at the character that starts it, so no input makes the pass
look at the same stretch again and again.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from kh_site.prose import page_links
from kh_site.prose.links import ADDRESS, BARE, trim_address
from kh_site.prose.tree import Mark

#: Each tag that a writer may type, and the kind of mark that it makes.
TAGS = {
    **dict.fromkeys(["b", "strong"], "b"),
    **dict.fromkeys(["i", "em"], "i"),
    **dict.fromkeys(["s", "strike", "del"], "s"),
    **dict.fromkeys(["color", "colour"], "colour"),
    **dict.fromkeys(["center", "centre"], "centre"),
    **dict.fromkeys(["size", "font", "img", "list"], "ignored"),
    **dict.fromkeys(["spoiler", "spoilers", "sblock"], "spoiler"),
    **{kind: kind for kind in ["u", "sub", "sup", "url", "quote", "ooc", "npc"]},
}
HTML_TAGS = "b|i|u|s|em|strong|del|sub|sup"
RULE = r"(?:[*_~=—–-][ \t]*+){3,}+$|⁂ *$"
OOC_LEAD = r"(?:\*\*?|\[b\])OOC(?::(?:\*\*?|\[/b\])|(?:\*\*?|\[/b\]):)|OOC ?:|OOC [-–—] |\(OOC\)"

_MARKUP = re.compile(
    rf"""(?=[\n¯\\`\[\]<!()|hw])(?:(?P<newline>\n)
    |(?P<shrug>¯\\_\(ツ\)_/¯)
    |(?P<escape>\\[!-/:-@\[-`{{-~•])
    |(?P<ticks>`++)
    |(?P<page_link>(?!\[\[(?a:{"|".join(TAGS)})[\]=]){page_links.PATTERN})
    |(?P<tag>\[(?P<closes>/)?(?P<name>(?a:{"|".join(TAGS)}))
        (?:(?:[ ]?|(?<=quote)[ ]author)=(?P<value>[^\[\]\n]{{0,2000}}+))?\](?!\((?:https?:|/)))
    |(?P<html><(?P<html_closes>/)?(?P<html_name>(?a:{HTML_TAGS}))>)
    |(?P<hr>\[hr\])
    |(?P<li>\[\*\])
    |(?P<picture>!\[(?P<alt>[^\[\]\n]{{0,400}}+)\]
        \(/pictures/(?P<id>(?-i:[a-z0-9]{{1,40}}))/?(?:[ ]=(?P<size>[0-9]{{1,4}}x[0-9]{{1,4}}))?\))
    |(?P<aside>[(\[]OOC[ ]?:)
    |(?P<bracket>\[|!\[(?=[^\[\]\n]{{0,400}}+\]\(http))
    |(?P<target>\]\((?P<address>{ADDRESS})(?:[ ]"[^"\[\]\n]{{0,200}}+")?\))
    |(?P<unbracket>\])
    |(?P<parens>\(++)
    |(?P<unparens>\)++)
    |(?P<bars>\|\|)
    |(?P<address_alone><{BARE}>|(?<![\w/@.]){BARE}))""",
    re.I | re.X,
)
_QUOTING = re.compile(r"[^\S\n]*+(?:>(?![_.:][<>(])[^\S\n]*+)*+")
_LEAD = re.compile(
    rf"(?P<blank>$)|(?P<hr>{RULE})|(?P<h3>#{{3,6}} +)|(?P<h2>##? +)"
    rf"|(?P<li>•[ \t]*|\*[ \t]++(?![^\n]*\* *+$))|(?P<ooc_line>{OOC_LEAD})",
    re.I | re.M,
)
_UNSEEN = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\u200b\u2060\ufeff\ufffc\ufffe\uffff]")
_LINE_ENDS = str.maketrans(
    dict.fromkeys("\r\x0b\x85\u2028", "\n") | dict.fromkeys("\x0c\u2029", "\n\n")
)


@dataclass(slots=True)
class Token:
    kind: str
    start: int
    end: int
    #: For a tag, the kind of mark. For code or a picture, its text. For a link, what it names.
    name: str = ""
    value: str = ""
    #: Set by `pairing`, on both tokens of a pair.
    mark: Mark | None = None
    #: The brackets of ")))" that belong to the words inside.
    surplus: str = ""


def clean(source: str) -> str:
    """The text with one kind of line end, and without what word processors leave behind."""
    text = _UNSEEN.sub("", source.replace("\r\n", "\n").translate(_LINE_ENDS))
    return re.sub(r"[\ud800-\udfff]", "\ufffd", text)


def tokenise(text: str) -> list[Token]:
    tokens: list[Token] = []
    ticks = _Ticks(text)
    at, depth = _start_line(text, 0, 0, tokens)
    while found := _MARKUP.search(text, at):
        if found.start() > at:
            tokens.append(Token("text", at, found.start()))
        tokens.extend(_read(found, ticks))
        at = tokens[-1].end
        if found["newline"]:
            at, depth = _start_line(text, at, depth, tokens)
    if at < len(text):
        tokens.append(Token("text", at, len(text)))
    tokens.extend(Token("close", len(text), len(text), ">") for _ in range(depth))
    return tokens


def _start_line(text: str, at: int, was: int, tokens: list[Token]) -> tuple[int, int]:
    """Read what can only begin a line. Returns where its words start, and its depth of `>`."""
    quoting = _QUOTING.match(text, at)
    assert quoting is not None
    depth, end = quoting[0].count(">"), quoting.end()
    tokens.extend(Token("close", at, at, ">") for _ in range(was - depth))
    tokens.extend(Token("open", at, at, ">") for _ in range(depth - was))
    if lead := _LEAD.match(text, end):
        tokens.append(Token(str(lead.lastgroup), end, lead.end()))
        end = lead.end()
    return end, depth


def _read(found: re.Match[str], ticks: "_Ticks") -> Iterator[Token]:
    kind, (start, end) = str(found.lastgroup), found.span()
    if kind == "ticks":
        yield ticks.span(start, end)
    elif kind == "tag":
        value = (found["value"] or "").strip().strip("\"'“”‘’").strip()
        side = "close" if found["closes"] else "open"
        is_sound = not (found["closes"] and value)
        yield Token(side if is_sound else "text", start, end, TAGS[found["name"].lower()], value)
    elif kind == "html":
        side = "close" if found["html_closes"] else "open"
        yield Token(side, start, end, TAGS[found["html_name"].lower()])
    elif kind == "page_link":
        yield Token(kind, start, end, found["named"], found["words"] or "")
    elif kind == "picture":
        yield Token(kind, start, end, found["alt"], f"{found['id']} {found['size'] or ''}")
    elif kind == "address_alone" and found[0][0] != "<":
        address = trim_address(found[0])
        yield Token(kind, start, start + len(address), value=address)
    elif kind == "address_alone":
        yield Token(kind, start, end, value=found[0][1:-1])
    else:
        yield Token(kind, start, end, value=found["address"] or "")


class _Ticks:
    """Finds the backticks that close a run of them."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.by_length: dict[int, list[int]] = defaultdict(list)
        for run in re.finditer(r"`+", text):
            self.by_length[len(run[0])].append(run.start())

    def span(self, start: int, end: int) -> Token:
        length = end - start
        runs = self.by_length[length]
        following = bisect_left(runs, end)
        if following < len(runs):
            close = runs[following]
            if self.text.find("\n", end, close) < 0:
                return Token("code", start, close + length, self.text[end:close])
            if length >= 3:
                return Token("pre", start, close + length, self.text[end:close])
        return Token("text", start, end)
