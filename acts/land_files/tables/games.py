"""The games that a Land file can hold."""

from acts.land_files.shapes import ByGame
from acts.land_files.tables import kingdoms, krendel, viviiix

#: The shape of an Act's details in each.
DETAILS = ByGame(
    {"kingdoms": kingdoms.DETAILS, "krendel": krendel.DETAILS, "viviiix": viviiix.DETAILS}
)
GAMES = tuple(DETAILS.shapes)
