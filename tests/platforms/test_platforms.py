"""Other Pythons, an old SQLite and other machines' wheels. These download what they need."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.deploy.installing import copy_source, run
from tests.support.site import ROOT, Site
from tests.support.turn import assert_styled, play_a_turn

#: Linux is taken to have the C library of RHEL 8 and Debian 10.
MACHINES = [
    "x86_64-apple-darwin",
    "aarch64-apple-darwin",
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
]
PYTHONS = ["3.11", "3.12", "3.13", "3.14", "3.15"]
FOLLOWED = "print(*Entry.objects.filter(situation='Squall').values_list('land__slug', flat=True))"


def from_conda_forge(package, folder):
    if not shutil.which("micromamba"):
        pytest.skip("no micromamba on PATH")
    run("micromamba", "create", "--yes", "--prefix", folder, "--channel", "conda-forge", package)
    return folder


@pytest.mark.parametrize("package", ["python=3.14", "python"], ids=["3.14", "newest"])
def test_a_fresh_clone_plays_a_turn_with_spawned_workers(tmp_path, package):
    python = from_conda_forge(package, tmp_path / "python") / "bin/python"
    clone = copy_source(tmp_path / "clone")
    site = Site(tmp_path / "elsewhere", KH_DATA_DIR=None, PYTHON=python)
    with site.start(clone / "bin/start", "--demo", "--workers", "2") as server:
        player, creator = site.enter("player1"), site.enter("creator")
        play_a_turn(player, creator)
        assert_styled(player)
        started = subprocess.check_output(["ps", "-ww", "-o", "args", "-s", str(server.popen.pid)])
        assert started.count(b"multiprocessing.spawn") == 2
        assert server.stop() == 0
    assert (clone / ".venv/bin/python").resolve() == python.resolve()
    assert "Traceback" not in server.output
    assert not list(clone.glob(".venv/lib/*/site-packages/psycopg*"))


def test_the_sqlite_of_rhel_9_and_debian_11_plays_a_turn_and_imports(tmp_path):
    library = from_conda_forge("sqlite=3.34", tmp_path / "sqlite") / "lib/libsqlite3.so"
    # Python links to two newer functions that the site never calls, so its own comes second.
    own = re.search(r"/\S+/libsqlite3\.so\S*", Path("/proc/self/maps").read_text())
    site = Site(tmp_path / "site", LD_PRELOAD=f"{library} {own[0] if own else ''}")
    long_scene = site.kh("demo", "--long-scene", 200).split()[-1]
    assert site.python("import sqlite3; print(sqlite3.sqlite_version)").startswith("3.34.")
    Path(site.folder, "new.csv").write_text("situation,modifier\nSquall,-2\n")
    shared = site.python("print(DifficultyList.objects.exclude(source=None)[0].source.land.slug)")
    name = site.python("print(DifficultyList.objects.exclude(source=None)[0].source.name)")
    site.kh("difficulty", "import", shared, "new.csv", "--list", name)
    assert sorted(site.python(FOLLOWED).split()) == ["highfell", "saltmere"]
    with site.serve("--demo"):
        player = site.enter("player1")
        assert len(player.get(f"{long_scene}?page=last").page.select("article.post")) == 25
        play_a_turn(player, site.enter("creator"))


@pytest.mark.parametrize("machine", MACHINES)
@pytest.mark.parametrize("lock", ["requirements.lock", "requirements-postgres.lock"])
def test_a_lock_has_wheels_for_every_machine_and_python(tmp_path, lock, machine):
    install = [sys.executable, "-m", "uv", "pip", "install", "--dry-run", "--system-certs"]
    install += ["--only-binary=:all:", "--require-hashes", "--target", tmp_path, "-r", ROOT / lock]
    for python in PYTHONS:
        run(*install, "--python-platform", machine, "--python-version", python)


@pytest.mark.parametrize("machine", MACHINES[1:])
def test_the_models_lock_has_wheels_where_the_docs_say(tmp_path, monkeypatch, machine):
    """onnxruntime has none for Intel Macs, for macOS before 14, or yet for the newest Python."""
    monkeypatch.setenv("MACOSX_DEPLOYMENT_TARGET", "14.0")
    install = [sys.executable, "-m", "uv", "pip", "install", "--dry-run", "--system-certs"]
    install += ["--only-binary=:all:", "--require-hashes", "--target", tmp_path]
    install += ["-r", ROOT / "requirements-model.lock", "--python-platform", machine]
    for python in PYTHONS[:-1]:
        run(*install, "--python-version", python)
