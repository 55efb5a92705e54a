"""A storage with no paths, like an object store's. Processes share it through one SQLite file.

As with S3, nothing is asked of it until it is used, and then it wants its credentials.
"""

import os
import sqlite3
from contextlib import closing

from django.core.files.base import ContentFile
from django.core.files.storage import Storage

CREDENTIALS = {"AWS_ACCESS_KEY_ID": "name", "AWS_SECRET_ACCESS_KEY": "secret"}


class NoCredentialsError(Exception):
    pass


class Bucket(Storage):
    def __init__(self, file):
        self.file = file

    def _open(self, name, mode):
        if found := self._ask("SELECT content FROM objects WHERE name = ?", name):
            return ContentFile(found[0], name)
        raise FileNotFoundError(name)

    def _save(self, name, content):
        self._ask("INSERT INTO objects VALUES (?, ?)", name, b"".join(content.chunks()))
        return name

    def exists(self, name):
        return bool(self._ask("SELECT 1 FROM objects WHERE name = ?", name))

    def size(self, name):
        return self.open(name).size

    def delete(self, name):
        self._ask("DELETE FROM objects WHERE name = ?", name)

    def _ask(self, sql, *values):
        if not (os.environ.get("AWS_ACCESS_KEY_ID") and os.environ.get("AWS_SECRET_ACCESS_KEY")):
            raise NoCredentialsError("Unable to locate credentials")
        with closing(sqlite3.connect(self.file)) as database, database:
            database.execute("CREATE TABLE IF NOT EXISTS objects (name PRIMARY KEY, content)")
            return database.execute(sql, values).fetchone()
