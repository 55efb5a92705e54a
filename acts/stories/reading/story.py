"""The way in: files of any known kind, read as one story."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Protocol

from acts.stories.reading.records import Choices, Post, Remark, Scene


class Story(Protocol):
    scenes: list[Scene]
    remarks: list[Remark]

    def count(self, scene: Scene | None = None) -> int: ...

    def posts(self, scene: Scene | None = None) -> Iterator[Post]: ...

    def picture(self, path: str) -> bytes: ...


def read_story(
    paths: Sequence[Path], choices: Choices | None = None
) -> AbstractContextManager[Story]:
    """Read files, folders and ZIPs whole, or raise `UnreadableStory`."""
    raise NotImplementedError
