"""Suggestions for a list in a file, as the desk would make them. It needs no database."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing

from django.conf import settings

from acts.difficulty.matching.index import Index
from acts.difficulty.matching.pieces import views_of
from acts.difficulty.matching.suggest import Suggestion, suggest
from acts.difficulty.ruling import Ruling
from acts.meaning.installed import ModelError, model_in_use, why_not_in_use
from acts.meaning.process import ModelProcess

BATCH = 200
WORDS_ALONE = "Suggesting from words alone."


def suggestions_for(
    rulings: Iterable[Ruling], orders: Iterable[str], warn: Callable[[str], object]
) -> Iterator[list[Suggestion]]:
    """With the model if it is there, and from words alone once it has failed."""
    index, orders = Index(dict(enumerate(rulings))), iter(orders)
    if model := model_in_use():
        order = None
        try:
            with closing(ModelProcess(model)) as process:
                names = [ruling.situation for ruling in index.rulings.values()]
                batches = (names[at : at + BATCH] for at in range(0, len(names), BATCH))
                process.hold(enumerate([v for batch in batches for v in process.embed(batch)]))
                for order in orders:
                    yield suggest([index], order, near=process.nearest_entries(views_of(order)))
        except ModelError as error:
            warn(f"{error} {WORDS_ALONE}")
            if order is not None:
                yield suggest([index], order)
    elif settings.MEANING_MODEL:
        warn(f"{why_not_in_use()} {WORDS_ALONE}")
    for order in orders:
        yield suggest([index], order)
