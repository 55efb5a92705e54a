"""What a backup says about itself. docs/backups.md describes the format."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import PurePosixPath
from typing import Any

from django.core.management import CommandError

FORMAT = "kingdoms-and-honor backup"
VERSION = 1
NAME = "manifest.json"


class Refused(CommandError):
    """The file cannot be restored."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"{cause} Nothing was changed.")


@dataclass
class Table:
    columns: list[str]
    rows: int
    #: The highest id ever given out, so that a deleted row's id is never used again.
    last_id: int
    sha256: str


@dataclass
class Manifest:
    made_at: str
    release: str
    demo: bool
    migrations: list[str]
    tables: dict[str, Table] = field(default_factory=dict)
    #: Each upload's name in storage, and its SHA-256.
    uploads: dict[str, str] = field(default_factory=dict)
    missing_uploads: list[str] = field(default_factory=list)

    def dump(self) -> str:
        return json.dumps({"format": FORMAT, "version": VERSION} | asdict(self), indent=1)

    @classmethod
    def load(cls, raw: bytes) -> "Manifest":
        try:
            data = json.loads(raw)
        except (ValueError, RecursionError):
            raise Refused(f"The backup is damaged: {NAME} is not JSON.") from None
        if not isinstance(data, dict) or data.get("format") != FORMAT:
            raise Refused("That ZIP file is not a backup of Kingdoms and Honor.")
        if (version := _take(data, "version", int)) > VERSION:
            raise Refused(
                f"The backup is in format {version}, from a newer release; this one reads up to "
                f"format {VERSION}. Upgrade, then restore."
            )
        manifest = cls(
            made_at=_take(data, "made_at", str),
            release=_take(data, "release", str),
            demo=_take(data, "demo", bool),
            migrations=_take(data, "migrations", list, of=str),
            tables={name: _table(t) for name, t in _take(data, "tables", dict, of=dict).items()},
            uploads=_take(data, "uploads", dict, of=str),
            missing_uploads=_take(data, "missing_uploads", list, of=str),
        )
        if version < 1 or not manifest.migrations:
            raise Refused(f"The backup is damaged: {NAME} names no format or no migrations.")
        for name in manifest.uploads:
            path = PurePosixPath(name)
            if (
                not path.parts
                or path.is_absolute()
                or ".." in path.parts
                or set(name) & set("\\\0")
            ):
                raise Refused(f"The backup is damaged: {name!r} is no name for an upload.")
        return manifest

    def summary(self) -> str:
        rows = sum(table.rows for table in self.tables.values())
        return f"{rows:,} rows and {len(self.uploads):,} upload{'s' * (len(self.uploads) != 1)}"


def table_member(table: str) -> str:
    return f"tables/{table}.jsonl"


def upload_member(name: str) -> str:
    return f"uploads/{name}"


def _table(data: dict[str, Any]) -> Table:
    return Table(
        columns=_take(data, "columns", list, of=str),
        rows=_take(data, "rows", int),
        last_id=_take(data, "last_id", int),
        sha256=_take(data, "sha256", str),
    )


def _take(data: dict[str, Any], key: str, kind: type, of: type | None = None) -> Any:
    value: Any = data.get(key)
    items = value.values() if isinstance(value, dict) else value
    if type(value) is not kind or (of and not all(type(item) is of for item in items)):
        raise Refused(f"The backup is damaged: “{key}” in {NAME} is missing or malformed.")
    return value
