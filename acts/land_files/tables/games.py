"""The games that a Land file can hold."""

from acts.games.base import Game
from acts.land_format.game_part import GamePart
from acts.land_format.shapes import ByGame
from kh_site.lands.games import every_game

GAMES: dict[str, GamePart] = {
    game.key: game.land_file for game in every_game() if isinstance(game, Game) and game.land_file
}
DETAILS = ByGame({key: part.details for key, part in GAMES.items()})
