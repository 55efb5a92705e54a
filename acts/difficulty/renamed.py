"""Finds one situation under two names, from the vectors that the model's jobs have stored."""

import heapq
from typing import NamedTuple

from django.db.models import F

from acts.difficulty.matching.same_situation import Embedded, are_one, may_be_one
from acts.difficulty.models import EntryQuerySet
from acts.meaning.installed import model_in_use
from acts.meaning.models import EntryVector

#: Other names are sought for this many entries: the most used, and then the latest.
SOUGHT = 300
#: Each is tried against this many, those whose signs differ least.
TRIED = 6
#: Past this share of differing signs, two vectors are not near.
FAR = 0.39


class Name(NamedTuple):
    entry: int
    likeness: str
    situation: str
    signs: int
    bits: int


def pairs_between(own: EntryQuerySet, theirs: EntryQuerySet) -> list[tuple[Name, Name]]:
    """Each of `own` with those of `theirs` that it is another name for, nearest first."""
    model = model_in_use()
    if model is None:
        return []
    sought = _names(own.order_by("-use_count", "-pk"), model.fingerprint, SOUGHT)
    others = _names(theirs.order_by("pk"), model.fingerprint) if sought else []
    signs, near = [other.signs for other in others], []
    for name in sought:
        apart = [(name.signs ^ each).bit_count() for each in signs]
        for place in heapq.nsmallest(TRIED + 1, range(len(apart)), apart.__getitem__):
            other = others[place]
            is_near = apart[place] < FAR * name.bits and name.likeness != other.likeness
            if is_near and may_be_one(name.situation, other.situation):
                near.append((apart[place], name, other))
    rows = EntryVector.objects.filter(model=model.fingerprint).in_bulk(
        {name.entry for _, *pair in near for name in pair}
    )
    found = {pk: Embedded(v.situation, bytes(v.whole), bytes(v.words)) for pk, v in rows.items()}
    return [
        (name, other)
        for _, name, other in sorted(near)
        if {name.entry, other.entry} <= found.keys()
        and are_one(found[name.entry], found[other.entry])
    ]


def _names(entries: EntryQuerySet, model: str, most: int | None = None) -> list[Name]:
    """One for each likeness."""
    made = entries.filter(vector__model=model, vector__situation=F("situation"))
    names: dict[str, Name] = {}
    rows = made.values_list("pk", "likeness", "situation", "vector__signs")
    for pk, likeness, situation, signs in rows[:most]:
        if likeness not in names:
            bits = 8 * (len(signs) - 1)
            names[likeness] = Name(pk, likeness, situation, int.from_bytes(signs), bits)
    return list(names.values())
