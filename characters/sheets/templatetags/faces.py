from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from characters.sheets.models import Character

register = template.Library()


@register.filter
def face(character: Character, size: str = "") -> SafeString:
    """A Character's portrait or monogram, to stand beside their name. Sizes: small, large."""
    if character.portrait_id and character.is_known:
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
