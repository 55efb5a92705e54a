"""Keeps each difficulty modifier of an Act in its Land's lists."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from django.db import transaction

from acts.difficulty.following import restamp
from acts.difficulty.matching.quantities import read_quantity
from acts.difficulty.matching.units import unit_called
from acts.difficulty.matching.words import terms_to_learn
from acts.difficulty.models import Entry, Use
from acts.difficulty.new_ruling import beside_flat
from acts.difficulty.ruling import LIMITS, MAX_MODIFIER, Ruling, key_of
from acts.difficulty.writes import edit_entry, home_list, retire_entry, tally
from acts.scenes.models import Order
from kh_site.accounts.models import User
from kh_site.lands.access import require_creator
from kh_site.lands.models import Land
from kh_site.sharing.writes import lock

#: How many of an entry's latest orders are remembered for suggestions.
LESSONS_KEPT = 6
#: More Acts than are ever rolled at once.
MAX_PARTY = 500


@dataclass(frozen=True)
class Pick:
    """One difficulty modifier of an Act: from an entry, from a new ruling, or a bare label."""

    label: str
    value: int
    entry: Entry | None = None
    quantity: Decimal | None = None
    ruling: Ruling | None = None
    #: A scene modifier was noted once, when it was set, and is no new precedent.
    from_scene: bool = False


@transaction.atomic
def record_uses(
    *,
    actor: User,
    land: Land,
    picks: Sequence[Pick],
    act: str,
    url: str = "",
    question: str = "",
    order: Order | None = None,
    text: str = "",
    occasion: str = "",
) -> None:
    """Note an Act's modifiers, in place of any that were noted for it before.

    Acts that are rolled at once share an `occasion`, and are one precedent.
    """
    require_creator(actor, land)
    picks = [pick for pick in picks if not pick.from_scene]
    earlier = list(Use.objects.filter(land=land, act=act).select_related("entry"))
    if earlier:
        Use.objects.filter(pk__in=[use.pk for use in earlier]).delete()
    # A correction knows only the label that the Act kept, such as "Running jump, 16 feet".
    known = {use.label: use for use in earlier}
    before = {use.entry_id: use for use in earlier}
    occasion = earlier[0].occasion if earlier else occasion
    terms = " ".join(terms_to_learn(text)) if picks else ""
    touched = {use.entry_id: use.entry for use in earlier}
    for pick in picks:
        is_new = False
        if pick.entry and pick.entry.land_id == land.pk:
            entry, quantity = pick.entry, pick.quantity
        elif pick.label in known:
            entry, quantity = known[pick.label].entry, known[pick.label].quantity
        else:
            entry, quantity, is_new = _entry_for(actor, land, pick)
        if pick.ruling and pick.ruling.per and not entry.per:
            beside = Pick(pick.label, pick.value, ruling=beside_flat(pick.ruling))
            entry, _, is_new = _entry_for(actor, land, beside)
        if pick.ruling and pick.ruling.per and not _is_one_unit(pick.ruling.unit, entry.unit):
            quantity = None
        old = before.get(entry.pk)
        if old and old.value != pick.value:
            _follow_correction(actor, entry, old, pick.value)
        is_measured = quantity is not None or not entry.per
        Use.objects.create(
            land=land,
            entry=entry,
            actor=actor,
            value=pick.value,
            listed_value=entry.ruling.value_at(quantity) if is_measured else pick.value,
            quantity=quantity,
            label=pick.label,
            act=act,
            url=url,
            question=question,
            order=order,
            terms=terms,
            occasion=occasion,
            made_entry=is_new or bool(old and old.made_entry),
        )
        touched[entry.pk] = entry
    for _, entry in sorted(touched.items()):
        tally(entry)
        if not entry.use_count and entry.is_held and before[entry.pk].made_entry:
            # Its only Act no longer has it, as when a mistyped label is corrected.
            retire_entry(actor=actor, entry=entry)
        if entry.use_count > LESSONS_KEPT:
            stale = entry.uses.exclude(terms="").values("pk")[LESSONS_KEPT:]
            Use.objects.filter(pk__in=stale).update(terms="")


def entries_called(land: Land, labels: Iterable[str]) -> dict[str, Entry]:
    """The entry that each label names, by key: the Land's own before a followed one."""
    entries = Entry.objects.filter(land=land, key__in=[key_of(label) for label in labels])
    found = {}
    for entry in sorted(
        entries.select_related("merged_into"),
        key=lambda entry: (not entry.retired_at, not entry.is_followed, entry.use_count),
    ):
        heir = entry.merged_into or entry
        if not heir.retired_at:
            found[entry.key] = heir
    return found


def _follow_correction(actor: User, entry: Entry, old: Use, value: int) -> None:
    """An entry that rests on one ruling alone changes with it."""
    others, ruling = list(entry.uses.all()[:MAX_PARTY]), entry.ruling
    if not any(use.made_entry for use in [old, *others]):
        return
    if any(
        not use.occasion or (use.occasion, use.value) != (old.occasion, value) for use in others
    ):
        return
    steps = replace(ruling, modifier=1).value_at(old.quantity)
    is_unedited = ruling.value_at(old.quantity) == old.value
    if is_unedited and steps and not value % steps and abs(value // steps) <= MAX_MODIFIER:
        edit_entry(actor=actor, entry=entry, ruling=replace(ruling, modifier=value // steps))


def _is_one_unit(typed: str, listed: str) -> bool:
    return (unit_called(typed) or key_of(typed)) == (unit_called(listed) or key_of(listed))


def _entry_for(actor: User, land: Land, pick: Pick) -> tuple[Entry, Decimal | None, bool]:
    """The entry, the quantity, and whether the entry is new."""
    ruling = pick.ruling or Ruling(
        pick.label[: LIMITS["situation"]], max(-MAX_MODIFIER, min(pick.value, MAX_MODIFIER))
    )
    # "Running jump, 16 feet" is a use of the scaling entry, not a new one.
    situation, _, measure = pick.label.rpartition(", ")
    called = entries_called(land, [ruling.situation, situation])
    if entry := called.get(ruling.key):
        return entry, pick.quantity, False
    if (entry := called.get(key_of(situation))) and entry.per:
        try:
            return entry, read_quantity(measure, entry.unit), False
        except ValueError:
            pass
    home = home_list(land)
    lock(home)
    # Another Creator may have ruled the same while this one waited for the lock.
    entry = home.entries.in_use().filter(land=land, key=ruling.key).first()
    if entry:
        return entry, pick.quantity, False
    entry = Entry(land=land, list=home, added_by=actor, is_held=True).take(ruling)
    entry.save()
    restamp(home)
    return entry, pick.quantity, True
