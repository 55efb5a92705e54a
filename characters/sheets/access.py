"""How a view finds a Character. Hidden and missing are one 404."""

from django.shortcuts import get_object_or_404

from characters.sheets.models import Character, CharacterQuerySet
from kh_site.lands.viewer import Viewer


def character_to_read(viewer: Viewer, public_id: str) -> Character:
    return _one(Character.objects.visible_to(viewer), public_id)


def character_to_note(viewer: Viewer, public_id: str) -> Character:
    """For any member of the Land who knows of them."""
    return _one(Character.objects.visible_to(viewer).filter(land__in=viewer.member_of), public_id)


def character_to_open(viewer: Viewer, public_id: str) -> Character:
    """For their Player or a Creator."""
    return _one(Character.objects.open_to(viewer), public_id)


def character_to_run(viewer: Viewer, public_id: str) -> Character:
    return _one(Character.objects.run_by(viewer), public_id)


def _one(among: CharacterQuerySet, public_id: str) -> Character:
    return get_object_or_404(
        among.with_players().select_related("land", "species", "portrait"), public_id=public_id
    )
