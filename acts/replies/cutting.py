"""Finds a reply's own words, above our marker line. It guesses nothing from how prose reads.

What a mail program writes above a quotation is known by the address or the date in it.
"""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from acts.notices.reply_addresses import MARKER

_MARKER = re.compile(r"##[\s>]*+" + r"[\s>]++".join(MARKER.strip("# ").split()))
#: Words that our mails hold, and nobody's order does.
_OURS = re.compile(
    r"\[Private[\s>]+to[^\]:]{1,300}\]|End of the private passage|/unsubscribe/|/inbox/settings/"
    r"|Choose how you get mail|Open it on the site|\+[0-9a-f]{32}@|Reply above this line"
)
_LAST_LINE = re.compile(r"Unsubscribe|/unsubscribe/")
_EMPHASIS = re.compile(r"\[/?[bius]\]|\[/?url[^\]]*\]|\*")
_ADDRESS = re.compile(r"[\w.+-]@[\w.\[:-]")
_DATE = re.compile(r"(?<!\d)(?:20\d\d|\d\d?[/.]\d\d?[/.]\d\d)(?!\d)")
_HEADER = re.compile(r"\s*+[^\W\d_][\w .-]{0,20}?\s?[:：]")
_DIVIDER = re.compile(r"\s*+(?:_{10,}|-{10,}|-{2,} ?[^-]{5,40} ?-{2,})\s*$")
_FOOTER = re.compile(
    r"(?:Sent from my (?:iPhone|iPad|Galaxy)|Get Outlook for (?:iOS|Android)"
    r"|Sent (?:with|from) Proton Mail(?: secure email\.| for \w+)?"
    r"|Sent from Yahoo Mail (?:for|on) \w+|Yahoo Mail: Search, Organi[sz]e, Conquer)(?: ?<\S+>)?"
)
#: What a firm's mail server puts at the top of a mail from outside, and so above our marker.
_WARNING = re.compile(r"often get e-?mail from|CAUTION\b|EXTERNAL\b|originated from outside")
_SIGNATURE_LINES = 10
#: A mail program's lines above a quotation are never more than these.
_ATTRIBUTION_LINES = 12


class Cut(NamedTuple):
    words: str
    #: Why they must not be posted unseen.
    doubt: str = ""
    #: Whether some of our mail may be among them.
    may_quote: bool = False


def cut_reply(text: str) -> Cut:
    marker = _MARKER.search(text)
    if marker is None:
        words = _own(text.split("\n"))
        if _OURS.search(text) or _has_quotation(text.split("\n")):
            doubt = (
                "It quotes a mail without our marker line, so we cannot tell which words are yours."
            )
            return Cut(text.strip(), doubt, may_quote=True)
        return Cut(words, "" if words else "It has no words.")
    start = text.rfind("\n", 0, marker.start()) + 1
    lead = _EMPHASIS.sub("", text[start : marker.start()])
    above = [*text[:start].split("\n")[:-1], *[lead] * bool(lead.strip("> \t#|"))]
    is_prefixed = lead.lstrip().startswith(">")
    words = _own(_without_attribution(above, is_prefixed=is_prefixed))
    below = _own(_written_below(text[marker.end() :].split("\n")[1:], is_prefixed=is_prefixed))
    if below or not words:
        doubt = (
            "It has words below our marker line."
            if below
            else "It has no words above our marker line."
        )
        # Lines that a mail program wrapped may have lost their ">".
        return Cut(f"{words}\n\n{below}".strip(), doubt, may_quote=bool(below))
    if _OURS.search(words) or _has_header(words.split("\n")):
        return Cut(words, "Part of our mail is above the marker line.", may_quote=True)
    return Cut(words)


def _has_quotation(lines: Sequence[str]) -> bool:
    return any(map(_is_quoted, lines)) or _has_header(lines)


