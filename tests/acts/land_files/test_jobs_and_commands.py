"""Exporting and importing in the browser and by command, and being killed on the way."""

import io
import threading
from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.db import connection

from acts.land_files import importing, writes
from acts.land_files.archive import EVERY_TABLE
from acts.land_files.models import Transfer
from acts.scenes.models import Post
from kh_site import clock
from kh_site.accounts.models import Policy
from kh_site.lands.models import Land
from kh_site.lands.writes import hand_over_land
from tests.acts.land_files.test_untrusted import everything
from tests.support.jobs import run_jobs
from tests.support.land_files import KEPT, exported, imported, packed, unpacked
from tests.support.tab import Tab


def upload(user, file, **typed):
    tab = Tab(user, "/lands/new/").follow("Import a Land")
    return tab.submit("Import it", file=SimpleUploadedFile("land.zip", file), **typed)


def kh(*arguments):
    call_command("land", *map(str, arguments), stdout=(printed := io.StringIO()))
    return printed.getvalue().splitlines()[-1]


def test_the_keeper_takes_the_land_away_and_another_brings_it_in(cast):
    tab = Tab(cast.creator, "/lands/saltmere/settings/").follow("Export").submit("Make the file")
    assert tab.page.select_one("progress")
    run_jobs()
    file = tab.get(tab.url).follow("Download it").response.getvalue()

    tab = upload(cast.creator2, file, claims_keeper="on")
    assert "importing a Land already" in upload(cast.creator2, file).text
    run_jobs()
    assert "The Tide Gate" in tab.get(tab.url).follow("Open the Land").text
    assert tab.url == "/lands/saltmere-2/"
    assert Post.objects.get(scene__land__slug="saltmere-2").author == cast.creator2
    assert not Transfer.objects.get(is_import=True).file


def test_the_file_is_the_keepers_alone_and_for_a_day(cast):
    cast.land.memberships.create(user=cast.creator2, role="creator")
    other = Tab(cast.creator2, "/lands/saltmere/export/")
    assert "Only the Land’s keeper, creator" in other.text
    tab = Tab(cast.creator, "/lands/saltmere/export/")
    tab.submit("Make the file")
    run_jobs()
    name, path = Transfer.objects.get().file.name, f"{tab.url}file/"
    assert [tab.get(path).status, other.get(path).status] == [200, 404]
    hand_over_land(actor=cast.creator, land=cast.land, heir=cast.creator2)
    assert tab.get(path).status == 404
    with clock.set_to(clock.now() + timedelta(hours=25)):
        writes.clear_up()
    assert not (Transfer.objects.exists())
    assert not (default_storage.exists(name))


def test_a_refusal_is_shown_at_once_or_when_the_job_meets_it(cast):
    assert "not a Land file" in upload(cast.stranger, b"Dear diary").text
    members = unpacked(KEPT["krendel"])
    members["orders"].pop(0)
    tab = upload(cast.stranger, packed(members))
    run_jobs()
    assert "Nothing was imported The file is damaged" in tab.get(tab.url).text
    assert Land.objects.count() == 2


def test_only_one_who_may_found_a_land_may_import_one(cast, tmp_path):
    (path := tmp_path / "land.zip").write_bytes(KEPT["krendel"])
    tab = upload(cast.stranger, KEPT["krendel"])
    Policy.objects.create(pk=1, founding=Policy.Founding.ADMINISTRATORS)
    run_jobs()
    assert "chooses who may found a Land" in tab.get(tab.url).text
    assert tab.get("/land-files/upload/").status == 403
    with pytest.raises(CommandError, match="chooses who may found a Land"):
        kh("import", path, "--keeper", "stranger")
    assert Land.objects.count() == 2


def test_the_commands(cast, tmp_path):
    path = tmp_path / "land.zip"
    assert "posts: 1" in kh("export", "saltmere", path)
    assert kh("import", path, "--keeper", "creator2") == "/lands/saltmere-2/"
    assert kh("import", path, "--keeper", "Creator2", "--claim") == "/lands/saltmere-3/"
    authors = Post.objects.order_by("pk").select_related("author")
    assert [str(post.author) for post in authors] == ["creator", "creator (guest)", "creator2"]
    for arguments, words in [
        (("export", "nowhere", path), "no Land at"),
        (("export", "saltmere", tmp_path / "no" / "land.zip"), "No such file"),
        (("import", tmp_path / "none.zip", "--keeper", "creator"), "No such file"),
        (("import", path, "--keeper", "nobody"), "No account"),
    ]:
        with pytest.raises(CommandError, match=words):
            kh(*arguments)


class Killed(BaseException):
    """No `except Exception` clears up after it."""


@pytest.fixture
def kill(monkeypatch):
    """The next import dies with all of its rows stored."""

    def die(land):
        monkeypatch.undo()
        raise Killed

    monkeypatch.setattr(importing, "faults_in", die)


def test_a_killed_import_shows_nowhere_and_is_cleared_away(cast, kill):
    pages = ["/", "/lands/", "/desk/", "/search/?q=gate"]
    tabs = [Tab(cast.stranger), Tab()]
    shown = [tab.get(path).text for tab in tabs for path in pages]
    files, rows = everything()
    with pytest.raises(Killed):
        imported(KEPT["story"], cast.stranger)
    hidden = Land.objects.get(name="")
    assert hidden.scenes.exists()
    assert not cast.stranger.kept_lands.exists()
    assert [tab.get(path).text for tab in tabs for path in pages] == shown
    assert tabs[0].get(hidden.get_absolute_url()).status == 404

    writes.clear_up()
    assert hidden.scenes.exists(), "it might still have been running"
    with clock.set_to(clock.now() + timedelta(days=2)):
        writes.clear_up()
    assert everything() == (files, rows)


def test_a_killed_job_starts_afresh(cast, kill):
    upload(cast.stranger, KEPT["fight"])
    with pytest.raises(Killed):
        run_jobs()
    run_jobs(after=timedelta(minutes=2))
    assert Land.objects.count() == 3
    assert Post.objects.filter(scene__land__keeper=cast.stranger).count() == 9


@pytest.mark.django_db(transaction=True)
def test_an_export_is_of_one_moment_and_stops_no_writer(cast, monkeypatch):
    posts = EVERY_TABLE["posts"]
    lines = posts.lines

    def play():
        cast.order(cast.isolde, "Too late for the file.")
        connection.close()

    def lines_then_play(export):
        yield from lines(export)
        (player := threading.Thread(target=play)).start()
        player.join(20)

    monkeypatch.setattr(posts, "lines", lines_then_play)
    file = exported(cast.land)
    assert cast.scene.posts.count() == 2
    assert "orders" not in unpacked(file)
    assert imported(file, cast.creator).scenes.get().posts.count() == 1
