"""Cuts the private passages and foreign words out of a text. Whatever is doubtful is refused."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator
from typing import NamedTuple

from kh_site.prose.languages import as_markup, mark_for, spelt_as
from kh_site.prose.limits import SECRETS_LIMIT, ProseError, refusal
from kh_site.prose.malformed_tags import find_malformed_tag
from kh_site.prose.names import Names
from kh_site.prose.tokens import tokenise

TAG = re.compile(
    r"\[ {0,3}(?P<closes>/ {0,3})?(?P<word>private|note|language(?= {0,3}=)|(?<=/)language) {0,3}"
    r"(?:=(?P<names>[^\[\]\n]{0,2000}+))?\]",
    re.I | re.A,
)
#: RPoL's one pair of brackets, which may hold tags of its own: `[Private to Isolde: the key]`.
_IN_ONE = re.compile(
    r"\[(?P<word>private) to (?P<names>[^\[\]:\n]{1,200}+):"
    r"(?P<words>(?:[^\[\]]++|\[[^\[\]]{0,200}+\])*+)\]",
    re.I | re.A,
)
_ANY = re.compile(rf"{TAG.pattern}|\[private to ", re.I | re.A)
_WRAPPING = re.compile(r"(?<!\S)[*_~\"“]{1,5}\Z")
_MIRROR = str.maketrans("“", "”")


class Secret(NamedTuple):
    #: Where it stood in the open text.
    at: int
    text: str
    #: Its opening tag.
    tag: re.Match[str]
    #: None for a private passage.
    language: str | None = None

    @property
    def mark(self) -> str:
        """What the open text has in its place."""
        return "" if self.language is None else mark_for(self.language)


class _Pair(NamedTuple):
    opener: re.Match[str]
    inner: str
    end: int


def cut_secrets(text: str, languages: Collection[str] = ()) -> tuple[str, list[Secret]]:
    """The open text, and the secrets that were in it. `languages` give their own spelling."""
    kept: list[str] = []
    secrets: list[Secret] = []
    done = length = 0
    for opener, inner, end in _pairs(text):
        if len(secrets) == SECRETS_LIMIT:
            raise ProseError(
                f"A post holds {SECRETS_LIMIT} private passages at most, counting foreign words."
            )
        start, language = opener.start(), None
        if not inner.strip():
            cause = f"{opener[0]} has nothing in it. Put the secret before {_closer(opener)}."
            raise refusal(text, start, cause)
        if opener["word"].lower() == "language":
            language = spelt_as(opener["names"], languages)
        # Asterisks or speech marks left around nothing would show where a secret was.
        elif wrapping := _WRAPPING.search(text, max(done, start - 5), start):
            mirrored = wrapping[0][::-1].translate(_MIRROR)
            if text.startswith(mirrored, end):
                start, end = wrapping.start(), end + len(mirrored)
                inner = wrapping[0] + inner.strip() + mirrored
        secrets.append(Secret(length + start - done, inner, opener, language))
        kept.append(text[done:start] + as_markup(secrets[-1].mark))
        length, done = length + len(kept[-1]), end
    return "".join([*kept, text[done:]]), secrets


def cut_checked_secrets(
    text: str, names: Names, languages: Collection[str] = ()
) -> tuple[str, list[Secret]]:
    """The same, for a text that its writer can still mend."""
    _refuse_malformed_tags(text, names)
    rest, secrets = cut_secrets(text, languages)
    # The two sides of a cut could meet and spell a tag.
    if secrets and (TAG.search(rest) or find_malformed_tag(rest, names)):
        raise ProseError("A private passage stands in the middle of another private tag.")
    for secret in secrets:
        if _IN_ONE.search(secret.text):
            raise ProseError("One secret cannot stand inside another. Put it after.")
        if secret.tag.re is _IN_ONE and _closes_too_often(rest[secret.at :]):
            cause = "It is not clear which “]” ends this secret. Write [private=Name]…[/private]."
            raise refusal(text, secret.tag.start(), cause)
    return rest, secrets


def disarmed(text: str) -> str:
    """With round brackets on anything that would open or close a secret."""
    while found := TAG.search(text) or _IN_ONE.search(text):
        text = found.re.sub(lambda tag: f"({tag[0][1:-1]})", text)
    return text


def _refuse_malformed_tags(text: str, names: Names) -> None:
    without_tags = TAG.sub(lambda tag: "·" * len(tag[0]), text)
    without_tags = _IN_ONE.sub(lambda tag: f"·{tag['words']}·", without_tags)
    if malformed := find_malformed_tag(without_tags, names):
        raise refusal(
            malformed.within,
            malformed.at,
            f"“{malformed.text}” looks like a try at a private passage, and everyone would read "
            "it. Write [private=Name]the secret[/private] or [language=Name]the words[/language], "
            "or reword it if it is no secret.",
        )


def _closes_too_often(text: str) -> bool:
    depth = 0
    for bracket in re.findall(r"[\[\]]", text):
        depth += 1 if bracket == "[" else -1
        if depth < 0:
            return True
    return False


def _pairs(text: str) -> Iterator[_Pair]:
    starts = [found.start() for found in _ANY.finditer(text)]
    literal = [t for t in tokenise(text) if t.kind in ("code", "pre", "escape")] if starts else []
    literal_starts = [token.start for token in literal]
    opener, done = None, 0
    for start in starts:
        tag = TAG.match(text, start) or (None if opener else _IN_ONE.match(text, start))
        if tag is None:
            continue
        if start < done:
            raise refusal(text, start, "One secret cannot stand inside another. Put it after.")
        before = bisect_right(literal_starts, start)
        if before and start < literal[before - 1].end:
            cause = "is between backticks or after a backslash, where it would hide nothing."
            raise refusal(text, start, f"{tag[0]} {cause} Take those away.")
        if tag.re is _IN_ONE:
            done = tag.end()
            yield _Pair(tag, tag["words"].lstrip(" "), done)
        elif not tag["closes"]:
            if opener:
                cause = f"{opener[0]} is still open at {tag[0]}. Close it with {_closer(opener)}."
                raise refusal(text, opener.start(), cause)
            opener = tag
        elif not opener:
            raise refusal(text, start, f"{tag[0]} closes a passage that was never opened.")
        elif tag["word"].lower() != opener["word"].lower() or tag["names"] is not None:
            cause = f"{opener[0]} must end with {_closer(opener)}, and not {tag[0]}."
            raise refusal(text, start, cause)
        else:
            yield _Pair(opener, text[opener.end() : start], tag.end())
            opener = None
    if opener:
        cause = f"{opener[0]} is never closed. End the secret with {_closer(opener)}."
        raise refusal(text, opener.start(), cause)


def _closer(opener: re.Match[str]) -> str:
    return "the “]”" if opener.re is _IN_ONE else f"[/{opener['word'].lower()}]"
