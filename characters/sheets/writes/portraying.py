"""Writes for a Character's description, portrait and notes."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import QuerySet

from characters.sheets.models import VOICES, Character, Description, Note, SheetChange
from characters.sheets.models.texts import Written
from characters.sheets.writes.common import (
    lock,
    one_line,
    open_as_player_or_creator,
    record_change,
    record_changes,
)
from kh_site.accounts.models import User
from kh_site.lands.access import require_creator, require_member
from kh_site.lands.models import Land
from kh_site.pictures.models import Picture

TAGLINE_LIMIT = 160
NOTES_REWRITTEN = "Creators’ notes rewritten"


@transaction.atomic
def describe_character(
    *,
    actor: User,
    character: Character,
    tagline: str,
    body: str,
    voice: int | None = None,
    seen: int | None = None,
) -> None:
    open_as_player_or_creator(actor, character)
    tagline = one_line(tagline, TAGLINE_LIMIT, "tagline")
    if voice is not None and voice not in range(VOICES):
        raise ValidationError({"voice": "Choose one of the colours."})
    description = Description.objects.get_or_create(character=character)[0]
    earlier = description.source
    if description.rewrite(body, version_opened=seen):
        description.save()
        summary = _described(earlier)
        record_change(actor=actor, character=character, summary=summary, earlier_text=earlier)
    if tagline != character.tagline:
        record_change(actor=actor, character=character, summary=_in_a_line(tagline))
    character.tagline = tagline
    character.voice = character.voice if voice is None else voice
    character.save(update_fields=["tagline", "voice"])


@transaction.atomic
def set_portrait(*, actor: User, character: Character, picture: Picture | None) -> None:
    open_as_player_or_creator(actor, character)
    # As a portrait it is shown to every reader, so it must not be someone else's secret map.
    if picture and (picture.land_id, picture.uploaded_by_id) != (character.land_id, actor.pk):
        raise PermissionDenied("A portrait must be a picture that you uploaded to this Land.")
    if character.portrait != picture:
        character.portrait = picture
        character.save(update_fields=["portrait"])
        summary = "New portrait" if picture else "Portrait removed"
        record_change(actor=actor, character=character, summary=summary)


@transaction.atomic
def write_note(
    *,
    actor: User,
    character: Character,
    body: str,
    for_creators: bool = False,
    seen: int | None = None,
) -> None:
    """The actor's own notes, or the Creators' shared ones. Own notes leave no history."""
    viewer = (require_creator if for_creators else require_member)(actor, character.land)
    lock(character)
    if not (character.is_known or viewer.runs(character.land)):
        raise PermissionDenied("You have not met that Character.")
    note = Note.objects.get_or_create(character=character, owner=None if for_creators else actor)[0]
    earlier = note.source
    if note.rewrite(body, version_opened=seen):
        note.save()
        if for_creators and earlier:
            record_change(
                actor=actor,
                character=character,
                summary=NOTES_REWRITTEN,
                earlier_text=earlier,
                for_creators_only=True,
            )


@transaction.atomic
def set_taglines(*, actor: User, land: Land, taglines: Mapping[Character, str]) -> None:
    """For many sheets, which the caller has locked."""
    _require_creator_of(actor, land, taglines)
    changed = []
    for character, typed in taglines.items():
        if (tagline := one_line(typed, TAGLINE_LIMIT, "tagline")) != character.tagline:
            character.tagline = tagline
            changed.append(character)
    Character.objects.bulk_update(changed, ["tagline"])
    record_changes(actor, [(one, _in_a_line(one.tagline)) for one in changed])


@transaction.atomic
def store_texts(
    *,
    actor: User,
    land: Land,
    descriptions: Mapping[Character, Written],
    notes: Mapping[Character, Written],
) -> None:
    """For many sheets, which the caller has locked. Each text is drawn, and not yet saved.

    The notes are the Creators'.
    """
    _require_creator_of(actor, land, [*descriptions, *notes])
    history = [
        SheetChange(
            character=one,
            actor=actor,
            summary=_described(earlier),
            earlier_text=earlier,
            for_creators_only=one.is_npc,
        )
        for one, earlier in _replace(Description.objects.all(), descriptions)
    ]
    history += [
        SheetChange(
            character=one,
            actor=actor,
            summary=NOTES_REWRITTEN,
            earlier_text=earlier,
            for_creators_only=True,
        )
        for one, earlier in _replace(Note.objects.filter(owner=None), notes)
        if earlier
    ]
    SheetChange.objects.bulk_create(history)


def _replace(
    rows: QuerySet[Any], texts: Mapping[Character, Written]
) -> list[tuple[Character, str]]:
    """Gives each Character whose text has changed, with the earlier one."""
    held = {row.character_id: row for row in rows.filter(character__in=list(texts))}
    changed, new, altered = [], list[Any](), list[Any]()
    for character, text in texts.items():
        row = held.get(character.pk) or rows.model(character=character)
        if row.source != text.source:
            changed.append((character, row.source))
            row.source, row.html, row.renderer = text.source, text.html, text.renderer
            row.version += 1
            (altered if row.pk else new).append(row)
    rows.bulk_create(new)
    fields = ["source", "html", "renderer", "version"]
    rows.bulk_create(altered, update_conflicts=True, unique_fields=["id"], update_fields=fields)
    return changed


def _require_creator_of(actor: User, land: Land, characters: Iterable[Character]) -> None:
    require_creator(actor, land)
    if any(character.land_id != land.pk for character in characters):
        raise PermissionDenied("That Character is another Land’s.")


def _described(earlier: str) -> str:
    return "Description rewritten" if earlier else "Description written"


def _in_a_line(tagline: str) -> str:
    return f"In a line: “{tagline}”" if tagline else "Line removed"
