"""Which addresses become links."""

import re

_PART = r"[^\s()\[\]<>]"
#: In a Markdown link. One level of brackets is allowed, as encyclopaedias use them.
ADDRESS = rf"(?:{_PART}|\({_PART}{{0,200}}+\)){{1,2000}}+"
_BARE_PART = r"""[^\s()\[\]<>"“”|`\\]"""
#: Standing in the text by itself.
BARE = rf"(?:https?://|www\.)\w(?:{_BARE_PART}|\({_BARE_PART}{{1,200}}+\)){{0,2000}}+"

_SAFE = re.compile(r"(?:https?://[^\s/\\]|mailto:|/(?![/\\]))[^\s\\<>\"]*", re.I | re.A)
_HOST = re.compile(r"(?:[a-z0-9-]{1,63}+\.){1,6}[a-z]{2,12}(?:/[^\s\\<>\"]*)?", re.I | re.A)


def trim_address(address: str, before: str = "") -> str:
    """Without the punctuation of the sentence around it. `before` is the text that leads to it."""
    is_in_italics = re.search(r"(?<!\w)__?[^_\n]*+\Z", before)
    return address.rstrip(".,;:!?*~'’…" + "_" * bool(is_in_italics)) or address


def safe_address(typed: str) -> str | None:
    """The address to link to, or None if it should stay text."""
    if _SAFE.fullmatch(typed):
        return typed
    return f"https://{typed}" if _HOST.fullmatch(typed) else None
