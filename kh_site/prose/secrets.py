"""Cuts the private passages out of a text. Whatever is doubtful is refused."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from kh_site.prose.limits import SECRETS_LIMIT, ProseError, refusal
from kh_site.prose.malformed_tags import find_malformed_tag
from kh_site.prose.names import Names
from kh_site.prose.tokens import tokenise

TAG = re.compile(
    r"\[ {0,3}(?P<closes>/ {0,3})?(?P<word>private|note) {0,3}"
    r"(?:=(?P<names>[^\[\]\n]{0,2000}+))?\]",
    re.I | re.A,
)
_WRAPPING = re.compile(r"(?<!\S)[*_~\"“]{1,5}\Z")
_MIRROR = str.maketrans("“", "”")


class Secret(NamedTuple):
    #: Where it stood in the open text.
    at: int
    text: str
    #: Its opening tag.
    tag: re.Match[str]


def cut_secrets(text: str) -> tuple[str, list[Secret]]:
    """The open text, and the secrets that were in it."""
    kept: list[str] = []
    secrets: list[Secret] = []
    done = length = 0
    for opener, closer in _pairs(text):
        if len(secrets) == SECRETS_LIMIT:
            raise ProseError(f"A post holds {SECRETS_LIMIT} private passages at most.")
        start, end, inner = opener.start(), closer.end(), text[opener.end() : closer.start()]
        if not inner.strip():
            cause = f"{opener[0]} has nothing in it. Put the secret before {closer[0]}."
            raise refusal(text, start, cause)
        # Asterisks or speech marks left around nothing would show where a secret was.
        if wrapping := _WRAPPING.search(text, max(done, start - 5), start):
            mirrored = wrapping[0][::-1].translate(_MIRROR)
            if text.startswith(mirrored, end):
                start, end = wrapping.start(), end + len(mirrored)
                inner = wrapping[0] + inner.strip() + mirrored
        kept.append(text[done:start])
        length += start - done
        secrets.append(Secret(length, inner, opener))
        done = end
    return "".join([*kept, text[done:]]), secrets


def cut_checked_secrets(text: str, names: Names) -> tuple[str, list[Secret]]:
    """The same, for a text that its writer can still mend."""
    _refuse_malformed_tags(text, names)
    rest, secrets = cut_secrets(text)
    # The two sides of a cut could meet and spell a tag.
    if secrets and (TAG.search(rest) or find_malformed_tag(rest, names)):
        raise ProseError("A private passage stands in the middle of another private tag.")
    return rest, secrets


def _refuse_malformed_tags(text: str, names: Names) -> None:
    without_tags = TAG.sub(lambda tag: "·" * len(tag[0]), text)
    if malformed := find_malformed_tag(without_tags, names):
        raise refusal(
            malformed.within,
            malformed.at,
            f"“{malformed.text}” looks like a try at a private passage, and everyone would read "
            "it. Write [private=Name]the secret[/private], or reword it if it is no secret.",
        )


def _pairs(text: str) -> Iterator[tuple[re.Match[str], re.Match[str]]]:
    tags = list(TAG.finditer(text))
    literal = [t for t in tokenise(text) if t.kind in ("code", "pre", "escape")] if tags else []
    starts = [token.start for token in literal]
    opener = None
    for tag in tags:
        before = bisect_right(starts, tag.start())
        if before and tag.start() < literal[before - 1].end:
            cause = "is between backticks or after a backslash, where it would hide nothing."
            raise refusal(text, tag.start(), f"{tag[0]} {cause} Take those away.")
        if not tag["closes"]:
            if opener:
                cause = f"{opener[0]} is still open at {tag[0]}. Close it with {_closer(opener)}."
                raise refusal(text, opener.start(), cause)
            opener = tag
        elif not opener:
            cause = f"{tag[0]} closes a private passage that was never opened."
            raise refusal(text, tag.start(), cause)
        elif tag["word"].lower() != opener["word"].lower() or tag["names"] is not None:
            cause = f"{opener[0]} must end with {_closer(opener)}, and not {tag[0]}."
            raise refusal(text, tag.start(), cause)
        else:
            yield opener, tag
            opener = None
    if opener:
        cause = f"{opener[0]} is never closed. End the secret with {_closer(opener)}."
        raise refusal(text, opener.start(), cause)


def _closer(opener: re.Match[str]) -> str:
    return f"[/{opener['word'].lower()}]"


def audience_of(secret: Secret, names: Names) -> frozenset[int]:
    tag = secret.tag
    try:
        return frozenset() if tag["names"] is None else names.audience(tag["names"])
    except ProseError as error:
        raise refusal(tag.string, tag.start(), str(error)) from error
