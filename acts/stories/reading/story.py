"""The way in: files of any known kind, read as one story."""

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from acts.land_format.limits import FORMAT as LAND_FORMAT
from acts.stories.reading import gamersplane, limits, phpbb, rpol, table
from acts.stories.reading.body import Body, mark
from acts.stories.reading.discord import Discord
from acts.stories.reading.json_file import JsonFile
from acts.stories.reading.pages import read_page
from acts.stories.reading.parts import parts_of
from acts.stories.reading.records import Audience, Choices, Part, Post, Scene, UnreadableStory
from acts.stories.reading.spool import TOO_MANY_POSTS, Spool, UnknownKind
from acts.stories.reading.typed_tags import hold_addressed
from acts.stories.reading.upload import File, Upload
from kh_site.prose.names import Names
from kh_site.sharing.files.grid import Refused, quoted
from kh_site.sharing.files.objects import looks_like_json
from kh_site.sharing.files.text import open_text

LAND_FILE = (
    "This is a Land file, which holds a whole Land and comes in as a new one."
    " Choose “Found a Land”, then “Import a Land”, or run “kh land import”."
)

_LAND_MANIFEST = re.compile(rf'\s*{{\s*"format":\s*"{LAND_FORMAT}"'.encode())
_FORUMS = (rpol, gamersplane, phpbb)
_KINDS = "Give Discord's JSON, a saved page of RPoL, Gamers' Plane or phpBB, or a table."
#: Where browsers and DiscordChatExporter put what a page or a channel shows.
_ASSETS = re.compile(r"(?:_files|-Dateien|_fichiers|_archivos)/[^/]*$|\.(?:css|js)$", re.I)
_NOT_TEXT = (b"%PDF", b"\x1f\x8b", b"Rar!", b"7z\xbc\xaf", b"bplist", b"{\\rtf")


@contextmanager
def read_story(paths: Sequence[Path], choices: Choices | None = None) -> Iterator["Story"]:
    """Read files, folders and ZIPs whole, or raise `UnreadableStory`."""
    with ExitStack() as closing:
        spool = Spool(Upload(paths, closing), choices or Choices())
        closing.callback(spool.close)
        _read_files(spool)
        yield Story(spool)


class Story:
    def __init__(self, spool: Spool) -> None:
        self._spool = spool
        summary = spool.summary()
        times = [time for _, time in summary.values() if time]
        if not times:
            raise UnreadableStory("No post has a date that can be read.")
        self._counts = {key: count for key, (count, _) in summary.items()}
        self._starts = {key: time or max(times) for key, (_, time) in summary.items()}
        self._names = Names({name: number for number, name in enumerate(sorted(spool.names))})
        #: Oldest first.
        self.scenes = [spool.scenes[key] for key in sorted(summary, key=self._starts.__getitem__)]
        self.remarks = spool.remarks
        #: Every author and speaker.
        self.writers = spool.writers

    def count(self, scene: Scene | None = None) -> int:
        return self._counts[scene.key] if scene else sum(self._counts.values())

    def posts(self, scene: Scene | None = None) -> Iterator[Post]:
        """In reading order, scene by scene."""
        for each in [scene] if scene else self.scenes:
            yield from self._posts_in(each)

    def picture(self, path: str) -> bytes:
        file = self._spool.upload.files.get(path)
        if file is None or file.size > limits.MAX_PICTURE_BYTES:
            raise UnreadableStory(f"{quoted(path)} is not a picture in the upload.")
        return file.read(limits.MAX_PICTURE_BYTES)

    def _posts_in(self, scene: Scene) -> Iterator[Post]:
        time, previous = datetime.fromtimestamp(self._starts[scene.key], UTC), ""
        for source in self._spool.posts(scene.key):
            time = source.posted_at or time
            hold_addressed(source.body, self._names)
            parts, is_aside = parts_of(source.body, self._names)
            if source.reply_to not in ("", previous):
                parts = self._as_reply(parts, self._spool.name_of(scene.key, source.reply_to))
            previous = source.key
            yield Post(
                key=source.key,
                scene=scene,
                posted_at=time,
                parts=parts or (Part("…"),),
                author=source.author,
                speaker=source.speaker,
                speaker_id=source.speaker_id,
                by_game_master=source.by_game_master,
                by_bot=source.by_bot,
                edited=source.edited,
                out_of_character=is_aside,
            )

    def _as_reply(self, parts: tuple[Part, ...], name: str) -> tuple[Part, ...]:
        """It names who is answered and quotes nothing, since that post may be held back."""
        if not name or not parts or parts[0].audience != Audience.EVERYONE:
            return parts
        line = Body()
        with line.under(mark("i")):
            line.add(f"In reply to {name}")
        (lead,), _ = parts_of(line, self._names)
        if lead.audience != Audience.EVERYONE:
            return parts
        return (replace(parts[0], text=f"{lead.text}\n\n{parts[0].text}"), *parts[1:])


def _read_files(spool: Spool) -> None:
    for file in spool.upload.files.values():
        if file.name.endswith(".json") and _LAND_MANIFEST.match(file.read(200)):
            raise UnreadableStory(LAND_FILE)
    discord, left_out = Discord(spool), []
    for file in spool.upload.files.values():
        if file.is_picture or (_ASSETS.search(file.path) and not file.was_named):
            continue
        try:
            _read_file(file, spool, discord)
        except Refused as refusal:
            if file.was_named or not isinstance(refusal, UnknownKind):
                raise UnreadableStory(f"{file.name}: {refusal}") from refusal
            left_out.append(f"{file.name}: {refusal}")
            spool.remark_on_one(
                f"{file.name} is left out. {refusal}",
                "Another file that holds no story is left out.",
            )
    try:
        discord.add_scenes()
    except Refused as refusal:
        raise UnreadableStory(str(refusal)) from refusal
    spool.drop_copies(phpbb.PRINTED)
    if not spool.summary():
        raise UnreadableStory("\n".join(left_out[:5]) or f"No posts were found. {_KINDS}")


def _read_file(file: File, spool: Spool, discord: Discord) -> None:
    """The kind is told from the contents, since names are often wrong."""
    signature = file.read(8)
    if signature.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        table.read_table_file(file, spool)
        return
    if signature.startswith(_NOT_TEXT):
        raise UnknownKind(f"This kind of file cannot be read. {_KINDS}")
    with file.open() as stream:
        start = open_text(stream, errors="replace").read(4096).lstrip("\ufeff \t\n")
    if "\0" in start:
        raise UnknownKind(f"This is not text. {_KINDS}")
    if looks_like_json(start):
        _read_json(JsonFile(file), spool, discord)
    elif start.startswith("<"):
        _read_page(file, spool)
    elif re.search(r"^Content-Type: multipart/related", start, re.I | re.M):
        raise Refused("This is a page saved as a single file. Save it as “Webpage, complete”.")
    else:
        table.read_table_file(file, spool)


def _read_json(json: JsonFile, spool: Spool, discord: Discord) -> None:
    if max(json.counts.values(), default=0) > limits.MAX_POSTS:
        raise Refused(TOO_MANY_POSTS)
    if discord.recognises(json):
        discord.read(json)
    else:
        table.read_json_table(json, spool)


def _read_page(file: File, spool: Spool) -> None:
    page = read_page(file)
    forum = next((forum for forum in _FORUMS if forum.recognises(page)), None)
    if forum is None:
        raise UnknownKind(f"This page is not a thread that can be read. {_KINDS}")
    if not page.is_whole:
        raise Refused("The page is cut short. Let it load, and save it again.")
    forum.read(page, spool)
