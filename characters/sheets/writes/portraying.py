"""Writes for a Character's description, portrait and notes."""

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction

from characters.sheets.models import VOICES, Character, Description, Note
from characters.sheets.writes.common import lock, one_line, open_as_player_or_creator, record_change
from kh_site.accounts.models import User
from kh_site.lands.access import require_creator, require_member
from kh_site.pictures.models import Picture

TAGLINE_LIMIT = 160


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
        summary = "Description rewritten" if earlier else "Description written"
        record_change(actor=actor, character=character, summary=summary, earlier_text=earlier)
    if tagline != character.tagline:
        summary = f"In a line: “{tagline}”" if tagline else "Line removed"
        record_change(actor=actor, character=character, summary=summary)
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
                summary="Creators’ notes rewritten",
                earlier_text=earlier,
                for_creators_only=True,
            )
