"""Fixtures for tests that run real servers."""

import shutil
from contextlib import ExitStack

import pytest
from django.core.files import locks
from django.db import connection

from tests.support.postgres import find_postgres, new_database, running_postgres
from tests.support.site import Site

DATABASES = ("sqlite", "postgresql")


@pytest.fixture(scope="session")
def postgres():
    if not find_postgres():
        pytest.skip("no PostgreSQL server is installed")
    with running_postgres() as url:
        yield url


@pytest.fixture(scope="session")
def demo(tmp_path_factory, worker_id):
    """The demo on SQLite with its backup at `demo.backup`, made once. Leave both unchanged."""
    shared = tmp_path_factory.getbasetemp()
    site = Site((shared if worker_id == "master" else shared.parent) / "demo")
    site.backup = site.folder / "demo.zip"
    with (site.folder / "lock").open("w") as lock:
        locks.lock(lock, locks.LOCK_EX)
        if not site.backup.exists():
            site.kh("demo")
            site.kh("backup", site.backup)
    return site


@pytest.fixture
def new_site(request, tmp_path):
    """`new_site()` is a site not yet started, on the kind of database that the suite runs on."""
    with ExitStack() as stack:

        def make(database=connection.vendor, *, with_demo=False, **environment):
            if database == "postgresql":
                server = request.getfixturevalue("postgres")
                environment["DATABASE_URL"] = stack.enter_context(new_database(server))
            site = Site(tmp_path / f"site-{len(list(tmp_path.glob('site-*')))}", **environment)
            if with_demo:
                demo = request.getfixturevalue("demo")
                no_database = shutil.ignore_patterns("site.sqlite3*")
                ignore = no_database if database == "postgresql" else None
                shutil.copytree(demo.data, site.data, ignore=ignore)
                if database == "postgresql":
                    site.kh("restore", demo.backup)
            return site

        yield make
