"""The games that a Land can play. Each registers itself as its app starts."""

from typing import Any

DEFAULT = "kingdoms"


class Game:
    """What the lower layers know of a game. The desk's interface extends this."""

    key: str
    title: str
    summary: str
    #: The game's part of a Character's page. It is given `character` and `viewer`.
    sheet_template: str
    #: Whether a Character's species means anything in this game.
    has_species = False

    def settings_url(self, land: Any) -> str | None:
        """The Land's page of settings for this game, if it has any."""
        return None


_games: dict[str, Game] = {}


def register(game: Game) -> None:
    _games[game.key] = game


def find(key: str) -> Game:
    return _games[key]


def every_game() -> list[Game]:
    return sorted(_games.values(), key=lambda game: (game.key != DEFAULT, game.title))
