"""Reads an upload whole into its folder, and outlines it. It holds no lock, and stores no post."""

import hashlib
import os
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import IO

from acts.scenes.models.read_mark import START
from acts.scenes.models.scene import TITLE_LIMIT
from acts.scenes.writes.posting import TICK
from acts.stories.composing import as_shown
from acts.stories.models import ImportedPost, StoryImport
from acts.stories.outline import Name, Outline, SceneOutline, account_key, bare_name, speaker_key
from acts.stories.reading import records
from acts.stories.reading.body import private_to
from acts.stories.reading.records import Audience, Part, Privacy, Remark, UnreadableStory
from acts.stories.reading.story import Story
from acts.stories.reading.typed_tags import several_names
from acts.stories.staged import StagedPost
from kh_site import clock
from kh_site.prose.malformed_tags import find_malformed_tag
from kh_site.prose.names import Names, fold, means_the_creators
from kh_site.prose.secrets import TAG
from kh_site.prose.tokens import clean

SAMPLES = 4
SPELLINGS_KEPT = 3
#: A post this much earlier than the one above it is a change of the clocks, and keeps its place.
CLOCK_CHANGE = timedelta(minutes=61)
EARLIEST = START + timedelta(days=1)
NO_NAME = "Unknown"

MOVED = (
    "Posts dated in the future or before 1970 are given the nearest date that the site can show."
)
REORDERED = "Posts dated earlier than the post above them will stand in the order of their dates."
NO_PICTURE = "Pictures that are damaged or too large are replaced by their descriptions."
NOW_PRIVATE = "Its scene is open here, but these files say that the thread may be private."


def stage(story_import: StoryImport, story: Story, tell: Callable[[int], object]) -> Outline:
    """`tell` is told now and then how many posts are done."""
    folder = story_import.folder
    folder.pictures.mkdir(parents=True, exist_ok=True)
    stager = _Stager(story_import, story)
    with folder.posts.open("wb") as posts, folder.secrets.open("wb") as secrets:
        for done, post in enumerate(stager.posts(), 1):
            stager.write(post, posts, secrets)
            if done % 500 == 0:
                tell(done)
        for file in (posts, secrets):
            file.flush()
            os.fsync(file.fileno())
    return stager.finish()


