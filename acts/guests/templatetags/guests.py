"""Guests and their invitations on the pages of lower layers."""

from typing import Any

from django import template
from django.http import HttpRequest

from acts.guests import inviting, reading
from acts.guests.models import PersonalInvitation
from characters.sheets.models import Character
from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer

register = template.Library()

#: The rest are folded away, unless they have been invited.
GUESTS_SHOWN = 12


@register.simple_tag
def invited_to(land: Land, viewer: Viewer) -> dict[str, Any]:
    """The Land's guests, and the invitations that carry only a Character."""
    links = reading.invitations_in(viewer, land)
    lines = reading.guest_lines(viewer, land, links)
    first, rest = lines[:GUESTS_SHOWN], lines[GUESTS_SHOWN:]
    return {
        "guests": first + [line for line in rest if line.invitations],
        "more_guests": [line for line in rest if not line.invitations],
        "players": [link for link in links if link.guest_id is None],
    }


@register.filter
def has_scene_in_play(land: Land) -> bool:
    return land.scenes.in_play().exists()


@register.filter
def is_free(character: Character) -> bool:
    return not inviting.why_not_free(character)


@register.filter
def link_from(invitation: PersonalInvitation, request: HttpRequest) -> str:
    return request.build_absolute_uri(invitation.get_absolute_url())
