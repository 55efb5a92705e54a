"""Matches each opening token with its closer. What finds no partner is shown as it was typed."""

from collections import defaultdict

from kh_site.prose.colours import nearest_colour
from kh_site.prose.links import safe_address
from kh_site.prose.tokens import Token
from kh_site.prose.tree import TABLE_PARTS, Mark

_BREAKS = {"blank", "hr", "h2", "h3", "li", "pre", "ooc_line"}
_ALWAYS_BLOCKS = {">", "quote", "centre", "npc", "list", *TABLE_PARTS}
_TAKE_A_VALUE = {"quote", "spoiler", "colour", "url", "ignored", "npc", "ooc", "abbr", "align"}
_TAKE_A_VALUE |= {"list", *TABLE_PARTS}
_TITLE_LIMIT = 200


def pair(text: str, tokens: list[Token]) -> None:
    """Turn each pair into an "open" and a "close" that share a mark."""
    pairer = _Pairer(text)
    for token in tokens:
        pairer.take(token)
    pairer.finish()


def _setting(kind: str, typed: str) -> str:
    """What is kept of a block's value: a speaker, a list's way of counting, a cell's alignment."""
    if kind == "list":
        return typed if typed in ("1", "a", "A", "i", "I") else "1" * typed.isdecimal()
    if kind in ("td", "th"):
        return typed if typed in ("center", "right") else ""
    return typed if kind in ("quote", "npc") else ""


class _Pairer:
    def __init__(self, text: str) -> None:
        self.text = text
        #: By name: each token that is still open, and the count of `breaks` when it opened.
        self.waiting: dict[str, list[tuple[Token, int]]] = defaultdict(list)
        self.breaks = 0
        #: How many round brackets are open, counting those that began an aside.
        self.parens = 0

    def take(self, token: Token) -> None:
        if token.kind == "item" and self.waiting["list"]:
            token.kind = "li"
        kind = token.kind
        if kind in _BREAKS or token.mark:
            self.breaks += 1
        if token.mark:
            return
        if kind == "newline":
            self.waiting["["].clear()
        elif kind == "blank" and self.parens <= 0:
            # "((2 + 3) × 4)" has closed its brackets, and was never an aside.
            self.waiting["("].clear()
        elif kind == "open" and self._is_sound(token):
            self._wait(token.name, token)
        elif kind == "close" and self.waiting[token.name]:
            self._close(token.name, token, token.name)
        elif kind == "bars" and self.waiting["||"]:
            self._close("||", token, "spoiler")
        elif kind == "bars":
            self._wait("||", token)
        elif kind == "bracket" or (kind == "aside" and self.text[token.start] == "["):
            self._wait("[", token)
        elif kind in ("unbracket", "target") and self.waiting["["]:
            self._unbracket(token)
        elif kind in ("parens", "aside"):
            self._parens(token)
        elif kind == "unparens" and self.waiting["("]:
            self._unparens(token)

    def finish(self) -> None:
        # Better to fold too much than to give an ending away.
        for token, _ in self.waiting["spoiler"]:
            token.mark = Mark("spoiler", token.value, True, token.start)
        for token, _ in self.waiting["ooc"]:
            token.kind = "ooc_line"

    def _is_sound(self, token: Token) -> bool:
        if token.name == "url":
            return not token.value or safe_address(token.value) is not None
        if token.name == "npc" and not token.value:
            return False
        return len(token.value) <= (_TITLE_LIMIT if token.name in _TAKE_A_VALUE else 0)

    def _wait(self, name: str, token: Token) -> None:
        self.breaks += name in _ALWAYS_BLOCKS
        self.waiting[name].append((token, self.breaks))

    def _close(self, name: str, closer: Token, kind: str) -> None:
        opener, breaks = self.waiting[name].pop()
        spans_blocks = breaks != self.breaks
        if kind == "align":
            kind = "centre" if opener.value.lower() in ("center", "centre") else "ignored"
        if kind in _ALWAYS_BLOCKS:
            kind = "quote" if kind == ">" else kind
            mark = Mark(kind, _setting(kind, opener.value), True, self._identity(opener, name))
        elif kind == "abbr":
            if spans_blocks or opener.end == closer.start:
                return
            mark = Mark(kind, opener.value)
        elif kind in ("spoiler", "ooc"):
            stands_alone = name != "||" and self._fills_its_lines(opener, closer)
            is_block = spans_blocks or stands_alone or bool(opener.value)
            mark = Mark(kind, opener.value, is_block, opener.start)
        elif kind == "url":
            address = safe_address(closer.value or opener.value)
            if address and (spans_blocks or opener.end == closer.start):
                return
            mark = Mark("url", address) if address else Mark("ignored")
        else:
            mark = Mark(kind, nearest_colour(opener.value) if kind == "colour" else "")
        self.breaks += mark.is_block
        opener.kind, closer.kind = "open", "close"
        opener.mark = closer.mark = mark

    def _identity(self, opener: Token, name: str) -> int:
        # Every ">" of ">>>" starts at the same place.
        return -1 - len(self.waiting[name]) - opener.start * 100 if name == ">" else opener.start

    def _fills_its_lines(self, opener: Token, closer: Token) -> bool:
        before = self.text[max(0, opener.start - 40) : opener.start].rstrip(" \t>")
        after = self.text[closer.end : closer.end + 40].lstrip(" \t")
        return before[-1:] in ("", "\n") and after[:1] in ("", "\n")

    def _unbracket(self, token: Token) -> None:
        opener = self.waiting["["][-1][0]
        if opener.kind == "aside" and token.kind == "unbracket":
            self._close("[", token, "ooc")
        elif opener.kind == "bracket" and token.value and safe_address(token.value):
            self._close("[", token, "url")
        else:
            self.waiting["["].pop()

    def _parens(self, token: Token) -> None:
        count = 1 if token.kind == "aside" else token.end - token.start
        if self.waiting["("] and self.parens > 0:
            self.parens += count
        elif token.kind == "aside" or count >= 2:
            self.waiting["("].clear()
            self.parens = count
            token.surplus = "(" * (count - 2)
            self._wait("(", token)

    def _unparens(self, token: Token) -> None:
        count = token.end - token.start
        needed = 1 if self.waiting["("][-1][0].kind == "aside" else 2
        self.parens -= count
        if count >= needed and self.parens < needed:
            token.surplus = ")" * (count - needed)
            self._close("(", token, "ooc")
