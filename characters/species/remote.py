"""A species as it crosses between sites."""

from dataclasses import dataclass, replace
from typing import Any

from django.http import QueryDict

from characters.species.built_in import CHILDREN, SIDES
from characters.species.exchange import COLUMNS, rows_of
from characters.species.following import take_dice
from characters.species.models import Species, Trait
from characters.species.odds import HUMAN, odds_of
from characters.species.tree import (
    INCOMPLETE,
    MAX_DEPTH,
    MAX_TRAITS,
    TRUNK,
    Tree,
    read_sides,
)
from characters.species.tree import NAME_LIMIT as TRAIT_NAME_LIMIT
from kh_site.accounts.models import User
from kh_site.lands.models import Land
from kh_site.sharing.documents import Document, Item, id_in, line_in, text_in
from kh_site.sharing.files.grid import MAX_ROWS, TOO_LONG, Refused, quoted
from kh_site.sharing.files.writing import Lines
from kh_site.sharing.kinds import Exchange
from kh_site.sharing.models import DESCRIPTION_LIMIT, NAME_LIMIT

NO_ROOM = f"A Land has {MAX_TRAITS} Traits at most, {MAX_DEPTH} deep, and this needs more."
_BUILT_IN = {name.casefold() for top, below in CHILDREN.items() for name in (top, *below)}


@dataclass(frozen=True)
class SourceTrait:
    """A Trait that a species has dice for, or needs above one that it has."""

    lasting_id: str
    name: str
    parent: str
    sides: int | None


#: Each Trait comes after its parent.
Contents = list[SourceTrait]


class SpeciesExchange(Exchange[Species, Contents]):
    columns = COLUMNS

    def contents_of(self, work: Species) -> Contents:
        return _traits_in(self.as_json(work)[COLUMNS.key])

    def as_json(self, work: Species) -> Item:
        assert work.land
        ids = dict(work.land.traits.values_list("name", "public_id"))
        items = [dict(zip(COLUMNS.names, row, strict=True)) for row in self.as_rows(work)]
        return {COLUMNS.key: [item | {"id": ids.get(str(item["trait"]))} for item in items]}

    def as_rows(self, work: Species) -> Lines:
        assert work.land
        return rows_of(Tree(work.land), [work])

    def read(self, document: Document, choice: str) -> tuple[Document, Contents]:
        if len(document.items) > MAX_ROWS:
            raise Refused(TOO_LONG)
        rows: dict[str, list[Item]] = {}
        for item in document.items:
            rows.setdefault(line_in(item, "species"), []).append(item)
        name = _chosen(list(rows), choice)
        if not 0 < len(name) <= NAME_LIMIT:
            raise Refused(f"A species has a name of 1 to {NAME_LIMIT} characters.")
        description = max((text_in(item, "description") for item in rows[name]), key=len)
        traits = _traits_in(rows[name])
        with_dice = {trait.name.title() for trait in traits if trait.sides}
        if not ("Gestalt" in with_dice or with_dice >= set(TRUNK)):
            raise Refused(INCOMPLETE)
        return replace(document, name=name, description=description[:DESCRIPTION_LIMIT]), traits

    def preview(self, contents: Contents, land: Land, query: QueryDict) -> dict[str, Any]:
        tree, sides = Tree(land), {}
        tree.traits = {pk: trait for pk, trait in tree.traits.items() if trait.land_id is None}
        for number, each in enumerate(contents, 1):
            trait = tree.named(each.name)
            trait = trait or Trait(pk=-number, name=each.name, parent=tree.named(each.parent))
            tree.traits[trait.pk] = trait
            if each.sides:
                sides[trait.pk] = each.sides
        rows = [
            {"branch": branch, "odds": odds_of(branch.sides) if branch.sides else None}
            for branch in tree.branches(sides)
        ]
        return {"rows": rows, "human": odds_of(HUMAN), "summary": "A species"}

    def copy(self, contents: Contents, into: Species, actor: User) -> None:
        self.follow(contents, into)

    def follow(self, contents: Contents, into: Species, *, keeps_missing: bool = False) -> None:
        assert into.land
        tree, sides = Tree(into.land), {}
        local: dict[str, Trait] = {}
        for each in contents:
            parent = local.get(each.parent.casefold()) or tree.named(each.parent)
            trait = local[each.name.casefold()] = _twin_of(each, parent, tree)
            if each.sides:
                sides[trait.pk] = each.sides
        take_dice(into, tree, sides)


def _chosen(names: list[str], choice: str) -> str:
    """A Land's export has all its species, and those that come with every site."""
    if choice:
        found = [name for name in names if name.casefold() == choice.casefold()]
    else:
        found = [name for name in names if name not in SIDES] or names
    if len(found) > 1:
        raise Refused(
            f"The file has several species: {quoted(', '.join(found))}. Say which by ending the"
            f" address with its name, such as {quoted(f'#{found[0]}')}."
        )
    if not found:
        raise Refused(f"The file has no species{f' called {quoted(choice)}' if choice else ''}.")
    return found[0]


def _traits_in(items: list[Item]) -> Contents:
    if len(items) > MAX_TRAITS:
        raise Refused(NO_ROOM)
    waiting = {trait.name.casefold(): trait for trait in map(_trait_in, items)}
    if len(waiting) < len(items):
        raise Refused("It gives one Trait twice.")
    known, ordered = set(_BUILT_IN), []
    for _ in range(MAX_DEPTH):
        ready = [key for key, each in waiting.items() if {key, each.parent.casefold()} & known]
        ordered += [waiting.pop(key) for key in ready]
        known.update(ready)
    for trait in waiting.values():
        raise Refused(f"The Trait {quoted(trait.name)} has no place under Gestalt.")
    return ordered


def _trait_in(item: Item) -> SourceTrait:
    name, dice = line_in(item, "trait"), line_in(item, "dice")
    if not 0 < len(name) <= TRAIT_NAME_LIMIT:
        raise Refused(f"A Trait has a name of 1 to {TRAIT_NAME_LIMIT} characters.")
    try:
        sides = read_sides(dice[:30]) if dice else None
    except ValueError as error:
        raise Refused(f"The dice for {quoted(name)} will not do. {error}") from None
    return SourceTrait(id_in(item), name, line_in(item, "parent"), sides)


def _twin_of(source: SourceTrait, parent: Trait | None, tree: Tree) -> Trait:
    """The Land's Trait for another site's, which is added if it has none."""
    twin = tree.named(source.name)
    if twin and twin.land_id is None:
        return twin
    # By id first, so that renaming a Trait on either site parts no Skill from its dice.
    known = (each for each in tree.traits.values() if each.origin_key == source.lasting_id)
    twin = (next(known, None) if source.lasting_id else None) or twin
    if twin is None:
        assert parent
        if len(tree.traits) >= MAX_TRAITS or len(tree.lineage(parent)) > MAX_DEPTH:
            raise Refused(NO_ROOM)
        twin = Trait(land=tree.land, name=source.name, parent=parent)
    if twin.pk is None or (source.lasting_id and not twin.origin_key):
        twin.origin_key = source.lasting_id
        twin.save()
    tree.traits[twin.pk] = twin
    return twin
