"""Access checks for a game's own sheets and settings. Another game's Land is a 404."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.shortcuts import get_object_or_404

from characters.sheets.models import Character
from kh_site.accounts.models import User
from kh_site.lands.access import require_member
from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer


def land_to_set_up(viewer: Viewer, slug: str, game: str) -> Land:
    return get_object_or_404(Land.objects.run_by(viewer), slug=slug, game=game)


def character_to_set_up(viewer: Viewer, public_id: str, game: str) -> Character:
    characters = Character.objects.run_by(viewer).select_related("land")
    return get_object_or_404(characters, public_id=public_id, land__game=game)


def about(character: Character, **more: Any) -> dict[str, Any]:
    """The context of a page about a Character."""
    return {"character": character, "land": character.land, "tab": "characters", **more}


def require_in_hand(actor: User, character: Character) -> Viewer:
    viewer = require_member(actor, character.land)
    if not character.is_open_to(viewer):
        raise PermissionDenied("Only a Character’s own Player, or a Creator, may do that.")
    return viewer


def lock_sheets(*characters: Character) -> None:
    """Queue behind other writers of these sheets. Lock a scene first, if at all."""
    rows = Character.objects.filter(pk__in=[one.pk for one in characters]).order_by("pk")
    list(rows.select_for_update(no_key=True).values_list("pk"))
