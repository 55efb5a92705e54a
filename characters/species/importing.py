"""Brings a table of species into a Land: all of it, or none."""

from django.core.exceptions import ValidationError
from django.db import transaction

from characters.species.exchange import Cell, Draft, drafts_in
from characters.species.models import Species, TraitDice
from characters.species.tree import INCOMPLETE, Tree
from characters.species.writes import add_trait, set_dice
from kh_site.accounts.models import User
from kh_site.ids import create_all
from kh_site.lands.access import require_creator
from kh_site.lands.models import Land
from kh_site.sharing.files.grid import Refused, quoted
from kh_site.sharing.files.pages import Outcome
from kh_site.sharing.files.reading import Table
from kh_site.sharing.writes import describe


@transaction.atomic
def import_species(*, actor: User, land: Land, table: Table) -> Outcome:
    """Each species in the table ends with exactly the dice that the table gives it."""
    require_creator(actor, land)
    drafts, tree, outcome = drafts_in(table), Tree(land), Outcome()
    _grow(actor, tree, [cell for draft in drafts for cell in draft.cells.values()], outcome)
    present = Species.objects.available_in(land).prefetch_related("own_dice")
    existing = {species.name.casefold(): species for species in present}
    ids = {trait.name.casefold(): pk for pk, trait in tree.traits.items()}
    faults, new = [], []
    for draft in drafts:
        sides = {ids[key]: cell.sides for key, cell in draft.cells.items() if cell.sides}
        species = existing.get(draft.name.casefold())
        if not tree.covers(sides):
            faults.append(draft.record.fault("species", f"{quoted(draft.name)}: {INCOMPLETE}"))
        elif species is None:
            description = draft.description or ""
            new.append((Species(land=land, name=draft.name, description=description), sides))
            outcome.added.append((draft.name, [", ".join(tree.summary(sides))]))
        elif not (news := _changes(tree, species, draft, sides)):
            outcome.unchanged += 1
        elif species.land_id is None:
            cause = f"{species} comes with the site, and has other dice. Give yours another name."
            faults.append(draft.record.fault("species", cause))
        else:
            set_dice(actor=actor, species=species, sides=sides)
            if draft.description is not None:
                describe(
                    actor=actor, work=species, name=species.name, description=draft.description
                )
            outcome.changed.append((species.name, news))
    if faults:
        raise Refused(faults)
    # In bulk, since the write lock is held.
    create_all(Species, [species for species, _ in new])
    TraitDice.objects.bulk_create(
        TraitDice(species=species, trait_id=pk, sides=size)
        for species, sides in new
        for pk, size in sorted(sides.items())
    )
    return outcome


def _grow(actor: User, tree: Tree, cells: list[Cell], outcome: Outcome) -> None:
    """Add the Traits that the Land lacks, whether or not a parent comes before its child."""
    known = {trait.name.casefold(): trait for trait in tree.traits.values()}
    waiting = cells
    while ready := [c for c in waiting if {c.trait.casefold(), c.parent.casefold()} & known.keys()]:
        for cell in ready:
            if cell.trait.casefold() not in known:
                parent = known[cell.parent.casefold()]
                try:
                    added = add_trait(actor=actor, land=tree.land, name=cell.trait, parent=parent)
                except ValidationError as error:
                    raise Refused(cell.record.fault(cell.column, error.messages[0])) from error
                known[cell.trait.casefold()] = tree.traits[added.pk] = added
                outcome.added.append((added.name, [f"A new Trait under {parent}"]))
        waiting = [cell for cell in waiting if cell.trait.casefold() not in known]
    faults = [
        cell.record.fault(
            cell.column,
            f"This Land has no Trait called {quoted(cell.trait)}. Mend its name, or give a"
            " Trait that it has as the parent.",
        )
        for cell in waiting
    ]
    for cell in cells:
        trait = known.get(cell.trait.casefold())
        if trait and cell.parent and trait.parent_id:
            parent = tree.traits[trait.parent_id]
            if parent.name.casefold() != cell.parent.casefold():
                cause = f"{trait} is under {parent} here, not under {quoted(cell.parent)}."
                faults.append(cell.record.fault("parent", cause))
    if faults:
        raise Refused(faults)


def _changes(tree: Tree, species: Species, draft: Draft, sides: dict[int, int]) -> list[str]:
    def dice(size: int | None) -> str:
        return f"2d{size}" if size else "inherited"

    own = species.own_sides()
    news = [
        f"{tree.traits[pk]}: {dice(own.get(pk))} → {dice(sides.get(pk))}"
        for pk in sorted({*own, *sides})
        if own.get(pk) != sides.get(pk)
    ]
    if species.land_id and draft.description not in (None, species.description):
        news.append(f"Description: {quoted(draft.description or '')}")
    return news
