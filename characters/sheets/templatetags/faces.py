"""Filters that draw a Character's portrait or monogram."""

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from characters.sheets.models import Character

register = template.Library()


@register.filter
def face(character: Character, size: str = "") -> SafeString:
    """A Character's portrait or monogram, to stand beside their name. Sizes: small, large."""
    # A Creator may speak as an unknown NPC, whose portrait the post's readers cannot fetch.
    return _face(character, size, shows_portrait=character.is_known)


@register.filter
def true_face(character: Character, size: str = "") -> SafeString:
    """The same, unknown NPCs too: for a Character found through `visible_to`."""
    return _face(character, size, shows_portrait=True)


def _face(character: Character, size: str, *, shows_portrait: bool) -> SafeString:
    if character.portrait_id and shows_portrait:
        return format_html(
            '<img class="face {}" src="/characters/{}/portrait/" alt="" loading="lazy">',
            size,
            character.public_id,
        )
    return format_html(
        '<span class="face voice-{} {}" aria-hidden="true">{}</span>',
        character.voice,
        size,
        character.monogram,
    )
