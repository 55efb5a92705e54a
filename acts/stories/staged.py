"""An import's folder: the upload, and its posts as they were read, one to a line.

The files are read once. What the preview shows and what the writer stores both come from here.
"""

import json
import shutil
from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from django.conf import settings

from acts.stories.reading.records import Audience, Part, Picture


class StagedPost(NamedTuple):
    #: Its scene's number in the outline.
    scene: int
    key: str
    #: The key of its speaker, or of its account.
    name: str
    author: str
    by_game_master: bool
    edited: bool
    out_of_character: bool
    posted_at: datetime
    #: The path of each of their pictures is its name among the folder's `pictures`.
    parts: tuple[Part, ...]

    @property
    def secrets(self) -> list[Part]:
        return [part for part in self.parts if part.audience != Audience.EVERYONE]

    def as_line(self) -> bytes:
        parts = [
            (p.text, p.audience, p.readers, p.doubt, [(i.path, i.description) for i in p.pictures])
            for p in self.parts
        ]
        return json.dumps([*self[:-2], self.posted_at.isoformat(), parts]).encode() + b"\n"


def all_folders() -> Path:
    return Path(settings.DATA_DIR, "imports")


class Folder:
    def __init__(self, public_id: str) -> None:
        self.path = all_folders() / public_id
        self.upload = self.path / "upload"
        self.pictures = self.path / "pictures"
        self.posts = self.path / "posts.jsonl"
        #: The posts that hold a secret, over again.
        self.secrets = self.path / "secrets.jsonl"

    def posts_from(self, offset: int) -> Iterator[tuple[StagedPost, int]]:
        """Each with the offset of the next."""
        with self.posts.open("rb") as file:
            file.seek(offset)
            for line in file:
                offset += len(line)
                yield _read(line), offset

    def posts_with_secrets(self, start: int, stop: int) -> list[StagedPost]:
        with self.secrets.open("rb") as file:
            return [_read(line) for line in islice(file, start, stop)]

    def remove(self) -> None:
        shutil.rmtree(self.path, ignore_errors=True)


def _read(line: bytes) -> StagedPost:
    *plain, posted_at, parts = json.loads(line)
    read = tuple(
        Part(text, Audience(audience), tuple(readers), doubt, tuple(Picture(*i) for i in pictures))
        for text, audience, readers, doubt, pictures in parts
    )
    return StagedPost._make([*plain, datetime.fromisoformat(posted_at), read])
