"""Every table of a Land file, in the order of reading. A row refers only to earlier ones."""

from acts.land_files.tables import characters, desk, rulings, story
from acts.land_files.tables.games import GAMES
from acts.land_files.tables.land import BANNERS, LAND, PEOPLE_TABLE, PICTURES
from acts.land_format.table import Table

__all__ = ["GAMES", "LAND", "PEOPLE_TABLE", "PICTURES", "TABLES", "tables_of"]

_COMMON: list[Table] = [
    PICTURES,
    BANNERS,
    *characters.TABLES,
    *story.TABLES,
    *rulings.TABLES,
    *desk.TABLES,
]
TABLES = [*_COMMON, *(table for part in GAMES.values() for table in part.tables)]


def tables_of(game: str) -> list[Table]:
    """Without those of other games."""
    return [*_COMMON, *GAMES[game].tables]
