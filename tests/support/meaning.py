"""Measures matching by meaning: KH_MODEL=FOLDER python -m tests.support.meaning [kept-aside]"""

import os
import random
import sys
from collections import Counter, defaultdict
from contextlib import closing
from pathlib import Path

import django

from acts.difficulty.matching.index import Index
from acts.difficulty.matching.pieces import views_of
from acts.difficulty.matching.same_situation import Embedded, are_one, words_to_embed
from acts.difficulty.matching.skills import skills_in
from acts.difficulty.matching.suggest import suggest
from acts.difficulty.ruling import Ruling
from acts.meaning.installed import model_in_use
from acts.meaning.process import ModelProcess

CASES = Path(__file__).parent.parent / "acts" / "meaning" / "cases"
#: Those who act in each setting's orders, as a Land would know its Players' Characters.
CAST = (
    "Nico Livia Marco",
    "Pip Brom Hal Elowen",
    "Pell Wren Jory",
    "Farid Nasira Yusuf Leila",
    "Ashby Lucy Vane Edmund",
    "Renn Jax Sato Okafor Mbeki",
    "Lind Aino Pekka Vera",
    "Cal Ada Josefa",
    "Corwin Lys Edda Anselm Hob",
)


def read(path):
    """A setting's names, and its orders, each with the names that are right for it."""
    names, rows = path.read_text(encoding="utf-8").split("\n\n")
    rows = (row.partition("\t") for row in rows.splitlines())
    return names.split("; "), [(text, set(right.split("|")) - {""}) for text, _, right in rows]


def settings_in(part):
    """Each setting's names, and its orders by kind. A long order is a plain one amid idle talk."""
    for plain in sorted((CASES / part).glob("*-plain.txt")):
        names, others = read(plain.with_name(plain.name.replace("-plain", "")))
        idle = [(text, right) for text, right in others if not right]
        shuffled, long = random.Random(plain.name), []
        for text, right in read(plain)[1]:
            talk = [text for text, _ in shuffled.sample(idle, 5)]
            long.append((" ".join([*talk[:3], text, *talk[3:]]), right))
        oblique = [(text, right) for text, right in others if right]
        chat = [(" ".join(text for text, _ in idle[at : at + 3]), set()) for at in (0, 3)]
        fitting = {"plain": read(plain)[1], "long": long, "oblique": oblique}
        yield names, fitting | {"idle": idle, "long idle": chat}


def whole_lists(part):
    """As `settings_in`, for the folders that hold one kind of order each."""
    for path in sorted((CASES / part).glob("*/*.txt")):
        names, orders = read(path)
        fitting, idle = [one for one in orders if one[1]], [one for one in orders if not one[1]]
        yield names, {path.parent.name: fitting, "idle": idle}


def measure_entries(settings, process=None):
    """By kind of order: its orders, right entries, those found, offers, and empty answers."""
    counts = defaultdict(Counter)
    for names, kinds in settings:
        index = Index({number: Ruling(name, 0) for number, name in enumerate(names)})
        if process:
            process.hold(enumerate(process.embed(names)))
        for kind, orders in kinds.items():
            for text, right in orders:
                near = process and process.nearest_entries(views_of(text, CAST))
                offered = {each.situation for each in suggest([index], text, near=near)}
                counts[kind] += _tally(right, offered)
    return counts


def measure_skills(part, process=None):
    names, orders = read(CASES / part / "skills.txt")
    counts = {"skills": Counter(), "no skill": Counter()}
    for text, right in orders:
        near = process and process.nearness_of(names, views_of(text))
        likely = skills_in(text, tuple(names), near and tuple(map(near.get, names)))[:3]
        counts["skills" if right else "no skill"] += _tally(right, set(likely))
    return counts


def measure_pairs(part, process):
    """The pairs that are taken for one situation, by whether they are."""
    joined = {"same": [], "different": []}
    for row in (CASES / part / "pairs.tsv").read_text(encoding="utf-8").splitlines():
        truth, *names = row.split("\t")
        vectors = (process.embed([name, *words_to_embed(name)]) for name in names)
        pair = [Embedded(n, v[0], b"".join(v[1:])) for n, v in zip(names, vectors, strict=True)]
        if are_one(*pair):
            joined[truth].append(names)
    return joined


def _tally(right, offered):
    found = len(right & offered)
    return Counter(orders=1, right=len(right), found=found, offers=len(offered), empty=not offered)


if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "kh_site.settings")
    django.setup()
    part = sys.argv[1] if sys.argv[1:] else "tuning"
    with closing(ModelProcess(model_in_use())) as process:
        for label, using in (("words", None), ("model", process)):
            settings = [*settings_in(part), *whole_lists(part)]
            counts = measure_entries(settings, using) | measure_skills(part, using)
            for kind, count in counts.items():
                print(label, kind, dict(count))
        for truth, pairs in measure_pairs(part, process).items():
            print(truth, len(pairs), pairs)
