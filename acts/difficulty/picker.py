"""The difficulty part of a resolution panel, for any game. It sits inside the panel's form."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from django.db.models import QuerySet
from django.http import QueryDict

from acts.difficulty.finding import Finder
from acts.difficulty.models import Entry, SceneModifier
from acts.difficulty.picker_rows import EntryRow, OfferRow, Row, RulingRow
from acts.difficulty.ruling import key_of
from acts.difficulty.scene_ticks import SceneTicks
from acts.difficulty.uses import Pick, entries_called
from kh_site.lands.models import Land
from kh_site.numbers import amount
from kh_site.prepared import prepared

__all__ = ["Pick", "Picker"]

MAX_ROWS = 30
BLANK_ROWS = 3
MOST_USED = 5
FOUND = 6


class Picker:
    """Reads the picks from a panel's data, and holds what `_picker.html` shows.

    `text` is the order to suggest from. `offers` are the panel's own (label, value) chips.
    `standing` are the scene's modifiers, and None where there is no scene to set one for.
    """

    def __init__(
        self,
        land: Land,
        data: QueryDict | None = None,
        *,
        text: str = "",
        prefix: str = "difficulty",
        offers: Sequence[tuple[str, int]] = (),
        standing: Sequence[SceneModifier] | None = None,
    ) -> None:
        self.land, self.text, self.prefix = land, text, prefix
        self.data = data if data is not None else QueryDict()
        self.has_scene = standing is not None
        self.scene_ticks = SceneTicks(
            standing or (), data if self.has_scene else None, f"{prefix}-scene"
        )
        self.offers = [OfferRow(self.data, prefix, *offer) for offer in dict.fromkeys(offers)]
        self.query = self.data.get(f"{prefix}-find", "").strip()
        self._ticked = list(dict.fromkeys(self.data.getlist(f"{prefix}-pick")))

    @staticmethod
    def data_for(picks: Iterable[Pick | tuple[str, int]], prefix: str = "difficulty") -> QueryDict:
        """The data of a picker in which these are already picked."""
        data, free = QueryDict(mutable=True), 0
        for each in picks:
            pick = each if isinstance(each, Pick) else Pick(*each)
            if pick.entry:
                key = pick.entry.public_id
                data.appendlist(f"{prefix}-pick", key)
                if pick.quantity is not None:
                    data[f"{prefix}-quantity-{key}"] = amount(pick.quantity)
                if pick.value != pick.entry.ruling.value_at(pick.quantity):
                    data[f"{prefix}-value-{key}"] = str(pick.value)
            else:
                data[f"{prefix}-label-{free}"] = pick.label
                data[f"{prefix}-value-{free}"] = str(pick.value)
                free += 1
        return data

    def is_valid(self) -> bool:
        return not (self.error or self.scene_ticks.error or any(row.errors for row in self.active))

    @property
    def picks(self) -> list[Pick]:
        return self.scene_ticks.picks + self.own_picks

    @property
    def own_picks(self) -> list[Pick]:
        return [row.pick for row in self.active if row.pick]

    @property
    def error(self) -> str:
        if len(self._ticked) > MAX_ROWS:
            return f"An Act takes {MAX_ROWS} entries at most."
        if len(self._picked) < len(self._ticked):
            return "An entry that you ticked has been deleted. Go on without it."
        if set(self.data.getlist(f"{self.prefix}-offer")) - {row.key for row in self.offers}:
            return "A condition that you ticked has changed or gone. Check the rest, and go on."
        for modifier in self.scene_ticks.ticked:
            if any(modifier.is_for(pick.label, pick.entry) for pick in self.own_picks):
                return f"{modifier} stands for the scene, and would count twice. Untick one."
        for row in self._picked.values():
            if row.entry.pk in self._typed:
                return f"“{row.entry.situation}” is ticked and typed, and would count twice."
        return ""

    @property
    def active(self) -> list[Row]:
        """The rows that are ticked or filled in."""
        rows: list[Row] = [*self.offers, *self._picked.values(), *self.rulings]
        return [row for row in rows if row.is_active]

    @cached_property
    def rulings(self) -> list[RulingRow]:
        sent = (n for n in range(MAX_ROWS) if self._has_row(n))
        count = min(max(sent, default=-1) + 1 + BLANK_ROWS, MAX_ROWS)
        rows = [RulingRow(self.data, self.prefix, number) for number in range(count)]
        filled = [number for number, row in enumerate(rows) if row.is_active]
        if filled:
            called = entries_called(self.land, (rows[number].label for number in filled))
            for number in filled:
                rows[number].entry = called.get(key_of(rows[number].label))
        return rows[: max(filled, default=-1) + 1 + BLANK_ROWS]

    @cached_property
    def groups(self) -> dict[str, list[EntryRow]]:
        """The entries on offer, each in the first group that has it."""
        finder = Finder(self.land)
        counted = {one.entry_id for one in self.scene_ticks.standing} | self._typed
        suggested = [each for each in finder.suggest(self.text) if each.entry.pk not in counted]
        rows = {"suggested": [self._row(each.entry, each.quantity) for each in suggested]}
        shown = {each.entry.key for each in suggested}
        usual = [entry for entry in finder.most_used() if entry.key not in shown]
        usual = [entry for entry in usual if entry.pk not in counted]
        rows["usual"] = [self._row(entry) for entry in usual[:MOST_USED]]
        shown = {row.key for group in rows.values() for row in group}
        rows["chosen"] = [row for key, row in self._picked.items() if key not in shown]
        found = finder.look_up(self.query, FOUND)
        shown |= self._picked.keys()
        rows["found"] = [self._row(entry) for entry in found if entry.public_id not in shown]
        self.found_nothing = bool(self.query) and not found
        return rows

    @cached_property
    def _picked(self) -> dict[str, EntryRow]:
        keys = [key for key in self._ticked[:MAX_ROWS] if key.isalnum()]
        by_key = {entry.public_id: entry for entry in _entries(self.land, keys)} if keys else {}
        return {key: EntryRow(self.data, self.prefix, by_key[key]) for key in keys if key in by_key}

    @cached_property
    def _typed(self) -> set[int]:
        """The entries that the typed rulings turn out to name."""
        return {row.entry.pk for row in self.rulings if row.entry}

    def _has_row(self, number: int) -> bool:
        return any(f"{self.prefix}-{field}-{number}" in self.data for field in ("label", "value"))

    def _row(self, entry: Entry, quantity: str = "") -> EntryRow:
        return self._picked.get(entry.public_id) or EntryRow(
            self.data, self.prefix, entry, quantity
        )


@prepared
def _entries(land: Land, keys: list[str]) -> QuerySet[Entry]:
    return Entry.objects.filter(land=land, public_id__in=keys).select_related("list")