class _Stager:
    def __init__(self, story_import: StoryImport, story: Story) -> None:
        self.land, self.folder, self.story = story_import.land, story_import.folder, story
        self.outline = Outline()
        self.names: dict[str, Name] = {}
        self.readers: dict[str, None] = {}
        self.remarks = Counter[str]()
        self.pictures: dict[str, str] = {}
        self.sampled: set[str] = set()
        self.now = clock.now()
        # "To Isolde only:" is a try at a secret only if there is an Isolde. The readers have
        # looked for the story's own names, and these are the Land's.
        self.known_names = Names(dict(self.land.characters.values_list("name", "pk")))
        self.whole_names = {*self.known_names.whole, *(fold(bare_name(n)) for n in story.writers)}

    def posts(self) -> Iterator[StagedPost]:
        for scene in self.story.scenes:
            if self.story.count(scene):
                yield from self._posts_of(scene)

    def write(self, post: StagedPost, posts: IO[bytes], secrets: IO[bytes]) -> None:
        line = post.as_line()
        if len(self.sampled) < SAMPLES and post.name not in self.sampled:
            self.sampled.add(post.name)
            self.outline.samples.append(posts.tell())
        posts.write(line)
        if post.secrets:
            secrets.write(line)
            self.outline.posts_with_secrets += 1
            self.outline.secrets += len(post.secrets)

    def finish(self) -> Outline:
        if not self.outline.scenes:
            raise UnreadableStory("These files hold no posts.")
        accounts = {author.casefold() for name in self.names.values() for author in name.authors}
        for reader in self.readers:
            if name := self.names.get(speaker_key(reader)) or self.names.get(account_key(reader)):
                name.is_reader = True
            elif reader.casefold() not in accounts and not means_the_creators(reader):
                key = speaker_key(reader)
                self.names[key] = Name(key, bare_name(reader), is_reader=True)
        self.outline.names = sorted(self.names.values(), key=lambda name: (-name.posts, name.key))
        self.outline.remarks = [*self.story.remarks, *(Remark(*i) for i in self.remarks.items())]
        self.outline.pictures = len(set(filter(None, self.pictures.values())))
        return self.outline

    def _posts_of(self, scene: records.Scene) -> Iterator[StagedPost]:
        title = scene.title[:TITLE_LIMIT].strip() or "Untitled"
        outline = SceneOutline(scene.key, title, scene.privacy, scene.reason)
        number = len(self.outline.scenes)
        self.outline.scenes.append(outline)
        here = self.land.imported_scenes.filter(key=scene.key).select_related("scene").first()
        known = set(ImportedPost.objects.filter(scene=here).values_list("key", flat=True))
        was_open = here is not None and here.was_open and not here.scene.is_private
        doubt = NOW_PRIVATE if was_open and scene.privacy != Privacy.OPEN else ""
        previous = START
        for post in self.story.posts(scene):
            previous = self._moment(post, previous)
            staged = StagedPost(
                scene=number,
                key=post.key,
                name=speaker_key(post.speaker) if post.speaker else account_key(_account(post)),
                author=post.author,
                by_game_master=post.by_game_master,
                edited=post.edited,
                out_of_character=post.out_of_character,
                posted_at=previous,
                parts=tuple(self._part(part, doubt) for part in post.parts),
            )
            stamp = previous.isoformat(timespec="microseconds")
            self._count(post, staged, stamp, is_first=not outline.posts)
            outline.posts += 1
            outline.known += post.key in known
            self.names[staged.name].known += post.key in known
            outline.first = min(outline.first or stamp, stamp)
            outline.last = max(outline.last, stamp)
            yield staged

    def _moment(self, post: records.Post, previous: datetime) -> datetime:
        """Its own date. Posts of one time are a microsecond apart, to keep their order."""
        moment = min(max(post.posted_at, EARLIEST), self.now).astimezone(UTC)
        if moment != post.posted_at:
            self.remarks[MOVED] += 1
        if moment < previous - CLOCK_CHANGE:
            self.remarks[REORDERED] += 1
            return moment
        return max(moment, previous + TICK)

    def _part(self, part: Part, doubt: str) -> Part:
        if part.pictures:
            kept = (replace(one, path=self._keep_picture(one.path)) for one in part.pictures)
            part = replace(part, pictures=tuple(kept))
        if part.readers:
            meant_for = private_to([one for typed in part.readers for one in self._apart(typed)])
            part = replace(part, audience=meant_for.audience, readers=meant_for.readers)
        if part.audience == Audience.CREATORS:
            return part
        self.readers.update(dict.fromkeys(part.readers))
        if doubt := doubt or self._doubt_in(clean(part.text)):
            meant = f" It was for {', '.join(part.readers)}." if part.readers else ""
            return replace(part, audience=Audience.CREATORS, readers=(), doubt=doubt + meant)
        return part

    def _apart(self, typed: str) -> list[str]:
        """Two readers may have "and" between them, unless someone is called just that."""
        is_whole = fold(bare_name(typed)) in self.whole_names
        return [typed] if is_whole else several_names(typed) or [typed]

    def _doubt_in(self, text: str) -> str:
        if tag := TAG.search(text):
            return f"“{tag[0][:80]}” looks like a try at a secret."
        malformed = find_malformed_tag(text, self.known_names)
        return f"“{malformed.text}” looks like a try at a secret." if malformed else ""

    def _keep_picture(self, path: str) -> str:
        """Its name in the folder, or nothing if it cannot be had."""
        if path not in self.pictures:
            try:
                content = self.story.picture(path)
            except UnreadableStory:
                self.remarks[NO_PICTURE] += 1
                self.pictures[path] = ""
            else:
                self.pictures[path] = hashlib.sha256(content).hexdigest()
                (self.folder.pictures / self.pictures[path]).write_bytes(content)
        return self.pictures[path]

    def _count(self, post: records.Post, staged: StagedPost, stamp: str, *, is_first: bool) -> None:
        label = bare_name(post.speaker) if post.speaker else _account(post)
        name = self.names.get(staged.name) or Name(staged.name, label)
        self.names[name.key] = name
        name.posts += 1
        name.by_game_master += post.by_game_master
        name.is_bot |= post.by_bot
        name.scenes_begun += is_first
        name.last = max(name.last, stamp)
        if post.author:
            name.authors[post.author] = name.authors.get(post.author, 0) + 1
        if post.speaker_id and post.speaker_id not in name.speaker_ids[:2]:
            name.speaker_ids = [*name.speaker_ids[:1], post.speaker_id]
        if post.speaker not in ("", label, *name.spellings):
            name.spellings = [*name.spellings, post.speaker][:SPELLINGS_KEPT]
        if staged.scene not in name.scenes[-1:]:
            name.scenes.append(staged.scene)
        is_open = len(staged.secrets) < len(staged.parts) and not post.out_of_character
        if is_open and staged.scene not in name.open_in[-1:]:
            name.open_in.append(staged.scene)
        if not name.first_words and staged.parts:
            name.first_words = " ".join(as_shown(staged.parts[0])[:200].split())


def _account(post: records.Post) -> str:
    return post.author or NO_NAME
