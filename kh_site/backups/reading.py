"""Opening a backup. It is checked from end to end before anyone may read from it."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any
from zipfile import ZipFile

from kh_site.backups import schema
from kh_site.backups.manifest import NAME, Manifest, Refused, table_member, upload_member
from kh_site.numbers import size_in_words
from kh_site.zips import DAMAGE, folder_of

MAX_MANIFEST_BYTES = 64 * 2**20


class Backup:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        if (top := folder_of(archive, NAME)) is None:
            raise Refused(f"That ZIP file has no {NAME}: it is not a backup, or it is damaged.")
        self._top = top
        with self._checking(NAME) as member:
            raw = member.read(MAX_MANIFEST_BYTES + 1)
        if len(raw) > MAX_MANIFEST_BYTES:
            raise Refused(f"The backup's {NAME} is over {size_in_words(MAX_MANIFEST_BYTES)}.")
        self.manifest = Manifest.load(raw)

    def open(self, name: str) -> IO[bytes]:
        return self._archive.open(self._top + name)

    def check(self) -> schema.Schema:
        """Raise unless every byte is as written, and the tables are those of its migrations."""
        manifest = self.manifest
        if unknown := schema.unknown_migrations(manifest.migrations):
            raise Refused(
                f"The backup is from a newer release: this one lacks its migration {unknown[0]}. "
                "Upgrade, then restore."
            )
        digests = {table_member(name): table.sha256 for name, table in manifest.tables.items()}
        digests |= {upload_member(name): digest for name, digest in manifest.uploads.items()}
        for name, digest in digests.items():
            with self._checking(name) as member:
                actual = sha256(member)
            if actual != digest:
                raise Refused(f"The backup is damaged: {name} does not match its checksum.")
        then = schema.Schema(manifest.migrations)
        expected = {name: sorted(schema.columns(model)) for name, model in then.models.items()}
        given = {name: sorted(table.columns) for name, table in manifest.tables.items()}
        for name in sorted(expected.keys() | given.keys()):
            if expected.get(name) != given.get(name):
                raise Refused(f"The backup is damaged: {name} is not as its migrations made it.")
        return then

    @contextmanager
    def _checking(self, name: str) -> Iterator[IO[bytes]]:
        try:
            with self.open(name) as member:
                yield member
        except KeyError:
            raise Refused(f"The backup is damaged: {name} is missing.") from None
        except DAMAGE as error:
            raise Refused(f"The backup is damaged: {name} cannot be read ({error}).") from None


def sha256(file: Any) -> str:
    return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def opened(path: Path) -> Iterator[Backup]:
    try:
        file = path.open("rb")
    except OSError as error:
        raise Refused(f"Cannot read {path}: {error.strerror}.") from None
    with file:
        start = file.read(16)
        try:
            archive = ZipFile(file)
        except DAMAGE:
            raise Refused(f"{path} {_what_else(start)}") from None
        yield Backup(archive)


def _what_else(start: bytes) -> str:
    if not start:
        return "is empty."
    if start.startswith(b"PK"):
        return "is damaged: it was cut short, or copied as text."
    if start.startswith(b"\x1f\x8b"):
        return "is gzipped. Unpack it with gunzip first."
    if start.startswith(b"SQLite format 3"):
        return "is an SQLite database, not a backup. Make one from it with `kh backup`."
    return "is not a backup, or is damaged: a backup is the ZIP file that `kh backup` writes."
