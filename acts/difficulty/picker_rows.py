"""The picker's three kinds of row. Each reads its own fields, and keeps what was typed."""

import hashlib
from collections.abc import Callable
from decimal import Decimal
from functools import cached_property
from typing import TypeVar

from django.http import QueryDict

from acts.difficulty.matching.quantities import read_quantity
from acts.difficulty.models import Entry
from acts.difficulty.new_ruling import SCALE, has_quantity, what_is_kept, with_scale_in_fields
from acts.difficulty.picker_values import RowValues
from acts.difficulty.precedent import precedent
from acts.difficulty.ruling import MAX_MODIFIER, MAX_VALUE, Ruling
from acts.difficulty.uses import Pick
from kh_site.numbers import amount, read_amount, read_whole, signed
from kh_site.web.versions import shown_in, version_of

Value = TypeVar("Value")


class Row:
    is_active = False

    def __init__(self, data: QueryDict, prefix: str, key: str) -> None:
        self.data, self.prefix, self.key = data, prefix, key
        self.id = f"{prefix}-{key}"
        self._errors: dict[str, str] = {}

    @cached_property
    def pick(self) -> Pick | None:
        pick = self._read() if self.is_active else None
        return None if self._errors else pick

    @property
    def errors(self) -> dict[str, str]:
        return {} if self.pick else self._errors

    def _read(self) -> Pick | None:
        raise NotImplementedError

    def _typed(self, field: str) -> str:
        # An entry may be on the page twice, as a suggestion and as a search result.
        texts = self.data.getlist(f"{self.prefix}-{field}-{self.key}")
        return next(filter(None, (" ".join(t.split()) for t in texts)), "")

    def _parse(self, field: str, read: Callable[[str], Value]) -> Value | None:
        try:
            return read(text) if (text := self._typed(field)) else None
        except ValueError as error:
            self._errors[field] = str(error)
            return None

    def _scaled(self, ruling: Ruling) -> tuple[int, Decimal | None]:
        if not ruling.per:
            return ruling.modifier, None
        quantity = self._parse("quantity", lambda text: read_quantity(text, ruling.unit))
        if quantity is None:
            self._errors.setdefault("quantity", f"How many {ruling.unit}?".replace(" ?", "?"))
        elif abs(ruling.value_at(quantity)) > MAX_VALUE:
            self._errors["quantity"] = f"That comes to more than {MAX_VALUE:,}. Check the number."
        return ruling.value_at(quantity), quantity


class OfferRow(Row):
    """A chip that the panel brought, such as a Character's condition."""

    def __init__(self, data: QueryDict, prefix: str, label: str, value: int) -> None:
        super().__init__(data, prefix, hashlib.sha256(f"{label} {value}".encode()).hexdigest()[:8])
        self.label, self.value = label, value
        self.is_active = self.key in data.getlist(f"{prefix}-offer")

    def _read(self) -> Pick:
        return Pick(self.label, self.value)


