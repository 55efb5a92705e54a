"""Entries of one Land that may be the same ruling twice."""

from collections import defaultdict

from rapidfuzz import process
from rapidfuzz.distance import OSA

from acts.difficulty.models import Entry, EntryQuerySet
from acts.difficulty.renamed import pairs_between
from kh_site.lands.models import Land

SHOWN = 50
#: Typos come from play, so only the latest rulings made there are checked for them.
CHECKED_FOR_TYPOS = 100


def likely_duplicates(land: Land) -> list[tuple[Entry, Entry]]:
    entries = Entry.objects.in_use().filter(land=land).order_by("pk")
    alike = defaultdict(list)
    for pk, likeness in entries.values_list("pk", "likeness"):
        alike[likeness].append(pk)
    pairs = {(ids[0], other) for ids in alike.values() for other in ids[1:]}
    texts = list(alike)
    from_play = entries.filter(list__is_home=True, use_count__gt=0).reverse()
    for text in from_play.values_list("likeness", flat=True)[:CHECKED_FOR_TYPOS]:
        typos = len(text) // 8
        for other, _, _ in process.extract(
            text, texts, scorer=OSA.distance, score_cutoff=min(typos, 2)
        ):
            if other != text and _figures(other) == _figures(text):
                first, second = sorted((alike[text][0], alike[other][0]))
                pairs.add((first, second))
    by_meaning = (
        sorted((alike[one.likeness][0], alike[other.likeness][0]))
        for one, other in pairs_between(entries, entries)
        if {one.likeness, other.likeness} <= alike.keys()
    )
    shown = list(dict.fromkeys([*sorted(pairs), *((a, b) for a, b in by_meaning)]))[:SHOWN]
    found = entries.select_related("list", "land").in_bulk({pk for pair in shown for pk in pair})
    return [(found[first], found[second]) for first, second in shown]


def other_names(own: EntryQuerySet, theirs: EntryQuerySet) -> dict[str, str]:
    """Maps a likeness of `theirs` to the one that `own` has for it under another name."""
    pairs = pairs_between(own, theirs)
    had = set(own.values_list("likeness", flat=True)) if pairs else set()
    return {b.likeness: a.likeness for a, b in reversed(pairs) if b.likeness not in had}


def _figures(text: str) -> list[str]:
    return [word for word in text.split() if word.isdigit()]
