"""A post as passages, each with one audience."""

from collections.abc import Collection, Mapping, Sequence

from kh_site.prose.arranging import Arranger
from kh_site.prose.blocks import read_blocks
from kh_site.prose.languages import Languages, refuse_labels, speakers_of
from kh_site.prose.limits import POST_LIMIT, ProseError, refusal
from kh_site.prose.malformed_tags import find_malformed_tag
from kh_site.prose.names import Names
from kh_site.prose.page_links import check_count, without_links
from kh_site.prose.passage import Drawer, Passage
from kh_site.prose.secrets import TAG, Secret, cut_checked_secrets, cut_secrets
from kh_site.prose.tokens import clean


def parse(
    source: str,
    names: Mapping[str, int],
    voices: Mapping[str, int] | None = None,
    languages: Languages | None = None,
    other_languages: Collection[str] = (),
) -> list[Passage]:
    """`names` gives the id of each Character that the writer may address, and `voices` the colour
    of each NPC among them. The writer may use `languages`, and not the Land's `other_languages`.

    The open text is read as if its private passages had never been there, and with a mark for
    each stretch of foreign words.
    """
    known, languages = Names(names), languages or {}
    text, secrets = cut_checked_secrets(_checked(source), known, languages)
    refuse_labels(text, [*languages, *other_languages])
    audiences = [_audience_of(secret, known, languages, other_languages) for secret in secrets]
    passages = Arranger(Drawer(known), Names(voices or {})).passages(text, secrets, audiences)
    check_count(len({named for passage in passages for named in passage.links}))
    return passages


def parse_again(
    source: str,
    audiences: Sequence[frozenset[int]],
    names: Mapping[str, int],
    voices: Mapping[str, int] | None = None,
    languages: Collection[str] = (),
    *,
    curls: bool = True,
) -> list[Passage]:
    """A stored text. Its secrets keep their `audiences`, whatever has changed in the Land."""
    text, secrets = cut_secrets(clean(source), languages)
    if len(secrets) != len(audiences):
        raise ProseError("Its private passages are no longer where they were.")
    arranger = Arranger(Drawer(Names(names), curls), Names(voices or {}))
    return arranger.passages(text, secrets, audiences)


def _audience_of(
    secret: Secret, names: Names, languages: Languages, others: Collection[str]
) -> frozenset[int]:
    tag = secret.tag
    try:
        if secret.language is not None:
            return speakers_of(secret.language, languages, others)
        return frozenset() if tag["names"] is None else names.audience(tag["names"])
    except ProseError as error:
        raise refusal(tag.string, tag.start(), str(error)) from error


def render(source: str, *, is_confidential: bool = False) -> str:
    """HTML for text that has one audience, such as a description. A secret is refused.

    In confidential text, such as someone's own notes, a heading like "GM only:" is harmless.
    """
    text, nobody = _checked(source), Names({})
    cause = "A private passage cannot go here: all who can see this would read it."
    if tag := TAG.search(text):
        raise refusal(text, tag.start(), cause)
    if not is_confidential and (malformed := find_malformed_tag(text, nobody)):
        raise refusal(
            malformed.within, malformed.at, f"“{malformed.text}” looks like a secret. {cause}"
        )
    passage = Drawer(nobody).passage(read_blocks(text)[0], None)
    if passage.pictures:
        raise ProseError("A picture cannot go here. Pictures belong in posts and lore pages.")
    return without_links(passage.html)


def _checked(source: str) -> str:
    length = len(source) - source.count("\r\n")
    if length > POST_LIMIT:
        raise ProseError(
            f"That is {length:,} characters, {length - POST_LIMIT:,} over the limit of "
            f"{POST_LIMIT:,}."
        )
    return clean(source)
