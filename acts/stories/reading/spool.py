"""Where the readers put what they find. Posts wait in a temporary file, merged and in order."""

import hashlib
import pickle
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime, tzinfo

from acts.stories.reading import limits
from acts.stories.reading.body import Body, Secrecy, link
from acts.stories.reading.records import Choices, Picture, Privacy, Remark, Scene, UnreadableStory
from acts.stories.reading.times import DAY_FIRST, MONTH_FIRST, zone_named
from acts.stories.reading.upload import File, Upload
from kh_site.numbers import size_in_words
from kh_site.prose.tokens import clean
from kh_site.sharing.files.grid import Refused, quoted

TOO_MANY_POSTS = f"There are over {limits.MAX_POSTS:,} posts, which is the limit of one upload."
_STRICTNESS = [Privacy.OPEN, Privacy.UNKNOWN, Privacy.PRIVATE]
_MOST_NAMED = 10
_SCHEMA = """
    PRAGMA journal_mode = OFF;
    CREATE TABLE post (
        scene TEXT, key TEXT, place TEXT, merit TEXT, time REAL, name TEXT, record BLOB,
        UNIQUE (scene, key)
    );
    CREATE INDEX reading_order ON post (scene, place);
"""


class UnknownKind(Refused):
    """The file is no kind of story. Among others in a folder or a ZIP, it is only left out."""


@dataclass
class SourcePost:
    """A post before its text is in our markup."""

    key: str
    #: Sorts it within its scene.
    place: tuple[int, ...]
    #: None if the source gives no date that can be read.
    posted_at: datetime | None
    body: Body
    author: str = ""
    speaker: str = ""
    speaker_id: str = ""
    by_game_master: bool = False
    by_bot: bool = False
    edited: bool = False
    #: When its text was last changed, in seconds, where the source says.
    version: int = 0
    #: The key of the post that it answers.
    reply_to: str = ""


def digest(*words: object) -> str:
    return hashlib.sha256(ascii(words).encode()).hexdigest()[:24]


def one_line(text: str, length: int = limits.NAME_LENGTH) -> str:
    line = " ".join(clean(text).split())
    return line if len(line) <= length else line[: length - 1] + "…"


