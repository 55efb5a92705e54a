"""What the Creator says of an upload: who each name is, and who reads each scene."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, Self

from django.db import models

from acts.stories.outline import Name, Outline, account_key, speaker_key
from acts.stories.reading.records import Audience, Part
from acts.stories.staged import StagedPost
from kh_site.prose.names import fold, means_the_creators

#: Stands for the narrator's account where the files name none.
GAME_MASTER = "Game master"
#: So many of the longest names fit in a private tag.
READERS_LIMIT = 30


class Kind(models.TextChoices):
    NARRATION = "narration", "The narrator"
    PLAYED = "played", "A Player’s Character"
    NPC = "npc", "An NPC"
    TALK = "talk", "Out of character"
    BOT = "bot", "A dice bot or other program"


class Access(models.TextChoices):
    OPEN = "open", "All who read the Land"
    PRIVATE = "private", "Private"
    LEFT_OUT = "left-out", "Leave it out"


class Casting(NamedTuple):
    """Who one name is. Names that give the same `character` are one Character."""

    kind: str
    character: str = ""
    player: str = ""

    @property
    def is_character(self) -> bool:
        return self.kind in (Kind.PLAYED, Kind.NPC)


class SceneChoice(NamedTuple):
    access: str
    #: The keys of the names whose Characters read a private scene.
    readers: list[str]


@dataclass
class Plan:
    #: By the key of each name, and of each scene.
    castings: dict[str, Casting] = field(default_factory=dict)
    scenes: dict[str, SceneChoice] = field(default_factory=dict)
    #: The writer who is the Creator themselves, and so needs no guest.
    me: str = ""
    adventure: str = ""
    #: By folded name. The Land's own are fixed at the start, and the rest as they are made.
    character_ids: dict[str, int] = field(default_factory=dict)

    @classmethod
    def stored(cls, data: dict[str, Any]) -> Self:
        """From what `dataclasses.asdict` gave."""
        plan = cls(**data)
        plan.castings = {key: Casting(*one) for key, one in plan.castings.items()}
        plan.scenes = {key: SceneChoice(*one) for key, one in plan.scenes.items()}
        return plan


@dataclass
class PlannedCharacter:
    name: str
    is_played: bool
    player: str
    #: The busiest first.
    names: list[Name]

    def __str__(self) -> str:
        return self.name

    @property
    def key(self) -> str:
        return fold(self.name)

    @property
    def writer(self) -> str:
        return self.player or f"{self.name}’s Player"


class Readers(NamedTuple):
    """Who reads a part besides the Creators. With a `doubt`, nobody does until it is reviewed."""

    characters: tuple[PlannedCharacter, ...] = ()
    doubt: str = ""


class Cast:
    """What follows from a plan. The preview and the writer both ask here, and so agree."""

    def __init__(self, outline: Outline, plan: Plan) -> None:
        self.outline, self.plan = outline, plan
        self.names = {name.key: name for name in outline.names}
        self.characters: dict[str, PlannedCharacter] = {}
        self._by_name: dict[str, PlannedCharacter] = {}
        for name in outline.names:
            if (casting := plan.castings[name.key]).is_character:
                first = PlannedCharacter(casting.character, casting.kind == Kind.PLAYED, "", [])
                character = self.characters.setdefault(first.key, first)
                character.names.append(name)
                character.player = character.player or casting.player
                self._by_name[name.key] = character

    def character_of(self, name_key: str) -> PlannedCharacter | None:
        return self._by_name.get(name_key)

    def is_bot(self, name_key: str) -> bool:
        return self.plan.castings[name_key].kind == Kind.BOT

    def names_that_are(self, kind: Kind) -> list[Name]:
        return [name for name in self.outline.names if self.plan.castings[name.key].kind == kind]

    @cached_property
    def narrators(self) -> list[str]:
        """Their accounts, the busiest first."""
        names = self.names_that_are(Kind.NARRATION)
        names += [name for name in self.outline.names if name.is_game_masters]
        return list(dict.fromkeys(author for name in names for author in name.authors))

    @property
    def narrator(self) -> str:
        return self.narrators[0] if self.narrators else GAME_MASTER

    @cached_property
    def writers(self) -> list[str]:
        """Everyone who may become a guest writer."""
        people = (name for name in self.outline.names if not self.is_bot(name.key))
        found = [self.narrator, *(author for name in people for author in name.authors)]
        found += [one.writer for one in self.characters.values() if one.is_played]
        found += [name.label for name in self.names_that_are(Kind.TALK) if name.posts]
        return list(dict.fromkeys(found))

    def writer_of(self, post: StagedPost) -> str:
        """Its account, or where the files name none, whoever speaks under its name."""
        if self.is_bot(post.name):
            # Nobody will claim its posts, so they are the narrator's, under the bot's name.
            return self.narrator
        character = self.character_of(post.name)
        if post.author or post.by_game_master:
            return post.author or self.narrator
        if character and character.is_played:
            return character.writer
        is_talk = self.plan.castings[post.name].kind == Kind.TALK
        return self.names[post.name].label if is_talk else self.narrator

    def scene_readers(self, scene_key: str) -> list[PlannedCharacter]:
        """An account that has no Character of its own name reads as the one that it plays."""
        found: list[str] = []
        for name in (self.names[key] for key in self.plan.scenes[scene_key].readers):
            played = self._accounts.get(name.label.casefold(), ()) if name.is_account else ()
            found += self._meaning(name) or played
        return [self.characters[key] for key in dict.fromkeys(found)]

    def readers_of(self, part: Part) -> Readers:
        """Of a part that is not for everyone. One uncertain reader holds it back from all."""
        if part.audience != Audience.NAMED:
            return Readers(doubt=part.doubt)
        found: dict[str, PlannedCharacter] = {}
        for reader in part.readers:
            if (meant := self._meant_by(reader)) is None:
                named = ", ".join(part.readers)
                return Readers(doubt=f"It was for {named}, and it is not certain who {reader} is.")
            found |= {key: self.characters[key] for key in meant}
        if len(found) > READERS_LIMIT:
            return Readers(doubt=f"It was for more than {READERS_LIMIT} Characters.")
        return Readers(tuple(found.values()))

    def _meant_by(self, reader: str) -> tuple[str, ...] | None:
        """No Character at all for a narrator, and None if it could be several or is nobody."""
        meanings: set[tuple[str, ...] | None] = set()
        if name := self.names.get(speaker_key(reader)):
            meanings.add(self._meaning(name) if len(name.speaker_ids) < 2 else None)
        if reader.casefold() in self._accounts:
            meanings.add(self._accounts[reader.casefold()])
        elif name := self.names.get(account_key(reader)):
            meanings.add(self._meaning(name))
        if not meanings and means_the_creators(reader):
            return ()
        return meanings.pop() if len(meanings) == 1 else None

    def _meaning(self, name: Name) -> tuple[str, ...] | None:
        if character := self.character_of(name.key):
            return (character.key,)
        return () if self.plan.castings[name.key].kind == Kind.NARRATION else None

    @cached_property
    def _accounts(self) -> dict[str, tuple[str, ...]]:
        """A Player's secrets go to their busiest Character."""
        played = [one for one in reversed(self.characters.values()) if one.is_played and one.player]
        found: dict[str, tuple[str, ...]] = {one.player.casefold(): (one.key,) for one in played}
        return found | {account.casefold(): () for account in self.narrators}
