"""What a Land file asks of a game. `Game.land_file` gives the game's own."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from acts.land_format.shapes import Shape
from acts.land_format.table import Table
from kh_site.lands.models import Land


@dataclass(frozen=True)
class GamePart:
    #: The shape of an Act's `details`.
    details: Shape
    #: One for each of the game's models.
    tables: Sequence[Table] = ()
    #: Says in words what is wrong between the rows of a Land that has just been read.
    faults_in: Callable[[Land], Iterable[str]] = lambda land: ()
