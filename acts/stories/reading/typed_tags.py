"""Tags and habits that writers typed into their text: forum tags, secrets, asides and addresses."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator

from acts.stories.reading.body import Body, Secrecy, Stretch, Swap, doubtful, link, mark, private_to
from kh_site.prose.colours import nearest_colour
from kh_site.prose.links import BARE, trim_address
from kh_site.prose.names import Names, means_the_creators
from kh_site.prose.tags import HARMLESS, HIDERS, TAG_ID, TAGS
from kh_site.prose.tokens import RULE
from kh_site.prose.tree import TABLE_PARTS, Mark

_TAG = re.compile(
    r"(?P<bracket>[\[<{]) {0,3}+(?P<closes>/ {0,3}+)?(?P<name>[^\W\d_]\w{0,24}+|\*)"
    r"(?P<rest>[^\[\]<>{}\n]{0,2000}+)[\]>}]"
)
_ID = re.compile(rf"{TAG_ID}$")
_VALUE = re.compile(r""" ?(?:author)?= ?(?:"([^"]*)"(?: \w+=\S+)*|(.*))""")
#: These are left as they were typed, since a body has no marks for them.
_AS_TYPED = {"abbr", *TABLE_PARTS}
_OURS = ("private", "note")
_SECRET_WORDS = {"private", "secret", "whisper", "hide", "hidden", "gmonly"}
_TAKE_A_VALUE = {"quote", "spoiler", "colour", "url", "ignored", "npc"}

_ASIDE = re.compile(
    r"(?P<open>\(\((?!\()\s*+(?:OOC\b[ :–—-]*+)?)(?:[^()]|\([^()]*+\))++(?P<close>\)\))"
    r"|(?P<round>\(OOC ?:\s*+)(?:[^()]|\([^()]*+\))++(?P<unround>\))"
    r"|(?P<square>\[OOC ?:\s*+)[^\[\]]++(?P<unsquare>\])"
    r"|^[ \0]*+(?P<line>(?:OOC\0*+ ?:|OOC [-–—]|\(OOC\)) *+)(?=[^\n]*?[^\s\0])[^\n]++",
    re.I | re.M,
)
_ADDRESSED = re.compile(
    r"(?:^|(?<=[(\[{\]>.!?…\"”])|(?<=OOC))[ :–—*_-]{0,8}+"
    r"(?P<label>(?:(?:note|message|aside) )?(?:to|for) (?P<who>[^\n:()\[\]{}.!?]{1,60}?))"
    r"[*_]{0,3}+(?::| [–—-] )",
    re.I | re.M,
)
_AND = re.compile(r"[,;&]|(?<!\S)and(?!\S)", re.I)
#: What written markup puts in a typed tag, so that the parser reads it as words.
_DISARMING = re.compile(r"<i></i>|\\(?=[^\w\s]|_)")
_ADDRESS = re.compile(rf"(?<![\w/@.]){BARE}", re.I)
_RULE = re.compile(rf"^ *+(?:{RULE})", re.M)


def read_typed(body: Body, *, formats: bool = False, names_readers: bool = False) -> None:
    """With `formats`, known tags format the text. With `names_readers`, our private tag is
    trusted. Any other pair of tags may have hidden its text, which is held back."""
    _read_tags(body, formats, names_readers)
    text = _outside_code(body)
    for aside in _ASIDE.finditer(text):
        body.apply(mark("ooc"), *aside.span())
        for group, typed in aside.groupdict().items():
            if typed:
                body.apply(Swap(), *aside.span(group))
    for address in _ADDRESS.finditer(text):
        before = text[max(0, address.start() - 300) : address.start()]
        typed = trim_address(address[0].partition("\0")[0], before)
        body.apply(link(typed), address.start(), address.start() + len(typed))
    for rule in _RULE.finditer(text):
        body.apply(mark("hr"), *rule.span())


def hold_addressed(body: Body, names: Names) -> None:
    """Holds back "to GM: …" anywhere, and "to Isolde: …" in an aside: elsewhere that is speech."""
    text, asides, held_to = body.text, _outer_asides(body), 0
    for found in _ADDRESSED.finditer(text):
        start, end, readers = found.start("label"), body.length, several_names(found["who"])
        if start < held_to:
            continue
        before = bisect_right(asides, start, key=lambda one: one.start)
        aside = asides[before - 1] if before and start < asides[before - 1].end else None
        if not any(map(names.is_reader if aside else means_the_creators, readers)):
            continue
        if aside:
            start = aside.start
            # Only brackets say where it ends.
            if text[start] in "([<" and text[start : start + 5].upper() != "(OOC)":
                end = aside.end
        elif text[found.start() - 1 : found.start()] in ("(", "[", "{"):
            start = found.start() - 1
        body.apply(doubtful(f"“{found['label']}” may begin a secret."), start, end)
        held_to = end


def _outer_asides(body: Body) -> list[Stretch]:
    marked = (s for s in body.stretches if isinstance(s.effect, Mark) and s.effect.kind == "ooc")
    outer: list[Stretch] = []
    for aside in sorted(marked, key=lambda one: (one.start, -one.end)):
        if not outer or aside.end > outer[-1].end:
            outer.append(aside)
    return outer


def several_names(typed: str) -> list[str]:
    return [name for one in _AND.split(typed) if (name := one.strip())]


def without_hiding_tags(markup: str) -> str:
    """A held part's text, without the typed tags that it was held for."""
    skipped = {at for found in _DISARMING.finditer(markup) for at in range(*found.span())}
    places = [at for at in range(len(markup)) if at not in skipped]
    cut: set[int] = set()
    for tag in _hiding_tags("".join(markup[at] for at in places)):
        start = places[tag.start()]
        cut.update(range(start - (markup[start - 1 : start] == "\\"), places[tag.end() - 1] + 1))
    return "".join(letter for at, letter in enumerate(markup) if at not in cut).strip() or markup


