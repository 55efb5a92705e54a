"""The one writer: stores staged posts as the plan says, a batch at a time.

A batch is parsed and its pictures are redrawn with no lock held. One short transaction then stores
it and moves the cursor, so a kill loses nothing and a second worker doubles nothing.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

from django.db import transaction

from acts.guests.writes import guests_named
from acts.scenes.models import Post, Presence, Scene
from acts.scenes.models.read_mark import START
from acts.scenes.writes import lock
from acts.scenes.writes.old_posts import (
    BATCH_CHARACTERS,
    BATCH_POSTS,
    OldPost,
    OldVersion,
    mark_read_by_all,
    store_old_posts,
)
from acts.scenes.writes.posting import TICK
from acts.stories.casting import make_characters
from acts.stories.composing import Parser, Piece, Section, text_of
from acts.stories.models import HeldPart, ImportedPost, ImportedScene, State, StoryImport
from acts.stories.outline import SceneOutline
from acts.stories.pictures import Pictures
from acts.stories.plan import Access, Kind, PlannedCharacter
from acts.stories.reading.records import Audience, Part, Privacy
from acts.stories.staged import StagedPost
from characters.sheets.models import Character
from kh_site import clock
from kh_site.accounts.models import User
from kh_site.lands.access import require_creator
from kh_site.lands.viewer import Role
from kh_site.pictures.models import Picture

NARRATOR_LIMIT = 60
#: Redrawing them takes longer than all else.
BATCH_PICTURES = 20


@dataclass
class Batch:
    """Staged posts of one scene, between two offsets."""

    start: int
    end: int = 0
    posts: list[StagedPost] = field(default_factory=list)


def store_batches(story_import: StoryImport) -> Iterator[None]:
    """Yields after each batch, where the caller may stop and leave the rest to another call."""
    make_characters(story_import)
    if story_import.state != State.WRITING:
        return
    writer = _Writer(story_import)
    for batch in _batches(story_import):
        if not writer.store(batch):
            return
        yield
    at_the_end = StoryImport.objects.filter(pk=story_import.pk, state=State.WRITING)
    if at_the_end.update(state=State.DONE, outline={}):
        story_import.folder.remove()


def _batches(story_import: StoryImport) -> Iterator[Batch]:
    batch, pictures = Batch(story_import.cursor), 0
    for post, end in story_import.folder.posts_from(story_import.cursor):
        is_full = len(batch.posts) == BATCH_POSTS or pictures >= BATCH_PICTURES
        is_full |= end - batch.start > BATCH_CHARACTERS
        if batch.posts and (is_full or post.scene != batch.posts[0].scene):
            yield batch
            batch, pictures = Batch(batch.end), 0
        batch.posts.append(post)
        batch.end = end
        pictures += sum(len(part.pictures) for part in post.parts)
    if batch.posts:
        yield batch


class _Writer:
    def __init__(self, story_import: StoryImport) -> None:
        self.story_import, self.land = story_import, story_import.land
        self.cast, self.plan = story_import.cast, story_import.cast.plan
        self.roster = self.land.characters.on_roster().in_bulk()
        self.parser = Parser(list(self.roster.values()))
        self.pictures = Pictures(story_import)
        self.party = defaultdict(list)
        for planned in self.cast.characters.values():
            if planned.is_played:
                for number in {number for name in planned.names for number in name.open_in}:
                    self.party[number].append(planned)

    def store(self, batch: Batch) -> bool:
        """False if the import has been stopped, or another worker has got ahead."""
        outline = self.cast.outline.scenes[batch.posts[0].scene]
        used: dict[str, Picture] = {}
        parsed = [
            (post, number, piece)
            for post in self._new_among(batch, outline)
            for number, piece in enumerate(self._pieces(post, used))
        ]
        with transaction.atomic():
            story_import = self.story_import
            story_import.lock()
            if (story_import.state, story_import.cursor) != (State.WRITING, batch.start):
                return False
            if parsed:
                self._store(self._scene(batch.posts[0].scene), parsed, used)
            story_import.cursor, story_import.worked_at = batch.end, clock.now()
            story_import.posts_done += len(batch.posts)
            story_import.posts_added += sum(number == 0 for _, number, _ in parsed)
            story_import.save(update_fields=["cursor", "worked_at", "posts_done", "posts_added"])
        return True

    def _new_among(self, batch: Batch, outline: SceneOutline) -> list[StagedPost]:
        if self.plan.scenes[outline.key].access == Access.LEFT_OUT:
            return []
        here = self.land.imported_scenes.filter(key=outline.key).first()
        stored = ImportedPost.objects.filter(scene=here, key__in=[post.key for post in batch.posts])
        known = set(stored.values_list("key", flat=True)) if here else set()
        return [post for post in batch.posts if post.key not in known]

    def _pieces(self, post: StagedPost, used: dict[str, Picture]) -> Iterator[Piece]:
        line_for = partial(self.pictures.line_for, at=post.posted_at, used=used)
        sections = [self._section(part, text_of(part, line_for)) for part in post.parts]
        return self.parser.pieces(sections or [Section("")])

    def _section(self, part: Part, text: str) -> Section:
        if part.audience == Audience.EVERYONE:
            return Section(text)
        readers = self.cast.readers_of(part)
        return Section(text, tuple(map(self._character, readers.characters)), readers.doubt)

    def _character(self, planned: PlannedCharacter) -> Character:
        return self.roster[self.plan.character_ids[planned.key]]

    def _scene(self, number: int) -> ImportedScene:
        """Find or make the scene, and lock it. One from an earlier import keeps its readers."""
        outline = self.cast.outline.scenes[number]
        if (
            here := self.land.imported_scenes.filter(key=outline.key)
            .select_related("scene")
            .first()
        ):
            lock(here.scene)
            _open_earlier(here.scene, outline)
            return here
        is_private = self.plan.scenes[outline.key].access != Access.OPEN
        scene = Scene.objects.create(
            land=self.land,
            title=outline.title,
            group=self.plan.adventure,
            is_private=is_private,
            opened_by=self.story_import.run_by,
            opened_at=outline.began,
            closed_at=outline.ended,
        )
        present = self.cast.scene_readers(outline.key) if is_private else self.party[number]
        Presence.objects.bulk_create(
            Presence(scene=scene, character=one, entered_at=outline.began, reads_from=outline.began)
            for one in map(self._character, present)
        )
        was_open = outline.privacy == Privacy.OPEN
        return self.land.imported_scenes.create(scene=scene, key=outline.key, was_open=was_open)

    def _store(
        self,
        here: ImportedScene,
        parsed: list[tuple[StagedPost, int, Piece]],
        pictures: dict[str, Picture],
    ) -> None:
        viewer = require_creator(self.story_import.run_by, self.land)
        authors = self._authors({self.cast.writer_of(staged) for staged, _, _ in parsed})
        olds = [
            OldPost(self._post(staged, authors), [OldVersion(piece.source, piece.passages)])
            for staged, _, piece in parsed
        ]
        store_old_posts(viewer, here.scene, olds, pictures)
        stored = [(old.post, *one) for old, one in zip(olds, parsed, strict=True)]
        ImportedPost.objects.bulk_create(
            ImportedPost(
                post=post, story_import=self.story_import, scene=here, key=staged.key, piece=number
            )
            for post, staged, number, _ in stored
        )
        HeldPart.objects.bulk_create(
            HeldPart(post=post, text=section.text, doubt=section.doubt)
            for post, _, _, piece in stored
            for section in piece.sections
            if section.doubt
        )
        _date_and_mark_read(here.scene, [old.post for old in olds])

    def _authors(self, writers: set[str]) -> dict[str, User]:
        by, narrators = self.story_import.run_by, {self.cast.narrator, *self.cast.narrators}
        guests = sorted(writers - {self.plan.me})
        roles = {name: Role.CREATOR if name in narrators else Role.PLAYER for name in guests}
        found = guests_named(actor=by, land=self.land, roles=roles)
        return {self.plan.me: by} | {name: guest.user for name, guest in found.items()}

    def _post(self, staged: StagedPost, authors: dict[str, User]) -> Post:
        writer, name = self.cast.writer_of(staged), self.cast.names[staged.name]
        post = Post(
            kind=Post.Kind.RESULT,
            author=authors[writer],
            posted_at=staged.posted_at,
            was_edited_elsewhere=staged.edited,
        )
        if self.cast.is_bot(name.key):
            post.narrator = name.label[:NARRATOR_LIMIT]
        elif staged.out_of_character or self.plan.castings[name.key].kind == Kind.TALK:
            post.kind = Post.Kind.TALK
        elif planned := self.cast.character_of(name.key):
            post.character = self._character(planned)
            if planned.is_played:
                post.kind = Post.Kind.ORDER
                is_narrators = staged.by_game_master or writer in self.cast.narrators
                post.is_by_proxy = is_narrators and writer != planned.writer
        elif not name.is_account:
            post.narrator = name.label[:NARRATOR_LIMIT]
        return post


def _open_earlier(scene: Scene, outline: SceneOutline) -> None:
    """For pages of a thread that come before those that are here."""
    if outline.began < scene.opened_at:
        scene.presences.filter(reads_from=scene.opened_at).update(reads_from=outline.began)
        scene.opened_at = outline.began
        scene.save(update_fields=["opened_at"])


def _date_and_mark_read(scene: Scene, posts: list[Post]) -> None:
    """Close the scene after the new posts, and mark them read up to the first written here."""
    last = max(post.posted_at for post in posts)
    Scene.objects.filter(pk=scene.pk, closed_at__lt=last).update(closed_at=last)
    later = scene.posts.filter(posted_at__gt=scene.read_by_all_to or START, posted_at__lte=last)
    own = later.filter(imported=None).order_by("posted_at").first()
    mark_read_by_all(scene, own.posted_at - TICK if own else last)
