"""Every way that species and Traits change. A past Act keeps the dice that it was rolled with."""

from collections.abc import Mapping
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import ProtectedError, RestrictedError

from characters.species.following import last_heard, mirror, overrides_in, store, take_dice
from characters.species.models import Species, Trait
from characters.species.tree import INCOMPLETE, MAX_DEPTH, MAX_TRAITS, NAME_LIMIT, Tree
from kh_site.accounts.models import User
from kh_site.dice import MAX_SIDES
from kh_site.lands.access import require_creator
from kh_site.lands.models import Land
from kh_site.sharing.writes import discard, lock, require_free_name, require_owner


@transaction.atomic
def create_species(
    *, actor: User, land: Land, name: str, sides: Mapping[int, int], description: str = ""
) -> Species:
    """`sides` gives the size of its own dice, by Trait id."""
    require_creator(actor, land)
    require_free_name(Species.objects.available_in(land), name)
    species = Species.objects.create(land=land, name=name, description=description)
    set_dice(actor=actor, species=species, sides=sides)
    return species


@transaction.atomic
def set_dice(*, actor: User, species: Species, sides: Mapping[int, int]) -> None:
    """In a followed species, whatever now differs from the source is an override."""
    tree = Tree(require_owner(actor, species))
    lock(species)
    if not sides.keys() <= tree.traits.keys():
        raise ValidationError("One of those Traits is no longer in this Land.")
    if not all(2 <= each <= MAX_SIDES for each in sides.values()):
        raise ValidationError(f"A die has from 2 to {MAX_SIDES} sides.")
    if not tree.covers(sides):
        raise ValidationError(INCOMPLETE)
    # One that was once followed keeps count, in case it is followed again.
    if species.source_key:
        species.overrides = overrides_in(species, tree, sides)
        species.save(update_fields=["overrides"])
    store(species, sides)
    for follower in species.followers.select_for_update().order_by("pk"):
        mirror(species, follower)


@transaction.atomic
def drop_overrides(*, actor: User, species: Species) -> None:
    tree = Tree(require_owner(actor, species))
    lock(species)
    if species.is_followed:
        species.overrides = []
        take_dice(species, tree, last_heard(species, tree))


@transaction.atomic
def delete_species(*, actor: User, species: Species) -> None:
    require_owner(actor, species)
    try:
        discard(species)
    except (ProtectedError, RestrictedError) as error:
        raise ValidationError(
            f"{species} is the species of a Character. Give them another first."
        ) from error


@transaction.atomic
def add_trait(*, actor: User, land: Land, name: str, parent: Trait) -> Trait:
    require_creator(actor, land)
    tree = Tree(land)
    if parent.pk not in tree.traits:
        raise PermissionDenied("That Trait is another Land’s.")
    _check_name(tree, name)
    if len(tree.traits) >= MAX_TRAITS:
        raise ValidationError(f"A Land has {MAX_TRAITS} Traits at most.")
    if len(tree.lineage(parent)) > MAX_DEPTH:
        raise ValidationError({"parent": f"The tree goes {MAX_DEPTH} deep under Gestalt at most."})
    return Trait.objects.create(land=land, name=name, parent=parent)


@transaction.atomic
def rename_trait(*, actor: User, trait: Trait, name: str) -> None:
    _check_name(Tree(_land_of(actor, trait)), name, trait)
    trait.name = name
    trait.save(update_fields=["name"])


@transaction.atomic
def delete_trait(*, actor: User, trait: Trait) -> None:
    _land_of(actor, trait)
    # Sheets are built on Traits, so what they hang on one is found through its relations.
    links: list[Any] = [f for f in Trait._meta.get_fields(include_hidden=True) if f.one_to_many]
    for link in links:
        users = link.related_model._default_manager.filter(**{link.field.name: trait})
        if link.field.name != "origin" and users.exists():
            raise ValidationError(
                f"{trait} is in use, by a Trait under it, a species’ dice, a Skill or a sheet."
            )
    trait.delete()


def _land_of(actor: User, trait: Trait) -> Land:
    if trait.land is None:
        raise PermissionDenied("What comes with the site cannot be changed.")
    require_creator(actor, trait.land)
    return trait.land


def _check_name(tree: Tree, name: str, trait: Trait | None = None) -> None:
    if not 0 < len(name) <= NAME_LIMIT:
        raise ValidationError({"name": f"A Trait’s name has 1 to {NAME_LIMIT} characters."})
    if tree.named(name) not in (None, trait):
        raise ValidationError({"name": f"This Land already has a Trait called “{name}”."})
