"""A post as passages, each with one audience."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from kh_site.prose.blocks import read_blocks
from kh_site.prose.drawing import draw
from kh_site.prose.limits import POST_LIMIT, ProseError, refusal
from kh_site.prose.malformed_tags import find_malformed_tag
from kh_site.prose.markup import write_markup
from kh_site.prose.names import Names
from kh_site.prose.page_links import check_count, number_links, without_links
from kh_site.prose.runs import tidy
from kh_site.prose.secrets import TAG, Secret, audience_of, cut_checked_secrets, cut_secrets
from kh_site.prose.speech import pick_out, with_voices
from kh_site.prose.tokens import clean
from kh_site.prose.tree import Block, asides_of, has, nest, words_of


@dataclass(frozen=True)
class Passage:
    """Open passages join without a seam: `html` end to end, `text` and `source` by a blank line."""

    #: Markup that gives these words again, with no private tag and no trace of one.
    source: str
    html: str
    #: The HTML without its out-of-character talk, or None if it has none.
    story_html: str | None
    #: Every word, spoilers too. To show it to a reader, use `to_text(html)`.
    text: str
    #: None for an open passage. Otherwise the Characters named: none means Creators only.
    audience: frozenset[int] | None
    mentions: frozenset[int] = frozenset()
    #: The public ids of the pictures shown.
    pictures: frozenset[str] = frozenset()
    #: The text of each out-of-character aside.
    ooc: tuple[str, ...] = ()
    #: What each numbered link in the HTML names, as it was typed.
    links: tuple[str, ...] = ()


def parse(
    source: str, names: Mapping[str, int], voices: Mapping[str, int] | None = None
) -> list[Passage]:
    """`names` gives the id of each Character that the writer may address, and `voices` the colour
    of each NPC among them.

    The open text is read as if its secrets had never been there. Each secret then follows the
    paragraph, quote or spoiler that it stood in.
    """
    known = Names(names)
    text, secrets = cut_checked_secrets(_checked(source), known)
    audiences = [audience_of(secret, known) for secret in secrets]
    passages = _passages(text, secrets, audiences, known, Names(voices or {}))
    check_count(len({named for passage in passages for named in passage.links}))
    return passages


def parse_again(
    source: str,
    audiences: Sequence[frozenset[int]],
    names: Mapping[str, int],
    voices: Mapping[str, int] | None = None,
) -> list[Passage]:
    """A stored text. Its secrets keep their `audiences`, whatever the Characters are called now."""
    text, secrets = cut_secrets(clean(source))
    if len(secrets) != len(audiences):
        raise ProseError("Its private passages are no longer where they were.")
    return _passages(text, secrets, audiences, Names(names), Names(voices or {}))


def _passages(
    text: str,
    secrets: list[Secret],
    audiences: Sequence[frozenset[int]],
    known: Names,
    voices: Names,
) -> list[Passage]:
    blocks, places = read_blocks(text, gaps=[secret.at for secret in secrets])
    parts: list[tuple[list[Block], frozenset[int] | None]] = []
    done = 0
    for secret, place, audience in zip(secrets, places, audiences, strict=True):
        end = max(done, place.after)
        while done < end < len(blocks) and _share_a_frame(blocks[end - 1], blocks[end]):
            end += 1
        parts.append((blocks[done:end], None))
        parts.append((read_blocks(secret.text, under=place.marks)[0], audience))
        done = end
    parts.append((blocks[done:], None))
    if voices.ids:
        parts = [(with_voices(part, voices), audience) for part, audience in parts]
    return [_passage(part, audience, known) for part, audience in parts if part]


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
    passage = _passage(read_blocks(text)[0], None, nobody)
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


def _share_a_frame(before: Block, after: Block) -> bool:
    return bool(set(before.marks) & set(after.marks))


def _passage(blocks: list[Block], audience: frozenset[int] | None, names: Names) -> Passage:
    blocks, links = number_links([pick_out(block, names) for block in blocks])
    tree = nest(blocks)
    has_ooc = any(has(block.marks, "ooc") or _has_aside(block) for block in blocks)
    unquoted = [run for block in blocks if not has(block.marks, "quote") for run in block.runs]
    named = frozenset(int(m.value) for run in unquoted for m in run.marks if m.kind == "mention")
    return Passage(
        source=write_markup(tree),
        html=draw(tree),
        story_html=draw(nest(_story(blocks))) if has_ooc else None,
        text=words_of(tree),
        audience=audience,
        mentions=named if audience is None else named & audience,
        pictures=frozenset(r.picture.public_id for b in blocks for r in b.runs if r.picture),
        ooc=tuple(filter(None, asides_of(tree))),
        links=links,
    )


def _has_aside(block: Block) -> bool:
    return any(has(run.marks, "ooc") for run in block.runs)


def _story(blocks: list[Block]) -> Iterator[Block]:
    for block in blocks:
        runs = block.runs
        if _has_aside(block):
            runs = tidy(run for run in runs if not has(run.marks, "ooc"))
        if (runs or block.tag == "hr") and not has(block.marks, "ooc"):
            yield block._replace(runs=runs)
