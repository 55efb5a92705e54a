import errno
import subprocess
import sys
from pathlib import Path

import pytest
from django.db import connection

from acts.scenes.models import Post
from tests.support.site import KH
from tests.support.tab import Tab
from tests.support.turn import open_table

TEXT = "She writes on, though the cellar floods. " * 1000
#: Runs a command with a small disk, that only it can see, over the folder "$0".
ON_A_SMALL_DISK = [
    *("unshare", "--user", "--map-root-user", "--mount", "sh", "-c"),
    'mount -t tmpfs -o size=48m tmpfs "$0" && cp -r "$0.seed/." "$0" && exec "$@"',
]


def assert_text_is_handed_back(tab):
    assert tab.status == 507
    assert "disk is full" in tab.text
    assert tab.value("body") == TEXT


def test_on_a_disk_that_is_really_full_the_text_is_kept_and_sent_later(new_site):
    site = new_site("sqlite", with_demo=True)
    site.data.rename(f"{site.data}.seed")
    site.data.mkdir()
    on_it = [*ON_A_SMALL_DISK, site.data]
    if sys.platform != "linux" or subprocess.run([*on_it, "true"], capture_output=True).returncode:
        pytest.skip("cannot mount a small disk here: that takes Linux's user namespaces")

    with site.start(*on_it, *KH, "serve", "--demo") as server:
        tab = site.enter("player1")
        scene = open_table(tab)
        ballast = Path(f"/proc/{server.popen.pid}/root{site.data}/ballast")
        with pytest.raises(OSError, match=str(errno.ENOSPC)):
            ballast.write_bytes(bytes(48 * 2**20))

        assert_text_is_handed_back(tab.submit("Send order", body=TEXT))
        assert site.tab(scene).status == 200, "reading goes on"
        ballast.unlink()
        assert tab.submit("Send again").status == 200
        assert tab.get(scene).text.count(TEXT.strip()) == 1
    assert "SQLITE_FULL" in server.output
    assert "cellar" not in server.output


@pytest.mark.django_db(transaction=True)
def test_either_databases_word_for_a_full_disk_is_understood(cast):
    tab, before = Tab(cast.player1, cast.scene.get_absolute_url()), Post.objects.count()
    tab.client.raise_request_exception = False
    fill, free = {
        "sqlite": ("VACUUM; PRAGMA max_page_count = 1", "PRAGMA max_page_count = 1000000000"),
        "postgresql": (
            "CREATE FUNCTION no_room() RETURNS trigger AS 'BEGIN RAISE disk_full; END' "
            "LANGUAGE plpgsql; "
            "CREATE TRIGGER no_room BEFORE INSERT ON scenes_passage EXECUTE FUNCTION no_room()",
            "DROP FUNCTION no_room CASCADE",
        ),
    }[connection.vendor]
    connection.ensure_connection()
    run = getattr(connection.connection, "executescript", connection.connection.execute)
    run(fill)
    try:
        assert_text_is_handed_back(tab.submit("Send order", body=TEXT))
    finally:
        run(free)
    assert Post.objects.count() == before
    tab.submit("Send again")
    assert Post.objects.latest("pk").source().strip() == TEXT.strip()
