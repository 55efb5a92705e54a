"""Rolling Acts, and correcting them. The dice are thrown here and nowhere else."""

from acts.games.kingdoms.writes.correcting import correct_act, read_natural
from acts.games.kingdoms.writes.fighting import Strike, roll_round
from acts.games.kingdoms.writes.recording import GAME
from acts.games.kingdoms.writes.rolling import make_throwaway, roll_act, roll_contest, roll_together
