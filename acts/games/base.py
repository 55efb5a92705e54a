"""What the desk, the record, the scene page and home ask of a game."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Any

from django import forms
from django.http import QueryDict

from kh_site.lands import games

if TYPE_CHECKING:
    from django.db.models import QuerySet

    from acts.scenes.models import Order, Scene
    from characters.sheets.models import Character
    from kh_site.accounts.models import User
    from kh_site.lands.models import Land
    from kh_site.lands.viewer import Viewer

#: Ends the stamp of a die that waits for someone: see `dice_poll`.
WAITING = ".waiting"


@dataclass(frozen=True)
class Owed:
    """A choice or a toss that a game is waiting for."""

    scene: "Scene"
    text: str
    url: str
    since: datetime


class Game(games.Game):
    #: The desk's middle column, under the order. It is given `seat` and `panel_context`.
    panel_template: str
    #: An Act for Creators, at the desk and in the record. It is given `act`, and makes no query.
    act_template = "acts/games/_act_summary.html"
    #: A line on an Act, beside the result box. It is given `act`.
    advice_template = "acts/games/_act_summary.html"
    #: A revealed Act for Players. It is given `act`.
    revealed_template = "acts/games/_act_public_summary.html"
    #: The game's part of the scene page. It is given what `scene_context` returns.
    scene_template = ""
    #: Stylesheets and scripts, for the head of the desk, the record and the scene page.
    assets_template = ""
    #: Rows for the desk's sheet of keys.
    keys_template = ""

    #: The relations of an Act that its templates read, for `select_related`.
    act_related: tuple[str, ...] = ()
    #: Its part in fights: a `Combat`, which stands in a layer above this. None is the plain one.
    combat: Any = None
    #: Its sheets in a table or a paste: a subclass of `SheetFormat`, which also stands above.
    sheet_format: Any = None
    #: Its part of a Land file: a `GamePart`. Without one, its Lands cannot be exported.
    land_file: Any = None
    #: Shown by the box on a sheet for pasting Skills. Without one there is no box.
    skills_example = ""

    def opponent_of(self, act: Any) -> str:
        """The name of whoever an Act was against, for Creators. It makes no query."""
        return ""

    def panel_context(self, seat: Any) -> dict[str, Any]:
        """`seat` is the desk's `Seat`, which stands in a layer above this."""
        return {}

    def scene_context(self, viewer: "Viewer", scene: "Scene") -> dict[str, Any] | None:
        """What this viewer sees and chooses in the scene, or None for nothing."""
        return None

    def skill_names(self, characters: "QuerySet[Any, Any]") -> dict[int, list[str]]:
        """The Skills that the panel offers for each Character. `characters` selects their ids."""
        return {}

    def owed(self, viewer: "Viewer", lands: Sequence["Land"]) -> list[Owed]:
        """What the viewer owes in these Lands, all of which play this game."""
        return []

    def release(self, *, actor: "User", scene: "Scene", character: "Character") -> None:
        """As a Character is moved out, see that their Player owes nothing more in the scene."""

    def order_form(
        self, viewer: "Viewer", scene: "Scene", data: QueryDict | None, order: "Order | None" = None
    ) -> forms.BaseForm | None:
        """Fields to show under a new order, or under `order` as it is edited."""
        return None

    def attach_to_order(self, *, actor: "User", order: "Order", form: forms.BaseForm) -> None:
        """Store a valid `order_form`, in the transaction that stores the order."""


def game_named(key: str) -> Game:
    game = games.find(key)
    assert isinstance(game, Game)
    return game


def game_of(land: "Land") -> Game:
    return game_named(land.game)


def owed_by(viewer: "Viewer", lands: Iterable["Land"]) -> list[Owed]:
    """All that games are waiting for from the viewer, oldest first."""
    by_game: dict[str, list[Land]] = {}
    for land in lands:
        by_game.setdefault(land.game, []).append(land)
    owed = (one for key, own in by_game.items() for one in game_named(key).owed(viewer, own))
    return sorted(owed, key=lambda one: one.since)
