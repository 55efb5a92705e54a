"""What an upload holds, in brief: enough for the preview, the guesses and the writer's plan."""

import re
import unicodedata
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from typing import Any, Self

from acts.stories.reading.records import Privacy, Remark

_STAT = r"(?:HP|AC|MP|SP|XP|PP|THP|LVL?|LEVEL|STRESS|SAN)"
_AMOUNT = r"[-+−]?\d+(?: ?/ ?\d+)?"
#: What a proxy bot's users keep after a name: "9/12 HP", "[HP: 9]", "(9/12)", "| she/her".
_AFTER_NAME = re.compile(
    rf"[(\[{{][^()\[\]{{}}]*(?:\d ?/ ?\d|\b{_STAT}\b|\b(?:he|she|they)/).*|\|.*"
    rf"|(?<!\w)(?:{_STAT}:? ?{_AMOUNT}|{_AMOUNT} ?{_STAT}|[-−]?\d+ ?/ ?\d+)(?!\w).*",
    re.I,
)


@lru_cache(10_000)
def bare_name(speaker: str) -> str:
    """Without the hit points and emoji that change from post to post."""
    cut = _AFTER_NAME.sub("", speaker)
    kept = (c for c in cut if unicodedata.category(c) not in ("So", "Cf") and c != "\ufe0f")
    return " ".join("".join(kept).split()).strip(" -–—:·,") or speaker


def speaker_key(speaker: str) -> str:
    return f"speaker:{bare_name(speaker).casefold()}"


def account_key(account: str) -> str:
    return f"account:{account.casefold()}"


@dataclass
class Name:
    """A speaker, an account that posts as itself, or someone who is only named in secrets."""

    key: str
    label: str
    posts: int = 0
    #: Those of its posts that an earlier import brought.
    known: int = 0
    #: A few of the longer forms that `bare_name` made this of.
    spellings: list[str] = field(default_factory=list)
    #: The posts of each account that used it.
    authors: dict[str, int] = field(default_factory=dict)
    speaker_ids: list[str] = field(default_factory=list)
    by_game_master: int = 0
    scenes_begun: int = 0
    #: Its last post, in ISO 8601.
    last: str = ""
    #: The numbers of the scenes that it wrote in, and of those in which it wrote openly.
    scenes: list[int] = field(default_factory=list)
    open_in: list[int] = field(default_factory=list)
    is_reader: bool = False
    is_bot: bool = False
    first_words: str = ""

    @property
    def is_account(self) -> bool:
        return self.key.startswith("account:")

    @property
    def is_game_masters(self) -> bool:
        return self.by_game_master * 2 > self.posts


@dataclass
class SceneOutline:
    key: str
    title: str
    privacy: str = Privacy.OPEN
    reason: str = ""
    posts: int = 0
    #: Those of its posts that an earlier import brought.
    known: int = 0
    first: str = ""
    last: str = ""

    @property
    def site(self) -> str:
        """The kind of file that it came from."""
        return self.key.partition(":")[0]

    @property
    def began(self) -> datetime:
        return datetime.fromisoformat(self.first)

    @property
    def ended(self) -> datetime:
        return datetime.fromisoformat(self.last)


@dataclass
class Outline:
    scenes: list[SceneOutline] = field(default_factory=list)
    #: The busiest first.
    names: list[Name] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)
    #: Where in the staged file each sample post starts.
    samples: list[int] = field(default_factory=list)
    posts_with_secrets: int = 0
    secrets: int = 0
    pictures: int = 0

    @classmethod
    def stored(cls, data: dict[str, Any]) -> Self:
        """From what `dataclasses.asdict` gave."""
        outline = cls(**data)
        outline.scenes = [SceneOutline(**one) for one in data["scenes"]]
        outline.names = [Name(**one) for one in data["names"]]
        outline.remarks = [Remark(**one) for one in data["remarks"]]
        return outline

    @property
    def posts(self) -> int:
        return sum(scene.posts for scene in self.scenes)

    @property
    def known(self) -> int:
        return sum(scene.known for scene in self.scenes)

    @property
    def began(self) -> datetime:
        return min(scene.began for scene in self.scenes)

    @property
    def ended(self) -> datetime:
        return max(scene.ended for scene in self.scenes)
