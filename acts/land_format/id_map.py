"""A mapping of ids that moves to a temporary file as it grows."""

import json
import sqlite3
import weakref
from collections.abc import Iterator, MutableMapping
from typing import TypeVar

Key = TypeVar("Key", int, str)
Value = TypeVar("Value", int, str)


class IdMap(MutableMapping[Key, Value]):
    """In the order of first insertion. Keys are stored as JSON, which can hold any string."""

    def __init__(self) -> None:
        # With no name, SQLite keeps 2 MB in memory and the rest in a file that it deletes.
        self._rows = sqlite3.connect("", check_same_thread=False)
        weakref.finalize(self, self._rows.close)
        self._rows.execute("CREATE TABLE ids (key TEXT PRIMARY KEY, value)")
        self._count = 0

    def __getitem__(self, key: Key) -> Value:
        found = self._rows.execute("SELECT value FROM ids WHERE key = ?", [json.dumps(key)])
        if (row := found.fetchone()) is None:
            raise KeyError(key)
        value: Value = row[0]
        return value

    def __setitem__(self, key: Key, value: Value) -> None:
        row = json.dumps(key), value
        if self._rows.execute("INSERT OR IGNORE INTO ids VALUES (?, ?)", row).rowcount:
            self._count += 1
        else:
            self._rows.execute("UPDATE ids SET value = ? WHERE key = ?", row[::-1])

    def __delitem__(self, key: Key) -> None:
        if not self._rows.execute("DELETE FROM ids WHERE key = ?", [json.dumps(key)]).rowcount:
            raise KeyError(key)
        self._count -= 1

    def __iter__(self) -> Iterator[Key]:
        keys = self._rows.execute("SELECT key FROM ids ORDER BY rowid")
        return (json.loads(key) for (key,) in keys)

    def __len__(self) -> int:
        return self._count
