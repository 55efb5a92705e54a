"""Opens a Land file, which is a ZIP, and refuses at once one that is too new, large or damaged."""

import io
import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any, cast
from zipfile import ZipFile

from acts.land_files.tables import GAMES, LAND, PEOPLE_TABLE, TABLES, tables_of
from acts.land_format import limits
from acts.land_format.limits import Refused
from acts.land_format.table import Table
from kh_site.numbers import size_in_words
from kh_site.pictures.limits import BYTES_LIMIT
from kh_site.zips import DAMAGE, folder_of, is_plainly_packed

MANIFEST = "land-file.json"
MANIFEST_BYTES = 2**16
#: Room for the ZIP's own list of members, with the most pictures and a Mac's extra files.
LISTING_BYTES = 8 * 2**20
EVERY_TABLE = {table.name: table for table in [PEOPLE_TABLE, LAND, *TABLES]}


def table_member(name: str) -> str:
    return f"{name}.jsonl"


def picture_member(id: str) -> str:
    return f"pictures/{id}.webp"


def damaged(cause: str) -> Refused:
    return Refused(f"The file is damaged: {cause.removesuffix('.')}.")


def check_size(what: str, size: int, limit: int) -> None:
    if size > limit:
        raise Refused(f"{what} {size_in_words(size)}, and the limit is {size_in_words(limit)}.")


def check_counts(counts: dict[str, int]) -> None:
    if (rows := sum(counts.values())) > limits.ROWS:
        raise Refused(f"The Land has {rows:,} rows, and a file holds {limits.ROWS:,} at most.")
    for name, count in counts.items():
        if (most := EVERY_TABLE[name].most) and count > most:
            raise Refused(f"The Land has {count:,} {name}, and a file holds {most:,} at most.")


class _InSmallReads:
    """Refuses a large read, which is how zipfile would load a list of a million members."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def read(self, size: int = -1) -> bytes:
        if size > LISTING_BYTES:
            raise Refused("That ZIP holds far more files than a Land file can.")
        return self._file.read(size)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)


class Archive:
    def __init__(self, file: IO[bytes]) -> None:
        check_size("The file is", file.seek(0, io.SEEK_END), limits.FILE_BYTES)
        try:
            self._zip = ZipFile(cast(IO[bytes], _InSmallReads(file)))
        except DAMAGE:
            file.seek(0)
            if file.read(2) == b"PK":
                raise damaged("it was cut short, or changed on its way") from None
            raise Refused(
                "That is not a Land file, which is the ZIP that an export makes."
            ) from None
        members = self._zip.infolist()
        check_size("It unpacks to", sum(one.file_size for one in members), limits.UNPACKED_BYTES)
        if not all(map(is_plainly_packed, members)):
            raise Refused("That ZIP is packed in an unusual way. Use the file as it was exported.")
        if (top := folder_of(self._zip, MANIFEST)) is None:
            raise Refused(f"That ZIP has no {MANIFEST}, so it is not a Land file.")
        self._top = top
        self.game, self.counts = self._read_manifest()

    def lines(self, table: Table) -> Iterator[tuple[int, int, Any]]:
        """Each line's number, size and value."""
        name, count, number = table_member(table.name), self.counts.get(table.name, 0), 0
        if not count:
            if self._top + name in self._zip.namelist():
                raise damaged(f"{MANIFEST} does not count the lines of {name}")
            return
        for raw in self._raw_lines(name):
            if (number := number + 1) > count:
                break
            yield number, len(raw), _loaded(raw, f"line {number:,} of {name}")
        if number != count:
            raise damaged(f"{name} should have {count:,} lines")

    def picture(self, id: str) -> bytes:
        return self._whole(picture_member(id), BYTES_LIMIT)

    def _raw_lines(self, name: str) -> Iterator[bytes]:
        with self._member(name) as member:
            while raw := member.readline(limits.LINE_BYTES + 1):
                if len(raw) > limits.LINE_BYTES:
                    raise damaged(f"a line of {name} is over {size_in_words(limits.LINE_BYTES)}")
                if raw.strip():
                    yield raw

    def _read_manifest(self) -> tuple[str, dict[str, int]]:
        manifest = _loaded(self._whole(MANIFEST, MANIFEST_BYTES), MANIFEST)
        if type(manifest) is not dict or manifest.get("format") != limits.FORMAT:
            raise Refused(f"That is not a Land file: its {MANIFEST} names another format.")
        version, game, counts = (manifest.get(name) for name in ("version", "game", "rows"))
        if type(version) is not int or not 1 <= version < 10**6:
            raise damaged(f"{MANIFEST} has no version")
        if version > limits.VERSION:
            raise Refused(
                f"The file is of version {version}, from a newer release, and this site reads "
                f"up to version {limits.VERSION}. Ask its host to upgrade."
            )
        if type(game) is not str or game not in GAMES:
            raise Refused("The Land plays a game that this site does not have.")
        tables = {table.name for table in [PEOPLE_TABLE, LAND, *tables_of(game)]}
        if type(counts) is not dict or not {LAND.name} <= counts.keys() <= tables:
            raise damaged(f"{MANIFEST} does not list the tables of a Land")
        if not all(type(count) is int and 0 < count < 10**12 for count in counts.values()):
            raise damaged(f"{MANIFEST} does not count its rows")
        check_counts(counts)
        return game, counts

    def _whole(self, name: str, limit: int) -> bytes:
        with self._member(name) as member:
            pieces, size = [], 0
            while piece := member.read(2**20):
                if (size := size + len(piece)) > limit:
                    raise damaged(f"{name} is too large")
                pieces.append(piece)
        return b"".join(pieces)

    @contextmanager
    def _member(self, name: str) -> Iterator[IO[bytes]]:
        try:
            with self._zip.open(self._top + name) as member:
                yield member
        except KeyError:
            raise damaged(f"{name} is missing") from None
        except (*DAMAGE, OverflowError):
            raise damaged(f"{name} cannot be unpacked") from None


def _loaded(raw: bytes, place: str) -> Any:
    try:
        return json.loads(raw)
    except (ValueError, RecursionError):
        raise damaged(f"{place} is not JSON") from None
