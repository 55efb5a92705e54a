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
from kh_site.prose.tags import HTML_TAGS, TAG_ID, TAGS
from kh_site.prose.tree import Mark

RULE = r"(?:[*_~=—–-][ \t]*+){3,}+$|⁂ *$"
_OOC_LABEL = (
    r"(?:\*\*?|_|\[[bi]\])OOC(?::(?:\*\*?|_|\[/[bi]\])|(?:\*\*?|_|\[/[bi]\]):)|OOC[ ]?:(?![)(])"
)
#: Settings that change nothing here, as in `[td width=50]`.
_SETTINGS = r"(?:(?<=table)|(?<=t[rdh])|(?<=img))(?:[ ]\w{1,12}=[^\s\[\]]{1,40}+){1,6}"

_MARKUP = re.compile(
    rf"""(?=[\n¯\\`\[\]<!()|hw*_o])(?:(?P<newline>\n)
    |(?P<shrug>¯\\_\(ツ\)_/¯)
    |(?P<escape>\\[!-/:-@\[-`{{-~•])
    |(?P<ticks>`++)
    |(?P<ooc_rest>(?<![^\W_])(?<![/=])(?:{_OOC_LABEL})[ ]?)
    |(?P<page_link>(?!\[\[(?a:{"|".join(TAGS)})[\]=]){page_links.PATTERN})
    |(?P<tag>\[(?P<closes>/)?(?P<name>(?a:{"|".join(TAGS)}))
        (?:(?:[ ]?|(?<=quote)[ ]author)=(?P<value>[^\[\]\n]{{0,2000}}+)|{TAG_ID}|{_SETTINGS})?
        \](?!\((?:https?:|/)))
    |(?P<html><(?P<html_closes>/)?(?P<html_name>(?a:{HTML_TAGS}))>)
    |(?P<hr>\[hr(?:{TAG_ID})?\](?:\[/hr(?:{TAG_ID})?\])?)
    |(?P<item>\[(?:\*|li)(?:{TAG_ID})?\])
    |(?P<item_end>\[/(?:\*|li)(?:{TAG_ID})?\])
    |(?P<picture>!\[(?P<alt>[^\[\]\n]{{0,400}}+)\]
        \(/pictures/(?P<id>(?-i:[a-z0-9]{{1,40}}))/?(?:[ ]=(?P<size>[0-9]{{1,4}}x[0-9]{{1,4}}))?\))
    |(?P<aside>[(\[]OOC(?:[ ]?[:,–—-]|[ ](?=[^\s)\]])))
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
    r"|(?P<li>•[ \t]*|\*[ \t]++(?![^\n]*\* *+$)|\[\*\](?! *+\[\*\]))|(?P<dash>[-+][ \t]++)"
    rf"|(?P<ooc_line>{_OOC_LABEL}|OOC [-–—] |\(OOC\))",
    re.I | re.M,
)
_ID_AT_END = re.compile(rf"{TAG_ID}$")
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
    #: For the start of a list's item, how far its line is indented.
    indent: int = 0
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
        indent = len(quoting[0].rpartition(">")[2].expandtabs(4))
        tokens.append(Token(str(lead.lastgroup), end, lead.end(), indent=indent))
        end = lead.end()
    return end, depth


def _read(found: re.Match[str], ticks: "_Ticks") -> Iterator[Token]:
    kind, (start, end) = str(found.lastgroup), found.span()
    if kind == "ticks":
        yield ticks.span(start, end)
    elif kind == "tag":
        yield _tag(found)
    elif kind == "html":
        side = "close" if found["html_closes"] else "open"
        yield Token(side, start, end, TAGS[found["html_name"].lower()])
    elif kind == "page_link":
        yield Token(kind, start, end, found["named"], found["words"] or "")
    elif kind == "picture":
        yield Token(kind, start, end, found["alt"], f"{found['id']} {found['size'] or ''}")
    elif kind == "address_alone" and found[0][0] != "<":
        address = trim_address(found[0], found.string[max(0, start - 300) : start])
        yield Token(kind, start, start + len(address), value=address)
    elif kind == "address_alone":
        yield Token(kind, start, end, value=found[0][1:-1])
    else:
        yield Token(kind, start, end, value=found["address"] or "")


def _tag(found: re.Match[str]) -> Token:
    name, value = found["name"].lower(), found["value"] or ""
    if name not in ("url", "npc") or value.startswith('"'):
        value = _ID_AT_END.sub("", value)
    value = value.strip().strip("\"'“”‘’").strip()
    if name == "img" and not value.lower().startswith("http"):
        value = ""  # its size, on some forums
    # What `[align]` makes depends on its value, so it is left to `pairing`.
    kind = name if name == "align" else TAGS[name]
    if found["closes"]:
        return Token("text" if value else "close", *found.span(), kind)
    return Token("open", *found.span(), kind, "1" if name in ("ol", "olist") else value)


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
