"""What the model has yet to read, and what it made that is no longer true."""

from collections import defaultdict
from dataclasses import dataclass

from django.db.models import Exists, F, OuterRef, Q

from acts.difficulty.models import DifficultyList, Entry, EntryQuerySet
from acts.games.base import game_named
from acts.meaning.installed import Model, digest_of
from acts.meaning.models import EntryVector, LastRun, OrderScores
from acts.meaning.stored import lists_digest
from acts.scenes.models import Order
from characters.sheets.models import Character


@dataclass(frozen=True)
class DueOrder:
    id: int
    land: int
    skills: list[str]
    #: The names of its Character and of the Players' others. An NPC's, such as "Wolf", may tell.
    cast: list[str]
    lists: str
    inputs: str


def entries_due(model: Model) -> EntryQuerySet:
    made = EntryVector.objects.filter(
        entry=OuterRef("pk"), model=model.fingerprint, situation=OuterRef("situation")
    )
    return Entry.objects.in_use().filter(~Exists(made))


def orders_due(model: Model) -> list[DueOrder]:
    """The waiting orders whose text, Skills, cast or lists have changed, oldest first."""
    waiting = Order.objects.waiting()
    stamps = defaultdict(list)
    lists = DifficultyList.objects.filter(land__in=waiting.values("scene__land"))
    for land, stamp in lists.values_list("land", "stamp"):
        stamps[land].append(stamp)
    skills: dict[int, list[str]] = {}
    for game in waiting.order_by().values_list("scene__land__game", flat=True).distinct():
        characters = waiting.filter(scene__land__game=game).values("post__character")
        skills |= game_named(game).skill_names(characters)
    casts = defaultdict(set)
    played = Character.objects.filter(land__in=waiting.values("scene__land"), player__isnull=False)
    for land, name in played.values_list("land", "name"):
        casts[land].add(name)
    made = dict(OrderScores.objects.values_list("order", "inputs"))
    due = []
    for order, land, character, name, version in waiting.values_list(
        "pk", "scene__land", "post__character", "post__character__name", "post__version"
    ):
        names, digest = sorted(skills.get(character, [])), lists_digest(stamps[land])
        cast = sorted(casts[land] | {name or ""})
        inputs = digest_of(model.fingerprint, version, digest, names, cast)
        if made.get(order) != inputs:
            due.append(DueOrder(order, land, names, cast, digest, inputs))
    return due


def forget_outdated(model: Model | None) -> None:
    """With no model, that is everything."""
    others = ~Q(model=model.fingerprint if model else "")
    changed = ~Q(situation=F("entry__situation")) | Q(entry__retired_at__isnull=False)
    settled = ~Q(order__in=Order.objects.waiting().values("pk"))
    for rows in (
        EntryVector.objects.filter(others | changed),
        OrderScores.objects.filter(others | settled),
        LastRun.objects.filter(others),
    ):
        # Asked first, since even a delete that finds nothing takes SQLite's write lock.
        if rows.exists():
            rows.delete()
