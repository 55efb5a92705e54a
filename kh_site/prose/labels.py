"""Spots words that promise a secret and keep none: "GM only:", "/w Isolde"."""

import re
from collections.abc import Iterator

from kh_site.prose.names import Names, fold, means_the_creators

_COMMAND = re.compile(
    r"(?:^[ \t>]{0,8}+|(?P<later>(?<=[.!?] )))[/!]"
    r"(?P<word>w|whisper|msg|pm|dm|gm|tell|private|secret) (?=(?P<rest>[^\n]{0,40}))",
    re.I | re.M,
)
_LABEL = re.compile(
    r"""(?:(?P<line>^)|(?<=[.!?…\]])|(?<=[.!?]["”])|(?P<bracket>[\[({<]|(?<=OOC[:=]))"""
    r"|(?P<title>(?:spoiler|sblock|hider|details)=))"
    r"(?=[ \t>#]{0,8}+(?P<words>(?:(?! - )[^\n:\[\](){}<>–—]){2,70}+)(?P<end>[:\])}>–—]| - |$))",
    re.I | re.M,
)
_CREATORS_ONLY = re.compile(r"(?:for )?(?:the )?(?:gm|dm|creator)s?(?: eyes)? only")
_WHO = r"(?P<who>.+?)"
_FOR_SOMEONE = [
    re.compile(rf"(?:private(?:ly)?|secret(?:ly)?|whisper|pm) (?:(?:to|for) )?{_WHO}(?: only)?"),
    re.compile(rf"(?:(?:to|for) )?{_WHO}(?:s? eyes)? only"),
    re.compile(rf"only (?:to|for) {_WHO}(?:s? eyes)?"),
]
_FOR_ANYONE = re.compile(r"(?:private|private (?:note|message)|pm) (?:to|for) .+")
_TITLE = re.compile(rf"(?:to|for) {_WHO}")
_ONLY = re.compile(rf"only {_WHO}")


def secret_labels(text: str, names: Names) -> Iterator[tuple[int, str]]:
    """Where each one starts, and its words."""
    for command in _COMMAND.finditer(text):
        # "/w both hands" is short for "with".
        is_plain = command["word"].lower() != "w" and command["later"] is None
        if is_plain or _starts_with_a_reader(command["rest"], names):
            yield command.start(), (command[0] + command["rest"][:20]).strip()
    for label in _LABEL.finditer(text):
        if _promises_privacy(label, names):
            yield label.start(), (label[0] + label["words"] + label["end"]).strip()


def _starts_with_a_reader(words: str, names: Names) -> bool:
    first = words.strip().partition(" ")[0]
    is_named = names.is_reader(first) or names.opening(words) or names.nearest(first, least=75)
    return bool(is_named) or first[:1] in ('"', "“", "@")


def _promises_privacy(label: re.Match[str], names: Names) -> bool:
    words = " and ".join(map(fold, re.split("[,;&]", label["words"])))
    is_title, is_heading = label["title"] is not None, label["end"] not in "])}>"
    is_first = label["bracket"] is not None or label["line"] is not None
    if is_first and _CREATORS_ONLY.fullmatch(words.partition(" and ")[0]):
        return True
    if not label["end"]:
        return False
    if is_title and means_the_creators(words):
        return True
    if words == "private":
        return is_title or label["end"] == ":" or (is_heading and label["bracket"] is not None)
    if words == "secret":
        # Without brackets it is a line of a dossier: "Secret: she cannot swim."
        return is_heading and label["bracket"] is not None
    forms = _FOR_SOMEONE + [_TITLE] * is_title + [_ONLY] * (label["bracket"] == "[")
    named = (found["who"] for form in forms if (found := form.fullmatch(words)))
    # "Private Bram: Sir!" is a soldier's line in a script.
    is_rank = label["bracket"] is None and re.match("private (?!to |for )", words)
    return bool(_FOR_ANYONE.fullmatch(words)) or (
        not is_rank and any(all(map(names.is_reader, who.split(" and "))) for who in named)
    )
