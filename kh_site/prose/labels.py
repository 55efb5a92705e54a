"""Spots words that promise a secret and keep none: "GM only:", "/w Isolde"."""

import re
from collections.abc import Iterator

from kh_site.prose.names import Names, fold

_COMMAND = re.compile(
    r"^[ \t>]{0,8}+[/!](?:w|whisper|msg|pm|dm|gm|tell|private|secret) [^\n]{0,20}", re.I | re.M
)
_LABEL = re.compile(
    r"(?:^|(?P<bracket>[\[({<])|(?<=OOC:)|(?P<title>(?<=spoiler=)|(?<=sblock=)))"
    r"(?=[ \t>]{0,8}+(?P<words>[^\n:\[\](){}<>]{2,70}+)(?P<end>[:\])}>]))",
    re.I | re.M,
)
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
        yield command.start(), command[0].strip()
    for label in _LABEL.finditer(text):
        if _promises_privacy(label, names):
            yield label.start(), (label[0] + label["words"] + label["end"]).strip()


def _promises_privacy(label: re.Match[str], names: Names) -> bool:
    words = " and ".join(map(fold, re.split("[,;&]", label["words"])))
    is_title, is_heading = label["title"] is not None, label["end"] == ":"
    if words == "private":
        return is_title or is_heading
    if words == "secret":
        # Without brackets it is a line of a dossier: "Secret: she cannot swim."
        return is_heading and label["bracket"] == "["
    forms = _FOR_SOMEONE + [_TITLE] * is_title + [_ONLY] * (label["bracket"] == "[")
    named = (found["who"] for form in forms if (found := form.fullmatch(words)))
    # "Private Bram: Sir!" is a soldier's line in a script.
    is_rank = not label["bracket"] and re.match("private (?!to |for )", words)
    return bool(_FOR_ANYONE.fullmatch(words)) or (
        not is_rank and any(all(map(names.is_reader, who.split(" and "))) for who in named)
    )
