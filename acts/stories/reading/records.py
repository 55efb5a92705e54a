"""The plain records that every format is read into."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Literal

# Stands in a part's text for each of its pictures, whose addresses only the site can give.
PICTURE_MARK = "\ufffc"


class UnreadableStory(ValueError):
    """The upload is refused. The message names the file and the cause."""


class Privacy(StrEnum):
    OPEN = "open"
    PRIVATE = "private"
    UNKNOWN = "unknown"


class Audience(StrEnum):
    EVERYONE = "everyone"
    NAMED = "named"
    CREATORS = "creators"


@dataclass(frozen=True, slots=True)
class Choices:
    """What the files may leave unsaid, and the person who brings them knows."""

    time_zone: str | None = None
    date_order: Literal["day-first", "month-first"] | None = None


@dataclass(frozen=True, slots=True)
class Picture:
    """A picture that came in the upload. `Story.picture` gives its bytes."""

    path: str
    description: str = ""


@dataclass(frozen=True, slots=True)
class Part:
    """A stretch of a post with one audience. Its text is in our markup, and has no private tag."""

    text: str
    audience: Audience = Audience.EVERYONE
    # Accounts or speakers, as the source names them.
    readers: tuple[str, ...] = ()
    # Why a part was held back for Creators. Empty if the source meant it for them.
    doubt: str = ""
    pictures: tuple[Picture, ...] = ()

    def with_pictures(self, line_for: Callable[[Picture], str]) -> str:
        """The text, with what `line_for` gives in the place of each picture."""
        first, *rest = self.text.split(PICTURE_MARK)
        pairs = zip(self.pictures, rest, strict=True)
        return first + "".join(line_for(picture) + after for picture, after in pairs)


@dataclass(frozen=True, slots=True)
class Scene:
    key: str
    title: str
    privacy: Privacy = Privacy.OPEN
    # Why it is not open, in words for the preview.
    reason: str = ""


@dataclass(frozen=True, slots=True)
class Post:
    # The same in every export that holds the post, and unique within its scene.
    key: str
    scene: Scene
    posted_at: datetime
    parts: tuple[Part, ...]
    author: str = ""
    speaker: str = ""
    # Lasts through a change of the speaker's name, where the source has such an id.
    speaker_id: str = ""
    by_game_master: bool = False
    # A program that speaks for itself, as a dice bot does.
    by_bot: bool = False
    edited: bool = False
    out_of_character: bool = False


@dataclass(frozen=True, slots=True)
class Remark:
    """Something that the preview should say, and how many times it was met."""

    text: str
    count: int = 1
    # The field of `Choices` that would settle it, if it is a guess.
    settled_by: str = ""
