"""A JSON file that is too long to hold, read one item of its arrays at a time."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import IO, Any

from acts.stories.reading.limits import MAX_POST_CHARACTERS
from acts.stories.reading.upload import File
from kh_site.sharing.files.grid import Refused
from kh_site.sharing.files.objects import json_decoder
from kh_site.sharing.files.text import open_text

_CHUNK = 256 * 1024
_SPACE = re.compile(r"[\s\ufeff\x1a]*")
_MOST_MEMBERS = 250
#: Characters in all of `about` and `firsts`.
_MOST_KEPT = 12 * MAX_POST_CHARACTERS


class JsonFile:
    """Making one reads the whole file, so a broken one is refused before anything is kept."""

    def __init__(self, file: File) -> None:
        self.file = file
        #: The members of the outer object that are not arrays.
        self.about: dict[str, Any] = {}
        #: By the array's name, which is empty if the file is itself an array.
        self.firsts: dict[str, Any] = {}
        self.counts: Counter[str] = Counter()
        self._is_lines = False
        for _ in range(2):
            was_lines = self._is_lines
            self.about, self.firsts, self.counts = {}, {}, Counter()
            for name, item in self._walk():
                if name not in self.firsts:
                    self.firsts[name] = self._kept(item)
                self.counts[name] += 1
            if self._is_lines == was_lines:
                break

    def items(self, array: str) -> Iterator[Any]:
        return (item for name, item in self._walk() if name == array)

    def _walk(self) -> Iterator[tuple[str, Any]]:
        self._size_kept = 0
        with self.file.open() as stream:
            text = _Text(open_text(stream))
            if text.peek() == "{" and not self._is_lines:
                yield from self._members(text)
                # An object on each line is read again, as an array of them.
                self._is_lines = text.peek() == "{"
                if not self._is_lines:
                    text.expect("")
                return
            while text.peek():
                items = text.array() if text.peek() == "[" else [text.value()]
                yield from (("", item) for item in items)
                if text.peek() not in ("[", "{"):
                    text.expect("")

    def _members(self, text: "_Text") -> Iterator[tuple[str, Any]]:
        for number, _ in enumerate(text.entries("{", "}")):
            if text.peek() != '"':
                text.expect('"')
            if number > _MOST_MEMBERS:
                raise Refused("The JSON should hold its posts in an array.")
            name = text.value()
            text.expect(":")
            if text.peek() == "[":
                yield from ((name, item) for item in text.array())
            else:
                self.about[name] = self._kept(text.value())

    def _kept(self, value: Any) -> Any:
        self._size_kept += len(str(value))
        if self._size_kept > _MOST_KEPT:
            raise Refused("The JSON has over 12 MB beside its posts, which is the limit.")
        return value


class _Text:
    def __init__(self, stream: IO[str]) -> None:
        self._stream = stream
        self._decoder = json_decoder()
        self._held, self._at, self._lines_before = "", 0, 0

    def peek(self) -> str:
        """The next character that is not a space, or nothing at the end."""
        while True:
            space = _SPACE.match(self._held, self._at)
            self._at = space.end() if space else self._at
            if self._at < len(self._held) or not self._read_more():
                return self._held[self._at : self._at + 1]

    def expect(self, sign: str) -> None:
        found = self.peek()
        if found != sign:
            wanted = f"“{sign}”" if sign else "the end of the file"
            raise self._broken(f"expected {wanted}" if found else "it is cut short", self._at)
        self._at += len(sign)

    def entries(self, opening: str, closing: str) -> Iterator[None]:
        self.expect(opening)
        while self.peek() != closing:
            yield
            if self.peek() != closing:
                self.expect(",")
        self.expect(closing)

    def array(self) -> Iterator[Any]:
        return (self.value() for _ in self.entries("[", "]"))

    def value(self) -> Any:
        self.peek()
        while True:
            # A number that ends with what is held may go on.
            if len(self._held) - self._at < 100:
                self._read_more()
            try:
                found, self._at = self._decoder.raw_decode(self._held, self._at)
                return found
            except RecursionError as error:
                raise self._broken("it is nested too deeply", self._at) from error
            except json.JSONDecodeError as error:
                may_go_on = error.msg.startswith("Unterminated") or len(self._held) - error.pos < 20
                if may_go_on and len(self._held) - self._at > 6 * MAX_POST_CHARACTERS:
                    raise self._broken("one item is over the limit of 6 MB", self._at) from error
                if not may_go_on or not self._read_more():
                    cause = "it is cut short" if may_go_on else error.msg.lower()
                    raise self._broken(cause, error.pos) from error

    def _read_more(self) -> bool:
        if more := self._stream.read(_CHUNK):
            self._lines_before += self._held.count("\n", 0, self._at)
            self._held, self._at = self._held[self._at :] + more, 0
        return bool(more)

    def _broken(self, cause: str, at: int) -> Refused:
        line = self._lines_before + self._held.count("\n", 0, at) + 1
        if self._held.startswith(("//", "/*"), at):
            cause = "JSON cannot hold a comment"
        return Refused(f"Line {line}: the JSON is broken ({cause}).")
