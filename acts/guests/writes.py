"""Adding and removing guest writers. Whatever adds, claims or removes one locks the Land."""

import unicodedata
from collections.abc import Iterator, Mapping
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import ForeignObjectRel, QuerySet

from acts.guests.models import Guest
from acts.notices.models import Notice
from characters.sheets.models import Character
from characters.sheets.writes.common import open_as_creator, record_change
from kh_site.accounts.models import User
from kh_site.ids import new_public_id
from kh_site.lands.access import lock_land, require_creator
from kh_site.lands.models import Land

GUEST_LIMIT = 2_000
NAME_LIMIT = 80


def clean_guest_name(name: str) -> str:
    """On one line and cut to fit, since no old post is refused for its author's name."""
    letters = (" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in name)
    line = unicodedata.normalize("NFC", " ".join("".join(letters).split()))
    return line[:NAME_LIMIT].strip() or "Unknown"


@transaction.atomic
def add_guest(*, actor: User, land: Land, name: str, role: str = "") -> Guest:
    """A new one, even if the Land has a guest or a member of that name."""
    require_creator(actor, land)
    lock_land(land)
    if land.guests.count() >= GUEST_LIMIT:
        raise ValidationError(f"A Land holds {GUEST_LIMIT:,} guest writers at most.")
    return store_guest(land, name, role)


def store_guest(land: Land, name: str, role: str) -> Guest:
    """For a write that has checked its actor and the limit."""
    name, public_id = clean_guest_name(name), new_public_id()
    # No chosen name has a space in it.
    user = User(username=f"Guest writer {public_id}", guest_name=name, is_active=False)
    user.set_unusable_password()
    user.save()
    return Guest.objects.create(public_id=public_id, land=land, user=user, role=role)


@transaction.atomic
def guests_named(*, actor: User, land: Land, roles: Mapping[str, str]) -> dict[str, Guest]:
    """The guest of each name in `roles`, added with that role if the Land has none.

    Call it in each transaction that writes as them: nobody can claim them until that ends.
    """
    require_creator(actor, land)
    lock_land(land)
    known = {guest.name: guest for guest in land.guests.select_related("user").order_by("-pk")}
    for typed, role in roles.items():
        if (name := clean_guest_name(typed)) not in known:
            known[name] = add_guest(actor=actor, land=land, name=name, role=role)
    return {typed: known[clean_guest_name(typed)] for typed in roles}


@transaction.atomic
def give_to_guest(*, actor: User, character: Character, guest: Guest) -> None:
    """Make an NPC the guest's. Whoever claims the guest then plays them."""
    open_as_creator(actor, character)
    if not character.is_npc or character.is_throwaway or character.land_id != guest.land_id:
        raise ValidationError(f"{character} is not an NPC on the roster of {guest.land}.")
    character.player, character.is_known, character.awaits_player = guest.user, True, False
    character.save(update_fields=["player", "is_known", "awaits_player"])
    record_change(actor=actor, character=character, summary="Handed to", heir=guest.user)


@transaction.atomic
def remove_unused_guests(*, actor: User, land: Land) -> int:
    """Those to whom nothing points any more."""
    require_creator(actor, land)
    lock_land(land)
    unused = set(land.guests.values_list("user", flat=True))
    for rows, field in links_to_users():
        unused -= set(
            rows.filter(**{f"{field}__in": unused}).values_list(field, flat=True).distinct()
        )
    User.objects.filter(pk__in=unused).delete()
    return len(unused)


def forget_placeholders() -> None:
    """Call it after deleting a Land, which takes its guests but not their placeholders."""
    User.objects.exclude(guest_name="").filter(guest=None).delete()


def links_to_users() -> Iterator[tuple[QuerySet[Any], str]]:
    """The rows of each model that can point at a placeholder, with the field that does.

    Notices are left out, to be deleted with it: nobody was there to be told.
    """
    for link in User._meta.get_fields(include_hidden=True):
        if isinstance(link, ForeignObjectRel) and link.related_model not in (Guest, Notice):
            yield link.field.model._base_manager.order_by(), link.field.name


def require_unclaimed(guest: Guest) -> None:
    lock_land(guest.land)
    if not Guest.objects.filter(pk=guest.pk).exists():
        raise ValidationError(f"{guest} has been claimed already.")
