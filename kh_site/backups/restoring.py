"""Restoring: rebuild the tables as the backup knew them, fill them, then migrate to today."""

from itertools import islice
from pathlib import Path

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import DatabaseError, DataError, IntegrityError, connection, transaction
from django.db.models import Model

from kh_site import clock, environment
from kh_site.backups import reading, replacing, rows, schema
from kh_site.backups.manifest import Manifest, Refused, table_member, upload_member
from kh_site.backups.writing import ROWS_AT_ONCE, take_safety_copy
from kh_site.serving import folder, kinds, locks
from kh_site.serving.kinds import Kind
from kh_site.serving.prepare import Say, check_storage

UNREADABLE = ("SQLITE_CORRUPT", "SQLITE_NOTADB")


def restore(path: Path, *, replace: bool, say: Say) -> Manifest:
    with reading.opened(path) as backup:
        then = backup.check()
        kind = Kind.DEMO if backup.manifest.demo else Kind.SITE
        if kind is Kind.DEMO and not environment.text("KH_DATA_DIR"):
            raise Refused("That is a backup of the demo. Name a folder for it with KH_DATA_DIR.")
        check_storage()
        folder.create(settings.DATA_DIR)
        with locks.restoring():
            _make_way(kind, replace=replace, say=say)
            say("Building the database…")
            with replacing.fresh_database():
                then.create()
                _fill_tables(backup, then)
                _store_uploads(backup)
            schema.migrate()
            kinds.claim(kind)
        return backup.manifest


def _make_way(kind: Kind, *, replace: bool, say: Say) -> None:
    name = connection.settings_dict["NAME"]
    try:
        kinds.refuse_other(kind)
        replacing.refuse_if_connected()
        if kinds.of_database() is None:
            return
        if not replace:
            raise Refused(f"The database {name} holds a site. Add --replace to overwrite it.")
        say(f"The site as it was is kept in {take_safety_copy('before-restore')}.")
    except DatabaseError as error:
        if not getattr(error.__cause__, "sqlite_errorname", "").startswith(UNREADABLE):
            raise
        if not replace:
            raise Refused(f"{name} is damaged ({error}). Add --replace to set it aside.") from None
        kept = replacing.set_aside(f"damaged-{clock.now():%Y-%m-%d-%H%M%S}")
        say(f"The damaged database is kept as {kept}.")


def _fill_tables(backup: reading.Backup, then: schema.Schema) -> None:
    where = "the references between its tables"
    try:
        with transaction.atomic(), connection.cursor() as cursor:
            for table in then.models:  # migrations make rows too, such as the built-in species
                cursor.execute(f"DELETE FROM {connection.ops.quote_name(table)}")
            for table, model in then.models.items():
                where = table_member(table)
                _fill(backup, model)
            where = "the references between its tables"
            connection.check_constraints()
    except (DataError, IntegrityError, OverflowError, TypeError, ValidationError, ValueError) as e:
        # Only the first line: PostgreSQL goes on to quote the row.
        cause = str(e).partition("\n")[0][:200]
        raise Refused(f"This database cannot take {where}: {cause}.") from None


def _fill(backup: reading.Backup, model: type[Model]) -> None:
    quote, name = connection.ops.quote_name, model._meta.db_table
    table = backup.manifest.tables[name]
    fields = [schema.columns(model)[column] for column in table.columns]
    names, marks = ", ".join(map(quote, table.columns)), ", ".join(["%s"] * len(fields))
    insert = f"INSERT INTO {quote(name)} ({names}) VALUES ({marks})"
    with backup.open(table_member(name)) as lines, connection.cursor() as cursor:
        while batch := [rows.load(line, fields) for line in islice(lines, ROWS_AT_ONCE)]:
            cursor.executemany(insert, batch)
    if (count := model._base_manager.count()) != table.rows:
        raise ValueError(f"it has {count:,} rows, and should have {table.rows:,}")
    schema.set_last_id(model, table.last_id)


def _store_uploads(backup: reading.Backup) -> None:
    for name, digest in backup.manifest.uploads.items():
        if default_storage.exists(name):
            with default_storage.open(name) as stored:
                if reading.sha256(stored) == digest:
                    continue
            default_storage.delete(name)
        with backup.open(upload_member(name)) as member:
            saved = default_storage.save(name, File(member))
        if saved != name:
            raise Refused(f"The storage would not keep the name {name}, and made it {saved}.")
