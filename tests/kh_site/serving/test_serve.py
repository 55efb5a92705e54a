import os
import re
import shutil
import signal
import socket
import sqlite3
from contextlib import closing

import pytest

from tests.support.processes import free_port, is_listening, wait_until
from tests.support.site import Site
from tests.support.turn import assert_styled, become_administrator, play_a_turn

BUCKET = '{"BACKEND": "tests.support.bucket.Bucket", "OPTIONS": {"file": "bucket"}}'


def test_an_empty_site_prints_one_link_for_its_administrator_and_stops_cleanly(new_site):
    site = new_site()
    with site.serve() as server:
        assert f"is at {site.url}/" in server.output
        assert_styled(site.tab())
        assert site.enter("creator").status in (403, 404)
        tab = become_administrator(site.tab(), server.output)
        assert tab.get("/administration/").status == 200
        site.kh("backup", "site.zip")
        assert "is running" in site.refusal("restore", "--replace", "site.zip")
        assert server.stop(signal.SIGINT) == 0
    assert server.output.endswith("Stopped.\n")

    with site.serve() as server:
        assert "Administrator" not in server.output
        assert "database" not in server.output
        tab.client.connection.close()
        assert tab.get("/administration/").status == 200, "the same key keeps her signed in"
        # Only the first process is killed, and its worker must not keep the port.
        server.stop(signal.SIGKILL)
        wait_until(lambda: not is_listening(site.port), "the worker to end")

    assert "belongs to a real site" in site.refusal("serve", "--demo", "--port", site.port)
    (site.data / "kind").unlink()
    assert re.search("database .* belongs to a real site", site.refusal("demo"))


def test_a_real_site_refuses_the_demos_folder_and_its_database(demo, tmp_path):
    site = Site(tmp_path)
    shutil.copytree(demo.data, site.data)
    assert re.search("folder .* belongs to the demo", site.refusal("serve", "--port", site.port))
    other = Site(tmp_path / "other", DATABASE_URL=f"sqlite:///{site.data}/site.sqlite3")
    assert re.search("database .* belongs to the demo", other.refusal("serve", "--port", site.port))


@pytest.mark.parametrize(
    ("arguments", "environment", "cause"),
    [
        ("--demo --host 0.0.0.0", {}, "loopback"),
        ("--demo", {"KH_SITE_URL": "https://play.example.org"}, "loopback"),
        ("--host 0.0.0.0", {}, "KH_SITE_URL"),
        ("", {"KH_DEBUG": "1"}, "KH_DEBUG"),
        ("", {"KH_STORAGE": '{"BACKEND": "no.such.Storage"}'}, "KH_STORAGE"),
        ("", {"KH_STORAGE": BUCKET, "AWS_ACCESS_KEY_ID": ""}, "Unable to locate credentials"),
        ("--workers 0", {}, "--workers"),
    ],
)
def test_an_unsafe_start_is_refused_with_the_cause(tmp_path, arguments, environment, cause):
    site = Site(tmp_path, **environment)
    assert cause in site.refusal("serve", "--port", site.port, *arguments.split())
    assert not (site.data / "site.sqlite3").exists()


def test_a_busy_port_is_named_even_if_its_holder_would_share_it(tmp_path):
    with socket.create_server(("127.0.0.1", 0), reuse_port=True) as holder:
        port = holder.getsockname()[1]
        assert f"Port {port} is in use" in Site(tmp_path).refusal("serve", "--port", port)


def test_an_upgrade_is_backed_up_first_and_that_backup_restores(new_site):
    site = new_site("sqlite", with_demo=True)
    site.kh("migrate", "web", "zero")
    with site.serve("--demo") as server:
        (backup,) = (site.data / "backups").iterdir()
        assert f"Backed up to {backup}" in server.output
    again = new_site()
    again.kh("restore", backup)
    again.kh("migrate", "--check")


def test_a_database_from_a_newer_release_is_not_served(new_site):
    site = new_site("sqlite", with_demo=True)
    with closing(sqlite3.connect(site.data / "site.sqlite3")) as database, database:
        database.execute("INSERT INTO django_migrations VALUES (NULL, 'web', '9999', '2099-01-01')")
    assert "newer release" in site.refusal("serve", "--demo", "--port", site.port)


def test_closing_the_terminal_stops_the_site_unless_it_runs_under_nohup(new_site):
    site = new_site("sqlite", with_demo=True)
    with site.serve("--demo") as server:
        assert server.stop(signal.SIGHUP) == 0
        assert not is_listening(site.port)
    with site.start("nohup", *site.command, "serve", "--demo") as server:
        os.killpg(server.popen.pid, signal.SIGHUP)
        play_a_turn(site.enter("player1"), site.enter("creator"))
        assert server.popen.poll() is None


def test_a_first_start_with_redis_down_signs_people_in_and_limits_their_tries(new_site):
    site = new_site("sqlite", REDIS_URL=f"redis://127.0.0.1:{free_port()}?health_check_interval=9")
    with site.serve("--demo", "--workers", "2") as server:
        play_a_turn(site.enter("player1"), site.enter("creator"))
        tries = [
            site.tab("/accounts/login/").submit("Sign in", login="creator", password="wrong").text
            for _ in range(6)
        ]
    assert ["Too many wrong tries" in text for text in tries] == [False] * 5 + [True]
    assert "TypeError" not in server.output
