import shutil
import subprocess

import pytest

from tests.deploy.installing import copy_source, install, locked_environment, run
from tests.support.site import Site
from tests.support.turn import assert_styled, play_a_turn


def git_url(source):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    author = ("-c", "user.name=Test", "-c", "user.email=test@example.com")
    run("git", "init", cwd=source)
    run("git", "add", ".", cwd=source)
    run("git", *author, "commit", "--no-gpg-sign", "--message=All", cwd=source)
    return f"git+{source.as_uri()}"


def can_import(commands, module):
    command = [commands / "python", "-I", "-c", f"import {module}"]
    return subprocess.run(command, capture_output=True).returncode == 0


@pytest.mark.parametrize(
    ("address", "extra"),
    [(str, None), (git_url, "postgres")],
    ids=["wheel, no extra", "git URL, postgres"],
)
def test_installed_outside_the_checkout_the_demo_plays_a_turn(tmp_path, address, extra):
    source = copy_source(tmp_path / "source")
    commands = install(address(source), tmp_path, extra)
    shutil.rmtree(source)
    assert can_import(commands, "psycopg") == (extra == "postgres")
    assert not can_import(commands, "numpy")
    home = tmp_path / "home"
    site = Site(tmp_path / "elsewhere", [commands / "kh"], KH_DATA_DIR=None, XDG_DATA_HOME=home)
    with site.serve("--demo") as server:
        player, creator = site.enter("player1"), site.enter("creator")
        play_a_turn(player, creator)
        for tab in (player, creator):
            assert_styled(tab)
        for page in ("/help/rules/", "/service-worker.js", "/manifest.webmanifest"):
            assert player.client.get(page).status_code == 200, page
    assert f"Its data is in {home}/kingdoms-and-honor/demo." in server.output


def test_a_clone_whose_lock_is_unchanged_starts_without_installing(tmp_path):
    clone = copy_source(tmp_path / "a clone")
    locked_environment(clone / ".venv")
    shutil.copy(clone / "requirements.lock", clone / ".venv/installed-requirements.lock")
    site = Site(tmp_path / "elsewhere", [clone / "bin/kh"], KH_DATA_DIR=None, PIP_NO_INDEX=1)
    with site.start(clone / "bin/start") as server:
        assert_styled(site.tab())
        assert server.stop() == 0
    assert "Installing" not in server.output
    assert (clone / ".data/site/site.sqlite3").exists()
