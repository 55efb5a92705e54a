"""A throwaway PostgreSQL on loopback.

`python -m tests.support.postgres COMMAND…` runs a command with DATABASE_URL pointing at one.
"""

import os
import secrets
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psycopg

from tests.support.processes import Process, free_port


def find_postgres():
    """The folder of the server's programs, which Debian keeps off PATH."""
    found = [
        shutil.which("initdb"),
        *sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))[::-1],
    ]
    return next((Path(initdb).resolve().parent for initdb in found if initdb), None)


@contextmanager
def running_postgres(*, durable=False):
    """Yields the server's URL, with the database `postgres`."""
    programs, port, password = find_postgres(), free_port(), secrets.token_hex(16)
    # PostgreSQL will not run as root.
    who = {"user": "nobody"} if os.geteuid() == 0 else {}
    with tempfile.TemporaryDirectory(prefix="kh-postgres-") as name:
        folder = Path(name)
        (folder / "password").write_text(password)
        if who:
            for path in (folder, folder / "password"):
                shutil.chown(path, **who)
        make = [programs / "initdb", "data", "--no-sync", "--encoding=UTF8", "--username=kh"]
        make += ["--auth=password", "--pwfile=password", f"--locale={_locale()}"]
        subprocess.run(make, cwd=folder, check=True, stdout=subprocess.DEVNULL, **who)
        serve = [programs / "postgres", "-D", "data", "-h", "127.0.0.1", "-p", str(port), "-k", ""]
        serve += ["-N", "300", *([] if durable else ["-F"])]
        url = f"postgres://kh:{password}@127.0.0.1:{port}/postgres"
        with Process(serve, folder / "log", cwd=folder, **who) as server:
            server.wait_until(lambda: _answers(url), "PostgreSQL")
            try:
                yield url
            finally:
                server.stop(signal.SIGQUIT)


@contextmanager
def new_database(server_url):
    """Yields the URL of an empty database on that server."""
    name = f"kh_{secrets.token_hex(6)}"
    with psycopg.connect(server_url, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        try:
            yield f"{server_url.rpartition('/')[0]}/{name}"
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")


def _locale():
    return "C.UTF-8" if sys.platform == "linux" else "en_US.UTF-8"


def _answers(url):
    try:
        psycopg.connect(url).close()
    except psycopg.OperationalError:
        return False
    return True


if __name__ == "__main__":
    with running_postgres() as database_url:
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | {"DATABASE_URL": database_url}))
