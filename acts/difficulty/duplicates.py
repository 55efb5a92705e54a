"""Entries of one Land that may be the same ruling twice."""

from collections import defaultdict

from rapidfuzz import process
from rapidfuzz.distance import OSA

from acts.difficulty.models import Entry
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
    shown = sorted(pairs)[:SHOWN]
    found = entries.select_related("list", "land").in_bulk({pk for pair in shown for pk in pair})
    return [(found[first], found[second]) for first, second in shown]


def _figures(text: str) -> list[str]:
    return [word for word in text.split() if word.isdigit()]
