"""Making a data folder and a database ready to serve."""

import hashlib
import os
import secrets
import shutil
from collections.abc import Callable
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles import finders
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from kh_site import environment
from kh_site.backups.schema import applied_migrations, migrate
from kh_site.backups.writing import refuse_newer_database, take_safety_copy
from kh_site.serving import folder, kinds, locks
from kh_site.serving.kinds import Kind

Say = Callable[[str], None]


def prepare(say: Say) -> None:
    kind = Kind.DEMO if settings.DEMO else Kind.SITE
    check_storage()
    folder.create(settings.DATA_DIR)
    kinds.refuse_other(kind)
    with locks.preparing():
        str(settings.SECRET_KEY)  # made now, rather than in the first request
        _migrate(say)
        kinds.claim(kind)
        _collect_static()


def check_storage() -> None:
    """Store, read and delete a file, since a bucket asks for its credentials only when used."""
    if not environment.text("KH_STORAGE"):
        return
    try:
        name = default_storage.save(f"check-{secrets.token_hex(8)}", ContentFile(b"check"))
        with default_storage.open(name) as file:
            file.read()
        default_storage.delete(name)
    except Exception as error:  # each backend has errors of its own
        raise CommandError(
            f"KH_STORAGE names a storage that cannot be used ({type(error).__name__}: {error}). "
            "Check its options and its credentials."
        ) from None


def has_migrations_to_run() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def _migrate(say: Say) -> None:
    applied = applied_migrations()
    refuse_newer_database(applied)
    if not has_migrations_to_run():
        return
    if connection.vendor == "sqlite" and kinds.of_database():
        say(f"Backed up to {take_safety_copy('before-upgrade')}.")
    say("Updating the database…" if applied else "Making the database…")
    migrate()


def _collect_static() -> None:
    """Hash and compress the static files, unless they are as they were last time."""
    root = Path(settings.STATIC_ROOT)
    digest = hashlib.sha256()
    for finder in finders.get_finders():
        for name, storage in sorted(finder.list([]), key=lambda found: found[0]):
            digest.update(os.fsencode(name) + Path(storage.path(name)).read_bytes())
    stamp = root.with_name("static.sha256")
    if root.is_dir() and stamp.exists() and stamp.read_text() == digest.hexdigest():
        return
    if root.is_dir() and any(root.iterdir()) and not stamp.exists():
        raise CommandError(
            f"{root} holds files that may not be ours. If an earlier start of this site left them, "
            "delete that folder. If not, set KH_DATA_DIR elsewhere."
        )
    stamp.write_text("")
    shutil.rmtree(root, ignore_errors=True)
    call_command("collectstatic", verbosity=0, interactive=False, skip_checks=True)
    stamp.write_text(digest.hexdigest())
