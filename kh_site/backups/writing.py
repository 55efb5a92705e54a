"""Taking a backup, while people post."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib import metadata
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from django.conf import settings
from django.core.files.storage import default_storage
from django.core.management import CommandError
from django.db import connection, transaction
from django.db.models import FileField, Model

from kh_site import clock
from kh_site.backups import rows, schema
from kh_site.backups.manifest import NAME, Manifest, Table, table_member, upload_member
from kh_site.backups.part_files import whole_or_nothing
from kh_site.serving import kinds

ATTEMPTS = 3
ROWS_AT_ONCE = 200
SAFETY_COPIES_KEPT = 3


def back_up(path: Path) -> Manifest:
    """Write the whole site to `path`, which appears complete or not at all."""
    migrations = schema.applied_migrations()
    if not migrations:
        raise CommandError(f"There is no site at {connection.settings_dict['NAME']} to back up.")
    refuse_newer_database(migrations)
    models = schema.Schema(migrations).models
    with whole_or_nothing(path) as file:
        for _ in range(ATTEMPTS):
            file.seek(0)
            file.truncate()
            manifest = _write(file, migrations, models)
            # An upload deleted since the snapshot calls for a newer one. One simply lost does not.
            missing = set(manifest.missing_uploads)
            if not missing or missing <= _upload_names(models):
                break
    return manifest


def take_safety_copy(reason: str) -> Path:
    """A backup in the data folder, where the last few for each reason are kept."""
    folder = Path(settings.DATA_DIR, "backups")
    folder.mkdir(exist_ok=True)
    path = folder / dated_name(reason)
    back_up(path)
    for old in sorted(folder.glob(f"{reason}-*.zip"))[:-SAFETY_COPIES_KEPT]:
        old.unlink()
    return path


def dated_name(stem: str) -> str:
    return f"{stem}-{clock.now():%Y-%m-%d-%H%M%S}.zip"


def refuse_newer_database(migrations: list[str]) -> None:
    if unknown := schema.unknown_migrations(migrations):
        raise CommandError(
            f"The database was last used by a newer release (it has the migration {unknown[0]}). "
            "Use that release, or restore a backup from before the upgrade."
        )


def _write(file: IO[bytes], migrations: list[str], models: dict[str, type[Model]]) -> Manifest:
    with ZipFile(file, "w") as archive:
        with snapshot():
            demo = kinds.of_database() is kinds.Kind.DEMO
            manifest = Manifest(clock.now().isoformat(), _release(), demo, migrations)
            for name, model in sorted(models.items()):
                manifest.tables[name] = _write_table(archive, model)
            uploads = _upload_names(models)
        for name in sorted(uploads):
            if default_storage.exists(name):
                with default_storage.open(name) as upload:
                    member = upload_member(name)
                    manifest.uploads[name], _ = _add(archive, member, upload.chunks(), ZIP_STORED)
            else:
                manifest.missing_uploads.append(name)
        _add(archive, NAME, [manifest.dump().encode()], ZIP_DEFLATED)
    return manifest


@contextmanager
def snapshot() -> Iterator[None]:
    """Every read inside sees the database at one moment, and no writer waits."""
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with transaction.atomic(durable=True):
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
                yield
            return
        cursor.execute("BEGIN DEFERRED")  # atomic() would take the one write lock
        try:
            yield
        finally:
            connection.rollback()


def _write_table(archive: ZipFile, model: type[Model]) -> Table:
    table, fields = model._meta.db_table, schema.columns(model)
    values: Iterable[tuple[Any, ...]] = []
    if table not in schema.LEFT_OUT:
        everything = model._base_manager.order_by(model._meta.pk.attname)
        values = everything.values_list(*(f.attname for f in fields.values())).iterator(
            ROWS_AT_ONCE
        )
    digest, count = _add(archive, table_member(table), map(rows.dump, values), ZIP_DEFLATED)
    return Table(list(fields), count, schema.last_id(model), digest)


def _add(archive: ZipFile, name: str, pieces: Iterable[bytes], method: int) -> tuple[str, int]:
    """Stream a member in. Returns its SHA-256 and the number of pieces."""
    info = ZipInfo(name, clock.now().timetuple()[:6])
    info.compress_type = method
    digest, count = hashlib.sha256(), 0
    with archive.open(info, "w", force_zip64=True) as member:
        for piece in pieces:
            member.write(piece)
            digest.update(piece)
            count += 1
    return digest.hexdigest(), count


def _upload_names(models: dict[str, type[Model]]) -> set[str]:
    return {
        name
        for table, model in models.items()
        for field in schema.columns(model).values()
        if isinstance(field, FileField) and table not in schema.LEFT_OUT
        for name in model._base_manager.values_list(field.attname, flat=True)
        if name
    }


def _release() -> str:
    try:
        return metadata.version("kingdoms-and-honor")
    except metadata.PackageNotFoundError:
        return "checkout"
