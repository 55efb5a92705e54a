"""A start that is killed as it migrates, and a database that freezes or stops."""

import json
import os
import signal
import sys
from contextlib import ExitStack, contextmanager, suppress
from urllib.parse import urlsplit

import psycopg
import pytest

from tests.support.hosting import DATABASES
from tests.support.postgres import find_postgres, running_postgres
from tests.support.processes import Process, is_listening, wait_until
from tests.support.site import ROOT
from tests.support.turn import become_administrator
from tests.support.wire import Wire

# `kh serve`, killed when it has made the tables for Lands and not yet recorded that.
KILLED_START = """
import os, signal
from django.db.migrations.recorder import MigrationRecorder as Recorder
from kh_site.cli import main

record = Recorder.record_applied
def record_or_die(self, app, name):
    if app == "lands":
        os.killpg(0, signal.SIGKILL)
    record(self, app, name)
Recorder.record_applied = record_or_die
if __name__ == "__main__":
    main()
"""
DOWN = (503, {"database": "down", "queue": "unknown"})


@pytest.mark.parametrize("database", DATABASES)
def test_a_first_start_killed_as_it_migrates_starts_the_next_time(new_site, database):
    site = new_site(database)
    # A file, which the process that migrates will import too.
    (script := site.folder / "killed.py").write_text(KILLED_START)
    command = [sys.executable, script, "serve", "--port", str(site.port)]
    environment = site.environment | {"PYTHONPATH": str(ROOT)}
    with Process(command, site.folder / "killed.log", env=environment) as killed:
        assert killed.popen.wait() == -signal.SIGKILL, killed.output
    with site.serve("--workers", "1") as server:
        assert become_administrator(site.tab(), server.output).get("/administration/").status == 200


@contextmanager
def frozen(url):
    """Yields the pid of the server at `url`, with it and its connections stopped by SIGSTOP."""
    with psycopg.connect(url) as database:
        first = "SELECT split_part(pg_read_file('postmaster.pid'), E'\\n', 1)::int"
        others = "SELECT pid FROM pg_stat_activity WHERE pid <> pg_backend_pid()"
        pids = [pid for query in (first, others) for (pid,) in database.execute(query)]

    def send(how):
        for pid in pids:
            with suppress(ProcessLookupError):
                os.kill(pid, how)

    send(signal.SIGSTOP)
    try:
        yield pids[0]
    finally:
        send(signal.SIGCONT)


def health(client):
    response = client.get("/healthz")
    return response.status_code, json.loads(response.content)


def test_health_answers_while_postgresql_is_frozen_or_stopped(new_site):
    if not find_postgres():
        pytest.skip("no PostgreSQL server is installed")
    with running_postgres() as url, ExitStack() as stack:
        site = new_site("sqlite", DATABASE_URL=url)
        server = stack.enter_context(site.serve("--workers", "1", "--threads", "1"))
        member = become_administrator(site.tab(), server.output).client
        assert health(member)[0] == 200

        with frozen(url) as postgres:
            # This page takes the only request thread, and keeps it.
            reader = Wire(site.url).connection
            reader.request("GET", "/")
            assert health(member) == health(Wire(site.url)) == DOWN
        assert reader.getresponse().status == 200
        wait_until(lambda: health(member)[0] == 200, "the site to recover")

        os.kill(postgres, signal.SIGQUIT)
        wait_until(lambda: not is_listening(urlsplit(url).port), "PostgreSQL to stop")
        wait_until(lambda: health(member)[0] != 200, "its connections to end")
        assert health(member) == health(Wire(site.url)) == DOWN