def _hiding_tags(text: str) -> Iterator[re.Match[str]]:
    waiting: dict[str, list[re.Match[str]]] = defaultdict(list)
    for tag in _TAG.finditer(text):
        name = tag["name"].lower()
        is_picture = text[tag.start() - 1 : tag.start()] == "!" and text.startswith("(/", tag.end())
        if name == "*" or is_picture:
            continue
        if not tag["closes"]:
            waiting[name].append(tag)
        elif waiting[name]:
            if not _is_harmless(opener := waiting[name].pop()):
                yield from (opener, tag)
        elif name not in HARMLESS and not _rest(tag):
            yield tag
    yield from (tag for unclosed in waiting.values() for tag in unclosed if _promises_secrecy(tag))


def _outside_code(body: Body) -> str:
    """The text with a null for each character that is code, or that is not read."""
    letters = list(body.text)
    for start, end, effect in body.stretches:
        is_code = isinstance(effect, Mark) and effect.kind in ("code", "pre")
        if is_code or isinstance(effect, Swap):
            letters[start:end] = "\0" * (end - start)
    return "".join(letters)


def _read_tags(body: Body, formats: bool, names_readers: bool) -> None:
    tags = list(_TAG.finditer(body.text))
    readable = _outside_code(body) if tags and formats else ""
    waiting: dict[str, list[re.Match[str]]] = defaultdict(list)
    for tag in tags:
        name = tag["name"].lower()
        is_read = formats and tag["bracket"] != "{" and readable[tag.start()] != "\0"
        if is_read and name in ("*", "br", "hr", "p") and _rest(tag) in ("", "/", ":m"):
            _read_break(body, tag)
        elif name == "*":
            continue
        elif not tag["closes"]:
            waiting[name].append(tag)
        elif waiting[name]:
            opener = waiting[name].pop()
            if not _is_harmless(opener):
                _hide(body, opener, tag, names_readers)
            elif is_read:
                _format(body, opener, tag)
        elif name not in HARMLESS and not _rest(tag):
            reason = f"{_shown(tag)} ends a tag that was never opened, and it may end a secret."
            body.apply(doubtful(reason), 0, tag.end())
    for opener in (tag for unclosed in waiting.values() for tag in unclosed):
        if _promises_secrecy(opener):
            reason = f"{_shown(opener)} is never closed, and it may begin a secret."
            body.apply(doubtful(reason), opener.start(), body.length)


def _rest(tag: re.Match[str]) -> str:
    return _ID.sub("", tag["rest"]).rstrip()


def _value(tag: re.Match[str]) -> str | None:
    """None if something other than a value follows the tag's name."""
    if not (rest := _rest(tag)):
        return ""
    found = _VALUE.fullmatch(rest)
    return (found[1] or found[2] or "").strip(" \"'“”") if found else None


def _shown(tag: re.Match[str]) -> str:
    return f"{tag['bracket']}{'/' * bool(tag['closes'])}{tag['name']}{tag[0][-1]}"


def _is_harmless(opener: re.Match[str]) -> bool:
    # "[spoiler Isolde]" names a reader on some boards, and attributes can hide anything in HTML.
    name, value = opener["name"].lower(), _value(opener)
    return name in HARMLESS and value is not None and not (name in HIDERS and value)


def _promises_secrecy(opener: re.Match[str]) -> bool:
    name, value = opener["name"].lower(), _value(opener)
    if opener["bracket"] != "[" or name in HARMLESS or value is None:
        return False
    return name in _SECRET_WORDS or value[:1].isalpha() or _rest(opener) != opener["rest"].rstrip()


def _hide(body: Body, opener: re.Match[str], closer: re.Match[str], names_readers: bool) -> None:
    value = _value(opener)
    secrecy: Secrecy
    if names_readers and opener["name"].lower() in _OURS and value is not None:
        secrecy = private_to(re.split("[,;]", value))
        body.apply(Swap(), *opener.span())
        body.apply(Swap(), *closer.span())
    else:
        secrecy = doubtful(f"It is inside {_shown(opener)}, a tag that may have kept it secret.")
    body.apply(secrecy, opener.start(), closer.end())


def _read_break(body: Body, tag: re.Match[str]) -> None:
    name = tag["name"].lower()
    if name == "hr":
        body.apply(mark("hr"), *tag.span())
    elif name == "*":
        is_first = body.text[max(0, tag.start() - 1) : tag.start()] == "\n"
        body.apply(Swap("" if tag["closes"] else "\n" * (not is_first) + "• "), *tag.span())
    else:
        body.apply(Swap("\n" if name == "br" else "\n\n"), *tag.span())


def _format(body: Body, opener: re.Match[str], closer: re.Match[str]) -> None:
    name, value = opener["name"].lower(), _value(opener) or ""
    kind = "pre" if name == "code" else "ignored" if TAGS.get(name) == "list" else TAGS.get(name)
    if kind in _AS_TYPED:
        return
    if not kind or (value and kind not in _TAKE_A_VALUE) or _rest(closer) not in ("", ":u", ":o"):
        return
    effect: Mark | None = mark(kind, value, is_block=kind == "spoiler" and bool(value))
    if kind == "url":
        value = "" if name == "img" and not value.startswith("http") else value
        effect = link(value)
        if value and not effect:
            return
    elif kind == "colour":
        effect = mark(kind, nearest_colour(value))
    elif kind == "ignored" or (kind == "npc" and not value):
        effect = None
    body.apply(effect, opener.start(), closer.end())
    body.apply(Swap(), *opener.span())
    body.apply(Swap(), *closer.span())
