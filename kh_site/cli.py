"""The `kh` command: Django's management commands and ours."""

import os
import sys
from argparse import ArgumentParser
from importlib import import_module
from pathlib import Path

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, execute_from_command_line, handle_default_options
from django.db import OperationalError, ProgrammingError, connection

from kh_site.serving import folder

#: Django's commands that may be the first to write in a new data folder.
FOUNDING = ("makemigrations", "migrate", "runserver")
NO_SUCH_TABLE_OR_COLUMN = ("42P01", "42703")


def main() -> None:
    command, *arguments = sys.argv[1:] or ["help"]
    _choose_settings(arguments)
    if command in ("serve", "demo"):
        os.environ["KH_DEMO"] = str(int(command == "demo" or "--demo" in arguments))
    try:
        # Django would keep a malformed setting to itself until something needed it.
        import_module(os.environ["DJANGO_SETTINGS_MODULE"])
        if not {"-h", "--help"} & set(arguments):
            _make_ready(command)
        execute_from_command_line(["kh", command, *arguments])
    except (
        CommandError,
        ImproperlyConfigured,
        OperationalError,
        ProgrammingError,
        OSError,
    ) as error:
        if "--traceback" in arguments:
            raise
        sys.exit(f"kh: {_explain(error)}")
    except KeyboardInterrupt:
        sys.exit(130)


def _choose_settings(arguments: list[str]) -> None:
    """Heed --settings before any are imported, as ours fix the data folder once and for all."""
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "kh_site.settings")
    parser = ArgumentParser("kh", add_help=False, allow_abbrev=False)
    parser.add_argument("--settings")
    parser.add_argument("--pythonpath")
    handle_default_options(parser.parse_known_args(arguments)[0])


def _make_ready(command: str) -> None:
    if command in (*FOUNDING, "serve", "demo", "restore"):
        os.umask(0o077)  # the data stays private even in a folder that others may enter
    if command in FOUNDING:
        folder.create(settings.DATA_DIR)
    elif command == "demo":
        django.setup()
        from kh_site.serving.prepare import prepare

        prepare(say=lambda line: print(line, file=sys.stderr))


def _explain(error: Exception) -> str:
    if not isinstance(error, OperationalError | ProgrammingError):
        return str(error)
    name = connection.settings_dict["NAME"]
    if connection.vendor == "sqlite" and not Path(name).exists():
        return f"There is no site at {name}. Start one with `kh serve`, or set KH_DATA_DIR."
    sqlstate = getattr(error.__cause__, "sqlstate", None)
    if str(error).startswith("no such ") or sqlstate in NO_SUCH_TABLE_OR_COLUMN:
        return f"The database {name} is empty or out of date ({error}). Run `kh serve` first."
    named_by = "DATABASE_URL" if os.environ.get("DATABASE_URL") else "KH_DATA_DIR"
    return f"Cannot use the database {name} (see {named_by}): {error}"
