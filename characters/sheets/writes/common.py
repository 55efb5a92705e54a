"""The locking, checks and history that every change to a sheet shares."""

import unicodedata
from collections.abc import Iterable, Sized
from typing import TypeVar

from django.core.exceptions import PermissionDenied, ValidationError

from characters.sheets.models import Character, Condition, Possession, SheetChange, Skill
from kh_site.accounts.models import User
from kh_site.lands.access import require_creator
from kh_site.lands.viewer import Viewer
from kh_site.web.forms import check_length, refused_under

Named = TypeVar("Named", Skill, Condition, Possession)


def record_change(
    *,
    actor: User,
    character: Character,
    summary: str,
    for_creators_only: bool = False,
    earlier_text: str = "",
    heir: User | None = None,
) -> None:
    SheetChange.objects.create(
        character=character,
        actor=actor,
        summary=summary,
        heir=heir,
        earlier_text=earlier_text,
        # An NPC's past stays the Creators' even if a Player takes the Character over.
        for_creators_only=for_creators_only or character.is_npc,
    )


def record_changes(actor: User, changes: Iterable[tuple[Character, str]]) -> None:
    """Many summaries at once."""
    SheetChange.objects.bulk_create(
        SheetChange(character=one, actor=actor, summary=summary, for_creators_only=one.is_npc)
        for one, summary in changes
    )


def lock(character: Character) -> None:
    """Queue behind other changes to this sheet, and see what they did."""
    character.refresh_from_db(
        fields=[
            "name",
            "tagline",
            "player",
            "species",
            "is_known",
            "voice",
            "portrait",
            "retired_at",
        ],
        from_queryset=Character.objects.select_for_update(no_key=True),
    )


def open_as_creator(actor: User, character: Character) -> None:
    require_creator(actor, character.land)
    lock(character)


def open_as_player_or_creator(actor: User, character: Character) -> None:
    lock(character)
    if not character.is_open_to(Viewer(actor)):
        raise PermissionDenied("Only the Character’s Player or a Creator may do that.")


def one_line(text: str, limit: int, field: str = "name") -> str:
    line = unicodedata.normalize("NFC", " ".join(text.split()))
    with refused_under(field):
        check_length(line, limit)
    return line


def a_name(text: str, limit: int) -> str:
    if name := one_line(text, limit):
        return name
    raise ValidationError({"name": "Give it a name."})


def find_named(name: str, among: Iterable[Named]) -> Named | None:
    return next((row for row in among if row.name.casefold() == name.casefold()), None)


def require_room(held: Sized, limit: int, what: str) -> None:
    if len(held) >= limit:
        raise ValidationError({"name": f"A sheet holds {limit} {what} at most."})
