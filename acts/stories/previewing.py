"""Staged posts and scenes as the preview shows them, each with who will read it."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from django.utils.safestring import SafeString, mark_safe
from django.utils.text import get_text_list

from acts.scenes.models import Scene
from acts.stories.composing import Parser, Section, picture_in_words, text_of
from acts.stories.guessing import roster_of
from acts.stories.models import StoryImport
from acts.stories.outline import SceneOutline
from acts.stories.plan import Access, Kind, PlannedCharacter
from acts.stories.reading.records import Audience, Part
from acts.stories.staged import StagedPost
from characters.sheets.models import Character
from kh_site import prose


class ShownPart(NamedTuple):
    html: SafeString
    #: Empty if it is open.
    readers: str
    doubt: str


class ShownPost(NamedTuple):
    scene: SceneOutline
    is_left_out: bool
    byline: str
    posted_at: datetime
    parts: list[ShownPart]


class ShownScene(NamedTuple):
    outline: SceneOutline
    access: str
    readers: str
    #: The scene that an earlier import made of it, which keeps the readers that it has.
    here: Scene | None


@dataclass
class Preview:
    story_import: StoryImport

    def __post_init__(self) -> None:
        self.cast = self.story_import.cast
        self.roster = roster_of(self.story_import.land)
        earlier = self.story_import.land.imported_scenes.select_related("scene")
        self.here = {one.key: one.scene for one in earlier}

    def scenes(self) -> list[ShownScene]:
        return [
            ShownScene(
                scene,
                self.cast.plan.scenes[scene.key].access,
                ", ".join(map(self.named, self.cast.scene_readers(scene.key))),
                self.here.get(scene.key),
            )
            for scene in self.cast.outline.scenes
        ]

    def named(self, character: PlannedCharacter) -> str:
        """With their Player, if that is someone who is here already."""
        here = self.roster.get(character.key)
        if here is None or here.player is None:
            return character.name
        guest = here.player.guest_name
        return f"{here} (played here by {f'the guest {guest}' if guest else here.player})"

    def members_written_as_guests(self) -> list[tuple[PlannedCharacter, Character]]:
        """The members' Characters that get new posts, which only a claim makes the member's."""
        return [
            (one, here)
            for one in self.cast.characters.values()
            if (here := self.roster.get(one.key)) and here.player and not here.player.guest_name
            if one.is_played and one.writer != self.cast.plan.me
            if any(name.posts > name.known for name in one.names)
        ]

    def post(self, post: StagedPost, *, secrets_only: bool = False) -> ShownPost:
        scene, character = self.cast.outline.scenes[post.scene], self.cast.character_of(post.name)
        writer, kind = self.cast.writer_of(post), self.cast.plan.castings[post.name].kind
        is_talk = post.out_of_character or kind == Kind.TALK
        byline = f"{character.name} · {writer}" if character else f"{writer} narrates"
        if kind == Kind.BOT:
            byline, is_talk = f"{self.cast.names[post.name].label}, a bot", False
        own_reader = writer if is_talk or kind == Kind.PLAYED else ""
        parts = post.secrets if secrets_only else post.parts
        return ShownPost(
            scene=scene,
            is_left_out=self.cast.plan.scenes[scene.key].access == Access.LEFT_OUT,
            byline=f"{writer}, out of character" if is_talk else byline,
            posted_at=post.posted_at,
            parts=[self._part(part, scene, own_reader) for part in parts],
        )

    def _part(self, part: Part, scene: SceneOutline, writer: str) -> ShownPart:
        html = html_of(text_of(part, picture_in_words))
        if part.audience == Audience.EVERYONE:
            return ShownPart(html, "", "")
        characters, doubt = self.cast.readers_of(part)
        if scene.key not in self.here and self.cast.plan.scenes[scene.key].access == Access.PRIVATE:
            inside = self.cast.scene_readers(scene.key)
            characters = tuple(one for one in characters if one in inside)
        readers = [*map(self.named, characters), "the Creators"]
        if writer and writer not in self.cast.narrators:
            readers.append(f"{writer} (who wrote it)")
        return ShownPart(html, str(get_text_list([*readers], "and")), doubt)


def html_of(text: str) -> SafeString:
    """For a Creator's eyes, as it will be drawn."""
    passages = (one for piece in Parser([]).pieces([Section(text)]) for one in piece.passages)
    return mark_safe(prose.without_links("".join(passage.html for passage in passages)))
