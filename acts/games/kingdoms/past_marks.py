"""Earlier Writing and Creativity marks, shown as advice beside a new one."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from django.db.models import QuerySet
from rapidfuzz import fuzz

from acts.desk.models import Act, Mark
from acts.scenes.models import Order
from characters.sheets.models import Character
from kh_site.prepared import prepared

RECENT_MARKS = 5
#: How alike two names must be, out of 100, to be taken for one creation.
ALIKE = 88
_SMALL_WORDS = frozenset({"the", "a", "an", "of", "her", "his", "their", "s"})


@dataclass(frozen=True)
class Award:
    creation: str
    value: int
    given_at: datetime

    def is_for(self, creation: str) -> bool:
        return self.value > 0 and fuzz.token_set_ratio(_key(self.creation), _key(creation)) >= ALIKE

    def is_named_in(self, text: str) -> bool:
        name = _key(self.creation)
        return self.value > 0 and bool(name) and f" {name} " in f" {_key(text)} "


def awards_of(character: Character, before: Act | None = None) -> list[Award]:
    """The Character's Creativity so far, latest first."""
    return [Award(*row) for row in _awards(character, before)]


def earlier_award(awards: Iterable[Award], creation: str) -> Award | None:
    return next((award for award in awards if award.is_for(creation)), None)


def recent_writing(order: Order) -> list[int]:
    """The marks that this order's Player had for their last few in the Land, oldest first."""
    character = order.post.character
    assert character is not None
    return _writing(character.land_id, character.player_id, order)[::-1]


@prepared
def _awards(character: Character, before: Act | None) -> QuerySet[Mark, tuple[str, int, datetime]]:
    marks = Mark.objects.filter(act__character=character, name="Creativity").exclude(value=0)
    marks = marks.filter(act__lt=before.pk) if before else marks
    return marks.order_by("-act__pk").values_list("label", "value", "act__rolled_at")


@prepared
def _writing(land: int, player: int | None, order: Order) -> QuerySet[Mark, int]:
    marks = Mark.objects.filter(name="Writing", act__player=player, act__land=land)
    earlier = marks.exclude(act__order=order).order_by("-act__pk")
    return earlier.values_list("value", flat=True)[:RECENT_MARKS]


def _key(text: str) -> str:
    return " ".join(w for w in re.findall(r"\w+", text.casefold()) if w not in _SMALL_WORDS)
