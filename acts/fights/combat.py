"""What a fight asks of a game. `Game.combat` gives the game's own `Combat`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError

from acts.desk.seat import Seat
from acts.fights.guessing import Option
from acts.games.base import game_of
from acts.scenes.models import Scene
from characters.sheets.models import Character
from characters.sheets.terms import Term
from characters.sheets.writes import create_character
from kh_site.accounts.models import User
from kh_site.lands.models import Land


@dataclass(frozen=True)
class Abilities:
    """What a fight needs of one sheet. With no options, that choice is not offered."""

    attacks: Sequence[Option] = ()
    defences: Sequence[Option] = ()
    #: A few words beside their name, such as their Health.
    status: str = ""
    #: Whether the game's own rules have put them down.
    is_felled: bool = False


@dataclass(frozen=True)
class Turn:
    """One row's choices, for filling in the game's panel."""

    character: Character
    target: Character | None
    attack: Option | None
    #: The target's.
    defence: Option | None


class Combat:
    """The default gives sides, targets and going down, for NPCs that have only a name."""

    example = "6 × Guard"
    #: What else may follow the name.
    terms_help = ""
    #: For a game that rolls a whole round: its `TableForm`, and the templates that extend ours.
    form_class: Any = None
    table_template = "acts/fights/table.html"
    #: What came of one attack in a round. It is given `act`.
    attack_template = ""

    def make_npcs(
        self, actor: User, scene: Scene, names: Sequence[str], terms: Sequence[Term]
    ) -> list[Character]:
        """A throwaway NPC for each name. A term that the game cannot read is refused."""
        if terms:
            raise ValidationError(f"“{terms[0]}”: in this game, type only a number and a name.")
        land = scene.land
        return [create_character(actor=actor, land=land, name=n, is_throwaway=True) for n in names]

    def terms_of(self, character: Character) -> list[Term]:
        """What would make another like them."""
        return []

    def made_for(self, scene: Scene) -> list[int]:
        """The ids of the throwaways that the game itself has tied to a scene."""
        return []

    def abilities(self, land: Land, characters: Sequence[Character]) -> dict[int, Abilities]:
        """By Character's id, in a few queries however many they are."""
        return {one.pk: Abilities() for one in characters}

    def panel_context(self, seat: Seat, turn: Turn) -> dict[str, Any]:
        """In place of the game's own, with the panel filled in."""
        return {}

    def own_round(self, scene: Scene) -> int | None:
        """For a game that counts rounds itself: the one that is running, or 0."""
        return None

    def begin_own_round(self, actor: User, scene: Scene, after: int) -> None:
        raise NotImplementedError

    def end_own_rounds(self, actor: User, scene: Scene, after: int) -> None:
        raise NotImplementedError


def combat_of(land: Land) -> Combat:
    return game_of(land).combat or Combat()
