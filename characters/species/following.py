"""Writes a species' dice into one that follows or copies it, with the Traits that they need."""

from collections.abc import Mapping

from characters.species.models import Species, Trait, TraitDice
from characters.species.tree import Tree


def mirror(source: Species, into: Species) -> None:
    assert into.land
    tree = Tree(into.land)
    take_dice(into, tree, dice_from(source, tree))


def take_dice(into: Species, tree: Tree, theirs: dict[int, int]) -> None:
    """Give it the source's dice, but at its overrides."""
    own, into.theirs = into.own_sides(), sorted(theirs.items())
    kept = {pk: own[pk] for pk in into.overrides if pk in own}
    sides = {pk: size for pk, size in theirs.items() if pk not in into.overrides} | kept
    if not tree.covers(sides):
        # Dice that this Land took away are now the only ones that cover part of the tree.
        sides, into.overrides = theirs | kept, list(kept)
    into.save(update_fields=["overrides", "theirs"])
    store(into, sides)


def dice_from(source: Species, tree: Tree) -> dict[int, int]:
    """The source's own dice on another Land's tree, which gains any Traits that it lacks."""
    assert source.land
    home, sides = Tree(source.land), source.own_sides()
    local: dict[int, Trait] = {}
    for pk in sorted(home.needed_for(sides)):
        trait = home.traits[pk]
        # By origin first, so that renaming a Trait in either Land parts no Skill from its dice.
        twin = next((each for each in tree.traits.values() if each.origin_id == pk), None)
        twin = tree.traits.get(pk) or twin or tree.named(trait.name)
        if twin is None:
            assert trait.parent_id
            twin = Trait(land=tree.land, name=trait.name, parent=local[trait.parent_id])
        if twin.land_id and not twin.origin_id and twin != trait:
            twin.origin = trait
            twin.save()
        local[pk] = tree.traits[twin.pk] = twin
    return {local[pk].pk: size for pk, size in sides.items()}


def last_heard(follower: Species, tree: Tree) -> dict[int, int]:
    if source := Species.objects.filter(followers=follower).first():
        return dice_from(source, tree)
    return {pk: size for pk, size in follower.theirs if pk in tree.traits}


def overrides_in(follower: Species, tree: Tree, sides: Mapping[int, int]) -> list[int]:
    theirs = last_heard(follower, tree)
    return sorted(pk for pk in {*theirs, *sides} if theirs.get(pk) != sides.get(pk))


def store(species: Species, sides: Mapping[int, int]) -> None:
    species.own_dice.all().delete()
    TraitDice.objects.bulk_create(
        TraitDice(species=species, trait_id=pk, sides=size) for pk, size in sorted(sides.items())
    )
