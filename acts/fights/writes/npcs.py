"""Writes that bring NPCs into a scene by the batch, and keep a Land's stock of them."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q

from acts.fights.combat import combat_of
from acts.fights.models import StockNpc
from acts.fights.npc_line import (
    NAME_LIMIT,
    Batch,
    read_line,
    read_npc_terms,
    split_number,
)
from acts.fights.writes.fighting import open_to_fights
from acts.scenes.models import Scene
from acts.scenes.writes import move_in
from characters.sheets.models import Character
from characters.sheets.terms import Term, write_terms
from kh_site.accounts.models import User
from kh_site.lands.access import lock_land, require_creator
from kh_site.lands.models import Land
from kh_site.prose.names import fold

MOST_THROWAWAYS = 100
MOST_STOCK = 200


@transaction.atomic
def add_npcs(*, actor: User, scene: Scene, line: str) -> list[Character]:
    """Those that a line such as "6 × Guard, Halberd 3" names, all of them or none.

    A name alone may be a Character that the Land has. They are not moved in, which Players would
    see. All others are new throwaways, which stand in the scene and are unknown to Players.
    """
    open_to_fights(actor, scene)
    return [one for batch in read_line(line) for one in _add_batch(actor, scene, batch)]


@transaction.atomic
def save_stock_npc(*, actor: User, character: Character) -> StockNpc:
    """Keep their kind under their name without its number, in place of any of that name."""
    land = character.land
    require_creator(actor, land)
    lock_land(land)
    name = split_number(character.name)[0][:NAME_LIMIT]
    stock = _stock_called(land, name) or StockNpc(land=land)
    if stock.pk is None and land.stock_npcs.count() >= MOST_STOCK:
        raise ValidationError(f"A Land keeps {MOST_STOCK} stock NPCs at most. Remove one first.")
    stock.name, stock.terms = name, write_terms(combat_of(land).terms_of(character))
    read_npc_terms(stock.terms)
    stock.save()
    return stock


@transaction.atomic
def remove_stock_npc(*, actor: User, stock: StockNpc) -> None:
    """Those that were called up from it stay."""
    require_creator(actor, stock.land)
    StockNpc.objects.filter(pk=stock.pk).delete()


def _add_batch(actor: User, scene: Scene, batch: Batch) -> list[Character]:
    land, kind = scene.land, fold(batch.name)
    roster = list(land.characters.active().on_roster())
    named = next((one for one in roster if fold(one.name) == kind), None)
    if named and batch.size is None:
        if batch.terms:
            raise ValidationError(f"{named} has a sheet. Type the name alone, or another name.")
        return [named]
    if scene.cast().filter(is_throwaway=True).count() + (batch.size or 1) > MOST_THROWAWAYS:
        raise ValidationError(f"A scene holds {MOST_THROWAWAYS} throwaway NPCs at most.")
    alike = [one for one in _throwaways_of(scene) if fold(split_number(one.name)[0]) == kind]
    stock = _stock_called(land, batch.name)
    terms: list[Term] = batch.terms
    if not terms and stock:
        terms = read_npc_terms(stock.terms)
    elif not terms and (model := alike[-1] if alike else named) and model.is_npc:
        terms = combat_of(land).terms_of(model)
    spelt = split_number(alike[-1].name)[0] if alike else batch.name
    name = stock.name if stock else spelt
    # Players may see the number, so it must not betray an NPC whom they have not met.
    taken = [split_number(one.name) for one in alike + roster if one.is_known or one.is_throwaway]
    last = max((number for base, number in taken if fold(base) == kind), default=0)
    size = batch.size or 1
    is_alone = size == 1 and not (last or named)
    names = [name] if is_alone else [f"{name} {last + n}" for n in range(1, size + 1)]
    npcs = combat_of(land).make_npcs(actor, scene, names, terms)
    for npc in npcs:
        move_in(actor=actor, scene=scene, character=npc)
    return npcs


def _throwaways_of(scene: Scene) -> list[Character]:
    """Those whose names are in use here. One that was sent away before any roll frees its own."""
    here = (
        Q(pk__in=scene.cast().values("pk"))
        | Q(pk__in=scene.acts.values("character"))
        | Q(pk__in=scene.fights.values("attacks__target"))
        | Q(pk__in=combat_of(scene.land).made_for(scene))
    )
    return list(scene.land.characters.filter(here, is_throwaway=True).order_by("pk"))


def _stock_called(land: Land, name: str) -> StockNpc | None:
    return next((one for one in land.stock_npcs.all() if fold(one.name) == fold(name)), None)
