"""Keeps each difficulty modifier of an Act in its Land's lists."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal

from django.db import transaction

from acts.difficulty.following import restamp
from acts.difficulty.matching.quantities import read_quantity
from acts.difficulty.matching.words import terms_to_learn
from acts.difficulty.models import Entry, Use
from acts.difficulty.ruling import LIMITS, MAX_MODIFIER, Ruling, key_of
from acts.difficulty.writes import home_list, tally
from acts.scenes.models import Order
from kh_site.accounts.models import User
from kh_site.lands.access import require_creator
from kh_site.lands.models import Land
from kh_site.sharing.writes import lock

#: How many of an entry's latest orders are remembered for suggestions.
LESSONS_KEPT = 6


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
) -> None:
    """Note an Act's modifiers, in place of any that were noted for it before."""
    require_creator(actor, land)
    picks = [pick for pick in picks if not pick.from_scene]
    earlier = list(Use.objects.filter(land=land, act=act).select_related("entry"))
    if earlier:
        Use.objects.filter(pk__in=[use.pk for use in earlier]).delete()
    # A correction knows only the label that the Act kept, such as "Running jump, 16 feet".
    known = {use.label: use for use in earlier}
    terms = " ".join(terms_to_learn(text)) if picks else ""
    touched = {use.entry_id: use.entry for use in earlier}
    for pick in picks:
        if pick.entry and pick.entry.land_id == land.pk:
            entry, quantity = pick.entry, pick.quantity
        elif pick.label in known:
            entry, quantity = known[pick.label].entry, known[pick.label].quantity
        else:
            entry, quantity = _entry_for(actor, land, pick)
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
        )
        touched[entry.pk] = entry
    for _, entry in sorted(touched.items()):
        tally(entry)
        if entry.use_count > LESSONS_KEPT:
            stale = entry.uses.exclude(terms="").values("pk")[LESSONS_KEPT:]
            Use.objects.filter(pk__in=stale).update(terms="")


def entries_called(land: Land, labels: Iterable[str]) -> dict[str, Entry]:
    """The entry that each label names, by key: the Land's own before a followed one."""
    entries = Entry.objects.filter(land=land, key__in=[key_of(label) for label in labels])
    found = {}
    for entry in sorted(
        entries.select_related("merged_into"),
        key=lambda entry: (not entry.retired_at, not entry.origin_id, entry.use_count),
    ):
        heir = entry.merged_into or entry
        if not heir.retired_at:
            found[entry.key] = heir
    return found


def _entry_for(actor: User, land: Land, pick: Pick) -> tuple[Entry, Decimal | None]:
    ruling = pick.ruling or Ruling(
        pick.label[: LIMITS["situation"]], max(-MAX_MODIFIER, min(pick.value, MAX_MODIFIER))
    )
    # "Running jump, 16 feet" is a use of the scaling entry, not a new one.
    situation, _, measure = pick.label.rpartition(", ")
    called = entries_called(land, [ruling.situation, situation])
    if entry := called.get(ruling.key):
        return entry, pick.quantity
    if (entry := called.get(key_of(situation))) and entry.per:
        try:
            return entry, read_quantity(measure, entry.unit)
        except ValueError:
            pass
    home = home_list(land)
    lock(home)
    # Another Creator may have ruled the same while this one waited for the lock.
    entry = home.entries.in_use().filter(land=land, key=ruling.key).first()
    if entry is None:
        entry = Entry(land=land, list=home, added_by=actor, is_held=True).take(ruling)
        entry.save()
        restamp(home)
    return entry, pick.quantity
