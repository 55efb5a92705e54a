"""The files of an upload, whether they came loose, in a folder or in a ZIP."""

import posixpath
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO
from urllib.parse import unquote

from acts.stories.reading import limits
from acts.stories.reading.records import UnreadableStory
from kh_site.numbers import size_in_words
from kh_site.zips import is_plainly_packed

_PICTURE = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|....ftypavi|BM....\0\0", re.S)
_LEFT_BY_THE_SYSTEM = re.compile(r"(?:^|/)(?:__MACOSX/|\._|\.DS_Store$|Thumbs\.db$|\.git/|~\$)")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, NotImplementedError)
_TOO_MANY = f"The upload has over {limits.MAX_FILES:,} files, which is the limit."


@dataclass(frozen=True)
class File:
    #: Its place in the upload, with forward slashes.
    path: str
    size: int
    opener: Callable[[], IO[bytes]]
    #: False if it only lay in a folder or a ZIP, where anything may lie.
    was_named: bool = False

    @property
    def name(self) -> str:
        return posixpath.basename(self.path)

    @property
    def stem(self) -> str:
        return posixpath.splitext(self.name)[0]

    @property
    def is_picture(self) -> bool:
        return bool(_PICTURE.match(self.read(16)))

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        try:
            with self.opener() as stream:
                yield stream
        except (*_DAMAGE, UnicodeDecodeError) as error:
            is_text = isinstance(error, UnicodeDecodeError)
            cause = "Save it as UTF-8" if is_text else f"It is damaged or locked ({error})"
            raise UnreadableStory(f"{self.name} cannot be read. {cause}.") from error

    def read(self, most: int = -1) -> bytes:
        with self.open() as stream:
            return stream.read(most)


class Upload:
    """Nothing is unpacked to the disk, and a path is only ever looked up among these files."""

    def __init__(self, paths: Sequence[Path], closing: ExitStack) -> None:
        self.files: dict[str, File] = {}
        self._closing = closing
        self._packed = self._unpacked = 0
        for path in map(Path, paths):
            try:
                self._take(path)
            except OSError as error:
                raise UnreadableStory(f"{path} cannot be read: {error.strerror}.") from error
        self._by_ending: dict[str, list[File]] = {}
        for file in self.files.values():
            self._by_ending.setdefault(_ending(file.path), []).append(file)

    def find(self, address: str, beside: File) -> File | None:
        """The file that a page or a message points to, if it came too."""
        if re.match(r"(?:[a-z]{2,}:|//)", address, re.I) and not address.startswith("file:"):
            return None
        folder = posixpath.dirname(beside.path)
        for spelling in dict.fromkeys([address, unquote(address)]):
            path = _tidy(spelling)
            if found := self.files.get(posixpath.normpath(posixpath.join(folder, path))):
                return found
            # The path may be the exporter's own, and files that are picked one by one lose theirs.
            if len(alike := self._by_ending.get(_ending(path), [])) == 1:
                return alike[0]
            if found := self.files.get(posixpath.join(folder, posixpath.basename(path))):
                return found
        return None

    def _take(self, path: Path) -> None:
        if not path.is_dir():
            self._take_file(path, path.name, was_named=True)
            return
        found = []
        for each in path.rglob("*"):
            name = each.relative_to(path).as_posix()
            if each.is_file() and not each.is_symlink() and not _LEFT_BY_THE_SYSTEM.search(name):
                found.append((name, each))
            if len(found) > limits.MAX_FILES:
                raise UnreadableStory(_TOO_MANY)
        for name, each in sorted(found):
            self._take_file(each, f"{path.resolve().name}/{name}")

    def _take_file(self, path: Path, name: str, *, was_named: bool = False) -> None:
        if path.exists() and not path.is_file():
            raise UnreadableStory(f"{path} is not a file. Save it as one first.")
        file = File(name, path.stat().st_size, lambda: path.open("rb"), was_named)
        self._packed += file.size
        if self._packed > limits.MAX_UPLOAD_BYTES:
            raise UnreadableStory(_too_big(limits.MAX_UPLOAD_BYTES, ""))
        archive = self._archive(file, path) if file.read(2) == b"PK" else None
        if archive is None or "xl/workbook.xml" in archive.namelist():
            self._add(file)
            return
        self._closing.enter_context(archive)
        for member in sorted(archive.infolist(), key=lambda member: member.filename):
            inner = _tidy(member.filename)
            if inner.endswith("/") or _LEFT_BY_THE_SYSTEM.search(inner):
                continue
            if member.flag_bits & 1:
                raise UnreadableStory(f"{file.name} has a password. Make a ZIP without one.")
            if not is_plainly_packed(member):
                raise UnreadableStory(f"{file.name} is packed in a rare way. Make a plain ZIP.")
            self._add(File(f"{name}/{inner}", member.file_size, partial(_unpack, archive, member)))

    def _archive(self, file: File, path: Path) -> zipfile.ZipFile | None:
        if file.read(4) not in (b"PK\x03\x04", b"PK\x05\x06"):
            return None
        with file.open() as stream:
            # Listing a million files would take the memory that the limit is there to save.
            chunks = iter(partial(stream.read, limits.MB), b"")
            if sum(chunk.count(b"PK\x01\x02") for chunk in chunks) > 5 * limits.MAX_FILES:
                raise UnreadableStory(_TOO_MANY)
        try:
            return zipfile.ZipFile(path)
        except (*_DAMAGE, ValueError) as error:
            raise UnreadableStory(f"{file.name} is damaged or cut short. Save it again.") from error

    def _add(self, file: File) -> None:
        path = _tidy(file.path)
        if path in self.files:
            path = f"{len(self.files)}/{path}"
        self.files[path] = File(path, file.size, file.opener, file.was_named)
        self._unpacked += file.size
        if len(self.files) > limits.MAX_FILES:
            raise UnreadableStory(_TOO_MANY)
        if self._unpacked > limits.MAX_UNPACKED_BYTES:
            raise UnreadableStory(_too_big(limits.MAX_UNPACKED_BYTES, " once unpacked"))


def _unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    try:
        return archive.open(member)
    except ValueError as error:
        raise zipfile.BadZipFile(error) from error


def _too_big(limit: int, when: str) -> str:
    return f"The upload is over the limit of {size_in_words(limit)}{when}. Bring it in parts."


def _tidy(path: str) -> str:
    readable = path.encode(errors="replace").decode()
    return unicodedata.normalize("NFC", readable.replace("\\", "/"))


def _ending(path: str) -> str:
    return "/".join(path.split("/")[-2:])
