from typing import Any

from django import forms

from acts.fights.npc_line import split_number
from characters.sheets.models import Character
from characters.sheets.names import NAME_LIMIT
from kh_site.prose.names import fold
from kh_site.web.forms import LineField, TextField

PASTE_LIMIT = 10_000


class PasteForm(forms.Form):
    skills = TextField(limit=PASTE_LIMIT, rows=8, label="Skills, each with its number")


class CopyForm(forms.Form):
    name = LineField(limit=NAME_LIMIT, label="Name of the copy")
    is_known = forms.BooleanField(
        label="The Players know of this NPC",
        required=False,
        help_text="Until they do, only Creators see the name and the sheet.",
    )

    def __init__(self, data: Any, *, character: Character) -> None:
        super().__init__(data, initial={"name": _next_name(character)})


def _next_name(character: Character) -> str:
    """A second Guard is Guard 2."""
    base, number = split_number(character.name)
    roster = character.land.characters.on_roster()
    taken = set(map(fold, [character.name, *roster.values_list("name", flat=True)]))
    name = character.name
    while fold(name) in taken:
        number += 1
        name = f"{base[: NAME_LIMIT - len(str(number)) - 1]} {number}"
    return name
