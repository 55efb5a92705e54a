"""An earlier release, given the same data as this one. It runs on this checkout's libraries."""

import sqlite3
import subprocess
import sys
from contextlib import closing

from tests.support.site import ROOT, Site

#: Tables that describe the release, and the search index, which triggers keep.
NOT_COPIED = ("sqlite_", "django_", "auth_", "serving_", "jobs_", "search_stems")


def check_out(commit, folder):
    folder.mkdir()
    archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    return folder


def copy_of_site(site, code, settings):
    """The release cannot build a wide site, so it gets the columns that it knows from ours."""
    folder = site.folder.with_name(f"{site.folder.name}-release")
    copy = Site(folder, (sys.executable, code / "manage.py"), PYTHONPATH=code, **settings)
    copy.patience = site.patience
    copy.kh("demo")
    with closing(sqlite3.connect(_database(copy))) as database, database:
        database.execute("ATTACH ? AS ours", [str(_database(site))])
        [details] = database.execute("SELECT details FROM main.desk_act ORDER BY id").fetchone()
        tables = database.execute("SELECT name FROM main.sqlite_master WHERE type = 'table'")
        for (table,) in tables.fetchall():
            if not table.startswith(NOT_COPIED):
                _copy_table(database, table)
        # Our Acts have details that the release cannot read.
        database.execute("UPDATE main.desk_act SET details = ? WHERE game = 'kingdoms'", [details])
    return copy


def _database(site):
    [path] = site.data.glob("*.sqlite3")
    return path


def _copy_table(database, table):
    theirs, ours = (
        [f'"{row[1]}"' for row in database.execute(f"PRAGMA {schema}.table_info({table})")]
        for schema in ("main", "ours")
    )
    database.execute(f"DELETE FROM main.{table}")
    if columns := ", ".join(name for name in theirs if name in ours):
        # A few of the demo's rows have a shape that the release cannot store.
        rows = f"SELECT {columns} FROM ours.{table}"
        database.execute(f"INSERT OR IGNORE INTO main.{table} ({columns}) {rows}")
