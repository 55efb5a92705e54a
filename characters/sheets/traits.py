"""Trait values on a sheet: what each Trait inherits, and the averaging rule."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from kh_site.numbers import signed

#: The rule speaks of three children. A branch with fewer is unfinished, and is not held to it.
FULL_BRANCH = 3

#: A Trait's id, its parent's id and its name.
Row = tuple[int, int | None, str]


@dataclass(frozen=True)
class Branch:
    id: int
    name: str
    value: int
    is_stated: bool
    children: tuple["Branch", ...]

    def walk(self) -> Iterator["Branch"]:
        yield self
        for child in self.children:
            yield from child.walk()

    @property
    def imbalance(self) -> str | None:
        """How this Trait's children break the averaging rule, if they do."""
        total = sum(child.value for child in self.children)
        wanted = self.value * len(self.children)
        if len(self.children) < FULL_BRANCH or total == wanted:
            return None
        *first, last = (child.name for child in self.children)
        return (
            f"{', '.join(first)} and {last} add up to {signed(total)}. To average "
            f"{self.name}’s {signed(self.value)} they must add up to {signed(wanted)}."
        )


def grow(rows: Sequence[Row], stated: Mapping[int, int]) -> Branch:
    """The tree under its one root. An unstated Trait has its parent's value, and the root 0."""
    under: defaultdict[int | None, list[Row]] = defaultdict(list)
    for row in rows:
        under[row[1]].append(row)

    def branch(row: Row, inherited: int) -> Branch:
        pk, _, name = row
        value = stated.get(pk, inherited)
        children = tuple(branch(child, value) for child in under[pk])
        return Branch(pk, name, value, pk in stated, children)

    return branch(under[None][0], 0)