def _has_header(lines: Sequence[str]) -> bool:
    """A line of a mail program's that names an address, such as "To:" or "… wrote:"."""
    named = (_EMPHASIS.sub("", line).rstrip() for line in lines if _ADDRESS.search(line))
    return any(_HEADER.match(line) or line.endswith(":") for line in named)


def _is_quoted(line: str) -> bool:
    return line.lstrip().startswith(">")


def _without_attribution(lines: list[str], *, is_prefixed: bool) -> list[str]:
    # Apple Mail puts its line inside the quotation.
    inside = []
    while is_prefixed and lines and _is_quoted(lines[-1]):
        inside.append(lines.pop())
    lines = _trimmed(lines)
    if any(map(_names_a_mail, inside)):
        return lines
    paragraph = list(takewhile(str.strip, lines[::-1]))
    above = _trimmed(lines[: len(lines) - len(paragraph)])
    if _WARNING.search(" ".join(paragraph)) and _count_headers(_last(above)):
        lines = above
    count = _count_headers(_last(lines)) or _count_sentence(_last(lines))
    lines = _trimmed(lines[: len(lines) - count])
    return lines[:-1] if count and lines and _DIVIDER.match(lines[-1]) else lines


def _last(lines: Sequence[str]) -> list[str]:
    return [_EMPHASIS.sub("", line) for line in lines[-_ATTRIBUTION_LINES:]]


def _names_a_mail(line: str) -> bool:
    return bool(_ADDRESS.search(line) or _DATE.search(line))


def _count_headers(lines: Sequence[str]) -> int:
    """How many of the last lines are From, Sent, To and Subject, in any language."""
    block = list(takewhile(lambda line: line.strip() and not _DIVIDER.match(line), lines[::-1]))
    headed = [count for count, line in enumerate(block, 1) if _HEADER.match(line)]
    dated = [count for count in headed if _DATE.search(block[count - 1])]
    addressed = [count for count in headed if _ADDRESS.search(block[count - 1])]
    # They begin at From, which has an address or stands just above the date. A line of the
    # writer's that looks like one of them may be straight above that.
    if dated:
        above = [count for count in addressed if count > dated[0]]
        top = above[0] if above else dated[0] + (dated[0] + 1 in headed)
    else:
        top = addressed[-1] if addressed else 0
    return top if sum(count <= top for count in headed) >= 3 else 0


def _count_sentence(lines: Sequence[str]) -> int:
    """How many are "On that day, that sender wrote:", which may be wrapped."""
    block = list(takewhile(str.strip, lines[::-1]))[:3]
    if not block or not (block[0].rstrip().endswith((":", "：")) or _ADDRESS.search(block[0])):
        return 0
    for sign in (_DATE, _ADDRESS):
        if found := [count for count, line in enumerate(block, 1) if sign.search(line)]:
            return found[0]
    return 0


def _written_below(lines: list[str], *, is_prefixed: bool) -> list[str]:
    if is_prefixed:
        return [line for line in lines if not _is_quoted(line)]
    ends = [count for count, line in enumerate(lines, 1) if _LAST_LINE.search(line)]
    return lines[ends[-1] :] if ends else []


def _own(lines: list[str]) -> str:
    """Without a signature under the standard "-- " line, or the footer that a phone adds."""
    lines = _trimmed(lines)
    tail = range(max(0, len(lines) - _SIGNATURE_LINES - 1), len(lines))
    lines = _trimmed(lines[: next((at for at in tail if lines[at] == "-- "), len(lines))])
    if lines and _FOOTER.fullmatch(_EMPHASIS.sub("", lines[-1]).strip()):
        lines = lines[:-1]
    return re.sub(r"\n{3,}", "\n\n", "\n".join(line.rstrip() for line in lines)).strip()


def _trimmed(lines: list[str]) -> list[str]:
    return lines[: len(lines) - sum(1 for _ in takewhile(lambda one: not one.strip(), lines[::-1]))]
