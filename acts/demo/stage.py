"""The people, Lands and clock that the parts of the demo share."""

import re
from contextlib import ExitStack
from datetime import timedelta
from textwrap import dedent

from acts.scenes.models import Order, Post, Scene
from acts.scenes.writes import post_talk, publish_result, submit_order
from characters.sheets.models import Character
from kh_site import clock
from kh_site.accounts.models import User
from kh_site.dice import DieSource
from kh_site.lands.models import Land
from kh_site.lands.writes import describe_land

ACCOUNTS = ["creator", "player1", "player2", "player3", "player4", "creator2", "stranger"]
#: The Player who is in many Lands of the wide site, and has read nothing.
BUSY = "busy"


def unwrap(text: str) -> str:
    """Prose as a word processor would leave it. Lines are joined, unless one ends in " /"."""
    joined = re.sub(r"(?<![\n/])\n(?!\n)", " ", dedent(text).strip())
    curled = re.sub(r'(?<![^\s(\]])"(?=\S)', "“", joined).replace('"', "”").replace("'", "’")
    return curled.replace(" /\n", "\n")


def loaded(*faces: int) -> DieSource:
    """Dice that show these faces, for Acts whose story is already written."""
    waiting = list(faces)
    return lambda sides: waiting.pop(0)


class Stage(ExitStack):
    """Leaving it puts the clock back."""

    def __init__(self) -> None:
        super().__init__()
        self.today = clock.now()
        self.accounts: dict[str, User] = {}
        self.lands: dict[str, Land] = {}
        self.characters: dict[str, Character] = {}
        self.scenes: dict[str, Scene] = {}

    def go_back(self, days: float = 0, hours: float = 0) -> None:
        """What is written next happened this long ago."""
        self.enter_context(clock.set_to(self.today - timedelta(days=days, hours=hours)))

    def wait(self, hours: float) -> None:
        self.enter_context(clock.set_to(min(clock.now() + timedelta(hours=hours), self.today)))

    def describe(
        self,
        land: Land,
        *,
        premise: str,
        about: str,
        notes: str,
        pace: int | None = None,
        is_public: bool = True,
        narrator: str = "",
    ) -> None:
        """Fill in a new Land's page, and open it to Players."""
        describe_land(
            actor=land.keeper,
            land=land,
            name=land.name,
            premise=premise,
            description=unwrap(about),
            content_notes=notes,
            turns_per_week=pace or land.turns_per_week,
            takes_players=True,
            is_public=is_public,
            narrator=narrator,
        )
        self.lands[land.slug] = land

    def order(self, scene: Scene, name: str, text: str, *, after: float = 2.6) -> Order:
        """`after` is in hours, here and below."""
        self.wait(after)
        character = self.characters[name]
        assert character.player is not None
        body = unwrap(text)
        return submit_order(actor=character.player, scene=scene, character=character, body=body)

    def result(self, scene: Scene, text: str, *, voice: str = "", after: float = 4.3) -> Post:
        """The keeper's answer to every waiting order, or an NPC's words, which answer none."""
        self.wait(after)
        return publish_result(
            actor=scene.land.keeper,
            scene=scene,
            body=unwrap(text),
            orders=[] if voice else scene.orders.waiting(),
            speaker=self.characters[voice] if voice else None,
        )

    def talk(self, scene: Scene, account: str, text: str, *, after: float = 0.7) -> Post:
        self.wait(after)
        return post_talk(actor=self.accounts[account], scene=scene, body=unwrap(text))