class EntryRow(Row):
    def __init__(self, data: QueryDict, prefix: str, entry: Entry, offered: str = "") -> None:
        super().__init__(data, prefix, entry.public_id)
        self.entry, self.ruling = entry, entry.ruling
        self.is_active = self.key in data.getlist(f"{prefix}-pick")
        self.quantity = self._typed("quantity") or ("" if self.is_active else offered)
        self.other_value = self._typed("value") if self.is_active else ""

    @cached_property
    def measured(self) -> Decimal | None:
        try:
            return read_quantity(self.quantity, self.ruling.unit) if self.ruling.per else None
        except ValueError:
            return None

    @property
    def shown_value(self) -> str:
        if self.pick:
            return signed(self.pick.value)
        if self.ruling.per and self.measured is None:
            return "?"
        return signed(self.ruling.value_at(self.measured))

    @property
    def unit(self) -> str:
        """What follows the quantity box: the unit, or what another unit comes to."""
        if self.measured is None or self.quantity == amount(self.measured):
            return self.ruling.unit
        return f"= {self.ruling.measure(self.measured)}"

    @property
    def note(self) -> str:
        return precedent(self.entry, self.pick) if self.pick else ""

    @property
    def values(self) -> RowValues:
        entry, scales = self.entry, bool(self.ruling.per)
        return RowValues(
            self.prefix,
            self.key,
            self.id,
            label=entry.situation,
            value=self.shown_value,
            quantity=self.quantity,
            note=f"{self.ruling.rule}. {self.note}" if scales else self.note,
            invalid=tuple(self.errors),
            errors=tuple(self.errors.values()),
            scales=scales,
            unit=self.unit,
            is_ticked=self.is_active,
            counted_in=self.ruling.unit,
            other_value=self.other_value,
            notes=entry.notes,
            credit=entry.credit,
            version=self.version,
        )

    @property
    def version(self) -> str:
        """Changes with what the entry comes to, and not with its wording or its notes."""
        ruling = self.ruling
        per, beyond = (
            amount(Decimal(number)) if number else "" for number in (ruling.per, ruling.beyond)
        )
        return version_of(ruling.modifier, per, ruling.unit, beyond)

    def _read(self) -> Pick:
        value, quantity = self._scaled(self.ruling)
        other = self._parse("value", lambda text: _whole(text, MAX_VALUE))
        if other is None and shown_in(self.data).get(self.id, self.version) != self.version:
            now = self.ruling.rule if self.ruling.per else signed(value)
            self._errors["entry"] = f"This entry has been changed to {now}. Check it, and go on."
        value = value if other is None else other
        return Pick(self.ruling.label_at(quantity), value, self.entry, quantity)


class RulingRow(Row):
    """A label and a value typed in play, which may scale."""

    #: The entry that the label turns out to name.
    entry: Entry | None = None

    def __init__(self, data: QueryDict, prefix: str, number: int) -> None:
        super().__init__(data, prefix, str(number))
        self.number = number + 1
        names = ("label", "value", "quantity", *SCALE)
        self._fields = with_scale_in_fields({name: Row._typed(self, name) for name in names})
        self.label, self.value = self._typed("label"), self._typed("value")
        self.scale = {name: self._typed(name) for name in ("per", "unit", "beyond", "quantity")}
        self.scales = any(self.scale.values())
        self.is_active = bool(self.label or self.value or self.scales)

    @property
    def note(self) -> str:
        if not self.pick:
            return ""
        comes_to = f"That comes to {signed(self.pick.value)}. " if self.scales else ""
        if not self.entry:
            return comes_to
        kept = what_is_kept(self.pick.ruling, self.entry.ruling)
        return comes_to + kept + precedent(self.entry, self.pick)

    @property
    def values(self) -> RowValues:
        return RowValues(
            self.prefix,
            self.key,
            self.id,
            label=self.label,
            value=self.value,
            quantity=self.scale["quantity"],
            note=self.note,
            invalid=tuple(self.errors),
            errors=tuple(self.errors.values()),
            scales=self.scales,
            unit=self.scale["unit"],
            number=self.number,
            per=self.scale["per"],
            beyond=self.scale["beyond"],
        )

    def _typed(self, field: str) -> str:
        return self._fields[field]

    def _read(self) -> Pick | None:
        if self.value and not self.scales and (self.entry or has_quantity(self.label)):
            # As a correction has them, with a quantity and a value that an entry could not hold.
            once = self._parse("value", lambda text: _whole(text, MAX_VALUE))
            return Pick(self.label, once or 0, self.entry)
        modifier = self._parse("value", lambda text: _whole(text, MAX_MODIFIER))
        if not self.value:
            self._errors["value"] = "Give it a value, such as −2."
        per, beyond = self._parse("per", read_amount), self._parse("beyond", read_amount)
        ruling = Ruling(self.label, modifier or 0, per, self.scale["unit"], beyond)
        for field, fault in ruling.faults().items():
            self._errors.setdefault("label" if field == "situation" else field, fault)
        if self.scale["quantity"] and not self.scale["per"]:
            self._errors.setdefault("per", "Say how many make one step, such as 2.")
        if self._errors:
            return None
        value, quantity = self._scaled(ruling)
        return Pick(ruling.label_at(quantity), value, self.entry, quantity, ruling)


def _whole(text: str, most: int) -> int:
    try:
        if abs(number := read_whole(text)) <= most:
            return number
    except ValueError:
        pass
    raise ValueError(f"Give a whole number from −{most:,} to {most:,}.")
