"""Draws a file's texts afresh. No HTML is taken from it, and a doubt narrows the readers."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django.utils.html import linebreaks

from acts.land_format.ids import Import
from characters.sheets.models import Written
from kh_site import prose
from kh_site.prose.elements import read_html
from kh_site.prose.secrets import TAG, cut_secrets
from kh_site.prose.tokens import clean

Audience = frozenset[int] | None
CREATORS: Audience = frozenset()


def names_shown(html: str) -> tuple[list[str], dict[str, int]]:
    """The names that a drawn post marks as mentions, and the colour of each NPC that speaks.

    They are as they were typed, so a Character who has since been renamed is still marked.
    """
    mentions, voices = set(), {}
    if 'class="mention"' in html or " voice-" in html:
        for element in read_html(html).descendants():
            match element.classes:
                case ["mention"] if element.text.startswith("@"):
                    mentions.add(element.text[1:])
                case ["npc-line", voice]:
                    voices[next(element.descendants()).text] = int(voice.removeprefix("voice-"))
    return sorted(mentions), voices


def draw_version(version: dict[str, Any], run: Import) -> list[prose.Passage]:
    """One for each of the version's passages in the file.

    The file says twice who reads what: in the typed text, and in the passages. Where the parser
    has changed, the two can differ, and then each passage is drawn alone from its own markup.
    """
    given = version["passages"]
    audiences = [None if one["readers"] is None else frozenset(one["readers"]) for one in given]
    names = {name: number for number, name in enumerate(version["mentions"])}
    secrets = [audience for audience in audiences if audience is not None]
    languages = [one["language"] for one in given if one.get("language")]
    try:
        drawn = prose.parse_again(version["text"], secrets, names, version["voices"], languages)
    except prose.ProseError:
        drawn = []
    meant = [(who, _words(one["markup"])) for who, one in zip(audiences, given, strict=True)]
    if [(one.audience, _words(one.source)) for one in drawn] != meant:
        drawn = _draw_each(version, audiences, names, run)
    return [
        replace(one, mentions=_within(stated["mentions"], one.audience))
        for one, stated in zip(drawn, given, strict=True)
    ]


def _draw_each(
    version: dict[str, Any], audiences: Sequence[Audience], names: dict[str, int], run: Import
) -> list[prose.Passage]:
    secret, drawn, is_doubtful = _secret_words(version["text"]), [], False
    for stated, audience in zip(version["passages"], audiences, strict=True):
        markup = stated["markup"]
        try:
            [passage] = prose.parse_again(markup, [], names, version["voices"])
        except ValueError:
            passage = prose.Passage(markup, linebreaks(markup, True), None, markup, CREATORS)
        if passage.audience == CREATORS or (audience is None and secret & set(_words(markup))):
            audience, is_doubtful = CREATORS, True
        language = "" if audience is None else stated.get("language", "")
        drawn.append(replace(passage, audience=audience, language=language))
    run.doubts += is_doubtful
    return drawn


def _secret_words(typed: str) -> set[str]:
    """Those that stand only inside private tags. Past a tag that has no pair, they all do."""
    text = clean(typed)
    try:
        rest, secrets = cut_secrets(text)
        hidden = " ".join(one.text for one in secrets)
    except prose.ProseError:
        rest, hidden = TAG.split(text, 1)[0], text
    return set(_words(hidden)) - set(_words(rest))


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def _within(mentioned: Sequence[int], audience: Audience) -> frozenset[int]:
    return frozenset(mentioned) if audience is None else audience.intersection(mentioned)


def draw_text(source: str, run: Import, *, is_confidential: bool = False) -> str | None:
    """HTML for a text with one audience. None if the parser refuses it, as it may a secret."""
    try:
        return prose.render(source, is_confidential=is_confidential)
    except prose.ProseError:
        run.doubts += not is_confidential
        return None


def draw_written(row: Written, run: Import) -> None:
    """A description that is refused shows nothing until it is edited. Its text is kept."""
    if not row.source.strip():
        return
    html = draw_text(row.source, run, is_confidential=row.is_confidential)
    if html is not None:
        row.html, row.renderer = html, prose.RENDERER_VERSION
    elif row.is_confidential:
        row.html = linebreaks(row.source, autoescape=True)