class Spool:
    def __init__(self, upload: Upload, choices: Choices) -> None:
        self.upload, self.choices = upload, choices
        self.scenes: dict[str, Scene] = {}
        #: Everyone who writes, speaks or reads a secret.
        self.names: set[str] = set()
        self.writers: set[str] = set()
        self._zone = zone_named(choices.time_zone) if choices.time_zone else None
        if choices.time_zone and not self._zone:
            raise UnreadableStory(
                f"{quoted(choices.time_zone)} is not a time zone. Give one like Europe/Paris."
            )
        self._remarks: Counter[tuple[str, str]] = Counter()
        self._named: dict[str, set[str]] = defaultdict(set)
        self._added = 0
        # With no name, SQLite makes a private file and deletes it when it is closed.
        self._store = sqlite3.connect("")
        self._store.executescript(_SCHEMA)

    def close(self) -> None:
        self._store.close()

    @property
    def remarks(self) -> list[Remark]:
        return [Remark(text, count, choice) for (text, choice), count in self._remarks.items()]

    def remark(self, text: str, settled_by: str = "") -> None:
        self._remarks[clean(text), settled_by] += 1

    def remark_on_one(self, text: str, others: str, settled_by: str = "") -> None:
        """For a remark that names a file or a scene. Past the first few, `others` is said."""
        named = self._named[others]
        if len(named) < _MOST_NAMED:
            named.add(text)
        self.remark(text if text in named else others, settled_by)

    def add_scene(
        self, key: str, title: str, privacy: Privacy = Privacy.OPEN, reason: str = ""
    ) -> None:
        """Where two files disagree about who could read a scene, the stricter is believed."""
        title = one_line(title, limits.TITLE_LENGTH) or "Untitled"
        known = self.scenes.setdefault(key, Scene(key, title, privacy, reason))
        if _STRICTNESS.index(privacy) > _STRICTNESS.index(known.privacy):
            self.scenes[key] = replace(known, privacy=privacy, reason=reason)
        if len(self.scenes) > limits.MAX_SCENES:
            raise Refused(f"There are over {limits.MAX_SCENES:,} scenes, which is the limit.")

    def add_post(self, scene: str, post: SourcePost) -> None:
        body = post.body
        if not body.text.strip():
            self.remark("A post with nothing in it is left out.")
            return
        post.author, post.speaker = one_line(post.author), one_line(post.speaker)
        self.names.update(filter(None, [post.author, post.speaker]))
        self.writers.update(filter(None, [post.author, post.speaker]))
        for stretch in body.stretches:
            self.names.update(stretch.effect.readers if isinstance(stretch.effect, Secrecy) else ())
        if len(self.names) > limits.MAX_NAMES:
            raise Refused(f"There are over {limits.MAX_NAMES:,} names, which is the limit.")
        self._added += 1
        if self._added > limits.MAX_POSTS:
            raise Refused(TOO_MANY_POSTS)
        # Of two copies the later text is kept, or else the one that marks more secrets.
        merit = (post.version, body.secrets, post.edited, len(body.pictures), body.length)
        self._store.execute(
            "INSERT INTO post VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (scene, key) DO UPDATE"
            " SET merit = excluded.merit, record = excluded.record WHERE excluded.merit > merit",
            (
                scene,
                post.key,
                _sortable(post.place),
                _sortable(merit),
                post.posted_at.timestamp() if post.posted_at else None,
                post.speaker or post.author,
                pickle.dumps(post),
            ),
        )

    def drop_copies(self, prefix: str) -> None:
        """Drop each post with such a key, if its scene has it under a better one."""
        self._store.execute(
            "DELETE FROM post WHERE key LIKE :copy AND (scene, name, CAST(time / 60 AS INT)) IN"
            " (SELECT scene, name, CAST(time / 60 AS INT) FROM post WHERE key NOT LIKE :copy)",
            {"copy": f"{prefix}%"},
        )

    def add_picture(self, body: Body, address: str, description: str, beside: File) -> None:
        """The picture if it came in the upload, and otherwise a link to it or its name."""
        file = self.upload.find(address, beside)
        if file and file.size <= limits.MAX_PICTURE_BYTES and file.is_picture:
            body.add_picture(Picture(file.path, one_line(description or file.name, 300)))
        elif elsewhere := link(address):
            self.remark("A picture or file on another site is kept as a link, which may expire.")
            body.add(f"{description}: " if description else "")
            with body.under(elsewhere):
                body.add(elsewhere.value)
        else:
            name = one_line(description or address.replace("\\", "/").rpartition("/")[2])
            most = size_in_words(limits.MAX_PICTURE_BYTES)
            cause = f"is not a picture of up to {most}" if file else "is missing from the upload"
            self.remark_on_one(
                f"The attachment {quoted(name)} {cause}, so only its name is kept.",
                f"Another attachment {cause}, so only its name is kept.",
            )
            body.add(f"(Attachment: {name})")

    def in_zone(self, time: datetime, stated: tzinfo | None = None) -> datetime:
        """The time in UTC. `stated` is the zone that its file gives, if any."""
        if time.tzinfo is None:
            if not (stated or self._zone):
                self.remark("A time has no zone, and is taken as UTC.", "time_zone")
            time = time.replace(tzinfo=stated or self._zone or UTC)
        return time.astimezone(UTC)

    def guess_order(self, date: str, where: str) -> str:
        """For dates that could each be read both ways, of which this is the first."""
        if self.choices.date_order:
            return self.choices.date_order
        order = MONTH_FIRST if date.lower().rstrip(". ").endswith("m") else DAY_FIRST
        self.remark_on_one(
            f"{where}: {quoted(date)} could have its day or its month first, and no other date"
            f" shows which. It is taken as {order}.",
            f"Another file's dates could be read both ways, and are taken as {order}.",
            "date_order",
        )
        return order

    def summary(self) -> dict[str, tuple[int, float | None]]:
        """By scene: how many posts it has, and the time of its first."""
        rows = self._store.execute("SELECT scene, count(*), min(time) FROM post GROUP BY scene")
        return {scene: (count, time) for scene, count, time in rows}

    def posts(self, scene: str) -> Iterator[SourcePost]:
        query = "SELECT record FROM post WHERE scene = ? ORDER BY place, rowid"
        return (pickle.loads(record) for (record,) in self._store.execute(query, (scene,)))

    def name_of(self, scene: str, key: str) -> str:
        query = "SELECT name FROM post WHERE scene = ? AND key = ?"
        return next((name for (name,) in self._store.execute(query, (scene, key))), "")


def check_length(length: int) -> None:
    if length > limits.MAX_POST_CHARACTERS:
        raise Refused(f"A post is over the limit of {limits.MAX_POST_CHARACTERS:,} characters.")


def _sortable(numbers: tuple[int, ...]) -> str:
    # As text, since Discord's ids may outgrow SQLite's integers.
    return "".join(f"{number:020d}" for number in numbers)
