"""Measures suggestions for the sample list: python -m tests.support.suggestions"""

import csv
from pathlib import Path

import snowballstemmer

from acts.difficulty.matching.index import Index
from acts.difficulty.matching.suggest import suggest
from acts.difficulty.matching.words import word_class, words_of
from acts.difficulty.ruling import Ruling

CASES = Path(__file__).parent.parent / "acts" / "difficulty" / "cases"


def read(name, delimiter="\t"):
    with (CASES / name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


SAMPLE = [
    Ruling(
        **row
        | {name: int(row[name]) if row[name] else None for name in ("modifier", "per", "beyond")}
    )
    for row in read("list.csv", ",")
]
INDEX = Index(dict(enumerate(SAMPLE)))
#: One Character's orders in a scene with light rain, and then in a crypt.
CHASE = [
    "Isolde gathers her grey cloak and runs after the thief over the slates, her rapier banging at"
    " her hip. “Keep up, Bram!” she calls, and makes for the chandler's gutter.",
    "Isolde swears by her grandmother, slides down the slates and drops to the lower roof, with"
    " Bram puffing behind. Her cloak snags on a gutter, and she cuts it free with the rapier.",
    "Isolde is gaining on the thief now. She throws her cloak back, swears, and vaults the chimney"
    " stack with her rapier between her teeth, while Bram goes round by the yard.",
]
CRYPT = [
    "Isolde draws her cloak about her and rests a hand on her rapier. “Whose tomb is this, Bram?”"
    " she asks. “My grandmother never spoke of a second son, and the abbot will not say.”",
    "Isolde asks Bram what he makes of the inscription.",
    "“I swear that I heard a voice,” says Isolde to the sexton. She leans on a coffin to listen.",
]


def ours(order):
    return [each.situation for each in suggest([INDEX], order)]


def plain_stemming(order):
    """The five entries with the most stems in common with the order."""

    def stems(text):
        words = [word for word in words_of(text) if word not in word_class("stop")]
        return set(snowballstemmer.stemmer("english").stemWords(words))

    heard = stems(order)
    shared = {
        each.situation: len(heard & stems(f"{each.situation} {each.keywords}")) for each in SAMPLE
    }
    return sorted(filter(shared.get, shared), key=shared.get, reverse=True)[:5]


def recall(name, method):
    """How many of the right entries are among the five, and how many there are."""
    pairs = [(set(row["entries"].split("|")), set(method(row["order"]))) for row in read(name)]
    return sum(len(right & found) for right, found in pairs), sum(len(right) for right, _ in pairs)


if __name__ == "__main__":
    for path in sorted(CASES.glob("*.tsv")):
        for method in (ours, plain_stemming):
            found, total = recall(path.name, method)
            print(f"{path.name}: {method.__name__} {found} of {total} ({found / total:.0%})")
