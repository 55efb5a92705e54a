"""Discord's Markdown, most of which people also type elsewhere.

It is not CommonMark: `__` underlines, bold may hold spaces at its ends, and a line is a line.
"""

import re
from collections.abc import Mapping
from datetime import UTC, datetime

from acts.stories.reading.body import Body, Swap, link, mark
from kh_site.prose.links import ADDRESS, BARE, trim_address
from kh_site.prose.tokens import RULE

_ANYWHERE = rf"""(?P<link>\[(?P<words>[^\[\]\n]{{1,500}}+)\]\(<?(?P<to>(?=http){ADDRESS})>?\))
    |(?P<address>(?<![\w/@.]){BARE})|(?P<shrug>¯\\_\(ツ\)_/¯)|(?P<rule>^{RULE})|(?P<item>\[/?\*[\]:])"""
_ON_DISCORD = rf"""(?P<escape>\\[!-/:-@\[-`{{-~])
    |(?P<fence>```(?P<language>[a-z]{{1,12}}\n)?(?P<lines>(?s:.{{1,4000}}?))```)
    |(?P<code>(?P<ticks>``?)(?P<inner>[^`]{{1,2000}}+)(?P=ticks))
    |(?P<mention><(?P<sign>@[!&]?|\#)(?P<id>\d{{1,20}})>)
    |(?P<emoji><a?(?P<name>:\w{{1,40}}:)\d{{1,20}}>)
    |(?P<command><(?P<called>/[\w -]{{1,100}}):\d{{1,20}}>)
    |(?P<time><t:(?P<seconds>\d{{1,10}})(?::[a-zA-Z])?>)
    |(?P<quiet><{BARE}>)|"""
_LITERALS = {
    False: re.compile(_ANYWHERE, re.X | re.M),
    True: re.compile(_ON_DISCORD + _ANYWHERE, re.X | re.M),
}
_LINE = re.compile(
    r"^(?P<quote>>>> |>(?: |$))?(?P<lead>\#{1,3} +(?=\S)|-\# +| *[*-] +(?=\S))?[^\n]*", re.M
)
_DELIMITERS = re.compile(r"\*+|_+|~~|\|\|")
_DOUBLED = {"*": "b", "_": "u", "~": "s", "|": "spoiler"}
_UNKNOWN = {"@&": "@role", "#": "#channel"}


def add_markdown(body: Body, typed: str, *, names: Mapping[str, str] | None = None) -> None:
    """`names` gives Discord's people and channels by id. Without it the text is from elsewhere,
    and backticks, backslashes and dashes are only text."""
    part = Body()
    part.add(typed)
    text = _read_literals(part, names)
    text = _read_lines(part, text, is_discord=names is not None)
    _read_emphasis(part, text)
    offset = body.length
    body.add(part.text)
    for start, end, effect in part.stretches:
        body.apply(effect, offset + start, offset + end)


def _read_literals(body: Body, names: Mapping[str, str] | None) -> str:
    """Returns the text with a null for each character that can no longer be a delimiter."""

    def read(found: re.Match[str]) -> str:
        kind, (start, end) = found.lastgroup, found.span()
        if kind == "address":
            kept = len(trim_address(found[0], found.string[max(0, start - 300) : start]))
            return "\0" * kept + found[0][kept:]
        if kind == "link" and (address := link(found["to"])):
            body.apply(address, start, end)
            _keep_only(body, found, "words")
            return f"\0{found['words']}".ljust(end - start, "\0")
        if kind in ("fence", "code"):
            body.apply(mark("pre" if kind == "fence" else "code"), start, end)
            _keep_only(body, found, "lines" if kind == "fence" else "inner")
        elif kind in ("escape", "quiet"):
            body.apply(Swap(), start, start + 1)
            body.apply(Swap(), end - (kind == "quiet"), end)
        elif kind in ("mention", "emoji", "command", "time"):
            body.apply(Swap(_in_words(found, names or {})), start, end)
        return "\0" * (end - start)

    return _LITERALS[names is not None].sub(read, body.text)


def _keep_only(body: Body, found: re.Match[str], group: str) -> None:
    body.apply(Swap(), found.start(), found.start(group))
    body.apply(Swap(), found.end(group), found.end())


def _in_words(found: re.Match[str], names: Mapping[str, str]) -> str:
    if found["time"]:
        return f"{datetime.fromtimestamp(int(found['seconds']), UTC):%Y-%m-%d %H:%M} UTC"
    if not found["mention"]:
        return found["name"] or found["called"]
    name = names.get(found["id"])
    return found["sign"][0] + name if name else _UNKNOWN.get(found["sign"], "@someone")


def _read_lines(body: Body, text: str, *, is_discord: bool) -> str:
    quotes: list[list[int]] = []

    def read(line: re.Match[str]) -> str:
        start, end = line.span()
        quoting, lead = line["quote"] or "", line["lead"] or ""
        if not is_discord and lead.strip().startswith("-"):
            lead = ""
        if quoting:
            until = len(text) if quoting == ">>> " else end
            if quotes and quotes[-1][1] >= start - 1:
                quotes[-1][1] = max(quotes[-1][1], until)
            else:
                quotes.append([start, until])
        if sign := lead.strip():
            kinds = {"#": "h2", "##": "h2", "###": "h3", "*": "li", "-": "li"}
            body.apply(mark(kinds[sign]) if sign in kinds else None, start, end)
        taken = len(quoting + lead)
        body.apply(Swap(), start, start + taken)
        return " " * taken + line[0][taken:]

    rest = _LINE.sub(read, text)
    for start, end in quotes:
        body.apply(mark("quote"), start, end)
    return rest


def _read_emphasis(body: Body, text: str) -> None:
    doubles: dict[str, int] = {}
    singles: dict[str, list[int]] = {"*": [], "_": []}

    def pair(kind: str, opener: int, closer: int, width: int) -> None:
        body.apply(mark(kind), opener, closer + width)
        body.apply(Swap(), opener, opener + width)
        body.apply(Swap(), closer, closer + width)

    for run in _DELIMITERS.finditer(text):
        sign, (start, end) = run[0][0], run.span()
        before, after = text[start - 1 : start] or " ", text[end : end + 1] or " "
        is_product = after.isdigit() and (before.isalnum() or before == ")")
        is_in_a_word = before.isalnum() and after.isalnum() and (sign == "_" or len(run[0]) == 1)
        if len(run[0]) > (4 if sign == "*" else 3) or (sign in "*_" and is_product) or is_in_a_word:
            continue
        if end - start >= 2 and sign in doubles:
            end -= 2
            pair(_DOUBLED[sign], doubles.pop(sign), end, 2)
        if end - start >= 2:
            doubles[sign] = start
            start += 2
        if start == end:
            continue
        if singles[sign] and not before.isspace() and not after.isalnum():
            pair("i", singles[sign].pop(), start, 1)
        elif not after.isspace() and not before.isalnum():
            singles[sign].append(start)
