"""The table of who may do what. Each `routes_*.py` beside this file adds its capability's rows.

Such a module has `ROUTES`, and may have `plant(world)`, which makes what its rows need and hides
marker words with `world.secret(...)`.
"""

import importlib
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from types import SimpleNamespace

from tests.support.cast import make_cast, make_user

CREATOR = frozenset({"creator"})
PLAYER1 = frozenset({"player1"})
PLAYER2 = frozenset({"player2"})
CREATOR2 = frozenset({"creator2"})
STRANGER = frozenset({"stranger"})
ADMINISTRATOR = frozenset({"administrator"})
VISITOR = frozenset({"visitor"})
PLAYERS = PLAYER1 | PLAYER2
MEMBERS = CREATOR | PLAYERS
OUTSIDERS = CREATOR2 | STRANGER | ADMINISTRATOR
SIGNED_IN = MEMBERS | OUTSIDERS
ANYONE = SIGNED_IN | VISITOR
NOBODY = frozenset()


@dataclass
class Route:
    """One use of a named route. A route may have several rows, told apart by `case`."""

    name: str
    args: Callable = lambda world: []
    get: frozenset = NOBODY
    post: frozenset = NOBODY
    query: Callable = lambda world: {}
    data: Callable = lambda world: {}
    case: str = ""
    #: False where GET gives a fragment or a file, and so nothing to check in a browser.
    is_page: bool = True
    settings: dict = field(default_factory=dict)

    def __str__(self):
        return f"{self.name}-{self.case}" if self.case else self.name


class World(SimpleNamespace):
    """The cast, and whatever each module plants beside it."""

    def secret(self, marker, readers):
        """Returns the marker word, having noted that only `readers` may ever be sent it."""
        self.secrets[marker] = readers
        return marker


def modules():
    names = sorted(found.name for found in pkgutil.iter_modules([str(Path(__file__).parent)]))
    return [importlib.import_module(f"tests.access.{n}") for n in names if n.startswith("routes_")]


def every_route():
    return [route for module in modules() for route in module.ROUTES]


def make_world():
    cast = make_cast()
    administrator = make_user("administrator", is_administrator=True)
    world = World(**vars(cast), cast=cast, administrator=administrator, visitor=None, secrets={})
    for module in modules():
        if hasattr(module, "plant"):
            module.plant(world)
    return world
