from datetime import datetime

from django import template
from django.utils import dateformat, timezone
from django.utils.text import get_text_list

from characters.sheets.models import Character

register = template.Library()


@register.filter
def dates(began: datetime, ended: datetime) -> str:
    """The days in the reader's zone: "3 May to 9 June 2026"."""
    first, last = timezone.localdate(began), timezone.localdate(ended)
    end = dateformat.format(last, "j F Y")
    if first == last:
        return end
    shown = "j F Y" if first.year != last.year else "j F" if first.month != last.month else "j"
    return f"{dateformat.format(first, shown)} to {end}"


@register.filter
def listed(names: list[str]) -> str:
    return get_text_list(names, "and")


@register.filter
def standing(character: Character) -> str:
    """What the cast list says under a name."""
    if character.player:
        words = character.played_by_line
    else:
        words = "An NPC" if character.is_known else "An NPC whom the Players have not met"
    return f"{words}, now retired" if character.retired_at else words
