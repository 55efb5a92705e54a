"""What an entry says, apart from any Land or database."""

import unicodedata
from dataclasses import dataclass, fields
from decimal import Decimal

from kh_site.numbers import amount, signed

MAX_MODIFIER = 999
#: Of one modifier in one Act, once it is scaled.
MAX_VALUE = 9_999
MAX_AMOUNT = 1_000_000
MAX_ENTRIES = 10_000
LIMITS = {"situation": 120, "unit": 30, "category": 60, "keywords": 500, "notes": 2_000}


@dataclass(frozen=True)
class Ruling:
    """Flat, or with `per`: the modifier once for each whole `per` units past `beyond`."""

    situation: str
    modifier: int
    per: Decimal | int | None = None
    unit: str = ""
    beyond: Decimal | int | None = None
    category: str = ""
    keywords: str = ""
    notes: str = ""

    @property
    def key(self) -> str:
        return key_of(self.situation)

    @property
    def scale(self) -> tuple[object, ...]:
        """The part that decides a value."""
        return (self.modifier, self.per, self.unit, self.beyond or 0)

    def value_at(self, quantity: Decimal | int | None) -> int:
        if not self.per:
            return self.modifier
        past = max(Decimal(quantity or 0) - (self.beyond or 0), Decimal(0))
        return self.modifier * int(past // self.per)

    def label_at(self, quantity: Decimal | None) -> str:
        if quantity is None:
            return self.situation
        return f"{self.situation}, {self.measure(quantity)}"

    def measure(self, quantity: Decimal | int) -> str:
        return f"{amount(Decimal(quantity))} {self.unit_for(quantity)}".strip()

    def unit_for(self, quantity: Decimal | int) -> str:
        if quantity != 1:
            return self.unit
        if self.unit in _SINGULAR:
            return _SINGULAR[self.unit]
        is_plural = len(self.unit) > 3 and self.unit.isalpha() and not self.unit.endswith("ss")
        return self.unit.removesuffix("s") if is_plural else self.unit

    @property
    def scaling(self) -> str:
        """As in "for every 2 feet beyond 12"."""
        if not self.per:
            return ""
        step = self.unit_for(1) if self.per == 1 and self.unit else self.measure(self.per)
        beyond = f" beyond {amount(Decimal(self.beyond))}" if self.beyond else ""
        return f"for every {step}{beyond}"

    @property
    def rule(self) -> str:
        return f"{signed(self.modifier)} {self.scaling}".strip()

    def faults(self) -> dict[str, str]:
        """What is wrong with it, by field."""
        found = {}
        for name, limit in LIMITS.items():
            if (length := len(getattr(self, name))) > limit:
                found[name] = f"That is {length:,} characters, over the limit of {limit:,}."
        if not self.key:
            found["situation"] = "Name the situation."
        if abs(self.modifier) > MAX_MODIFIER:
            found["modifier"] = f"Give a whole number from −{MAX_MODIFIER} to {MAX_MODIFIER}."
        if self.per is None and (self.unit or self.beyond):
            found["per"] = "Say how many make one step, such as 2, or clear “unit” and “beyond”."
        if self.per is not None and not 0 < self.per <= MAX_AMOUNT:
            found["per"] = f"A step is more than 0, and {MAX_AMOUNT:,} at most."
        if self.beyond is not None and not 0 <= self.beyond <= MAX_AMOUNT:
            found["beyond"] = f"Give a number from 0 to {MAX_AMOUNT:,}."
        return found

    def changes_to(self, new: "Ruling") -> list[str]:
        """Each difference in words."""
        pairs = [("Ruling", self.rule, new.rule)] + [
            (name.title(), f"“{getattr(self, name)}”", f"“{getattr(new, name)}”")
            for name in ("situation", "category", "keywords", "notes")
        ]
        return [
            f"{name}: {before} → {after}".replace("“”", "none")
            for name, before, after in pairs
            if before != after
        ]


FIELDS = tuple(field.name for field in fields(Ruling))
_SINGULAR = {"feet": "foot", "inches": "inch", "men": "man", "people": "person", "enemies": "enemy"}


def key_of(situation: str) -> str:
    """Two situations with one key are the same entry."""
    folded = unicodedata.normalize("NFKC", situation).casefold().replace("’", "'")
    return " ".join(folded.split())
