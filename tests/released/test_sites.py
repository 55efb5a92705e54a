"""A site that a release stored opens whole and plays on, from its folder and from its backup."""

import gzip
import json
import shutil
import subprocess
from collections import Counter
from contextlib import ExitStack, contextmanager
from zipfile import ZipFile

import pytest

from acts.difficulty.matching.words import likeness_of
from tests.released.stored import KEPT, READINGS, RELEASES, SESSION_KEY
from tests.support.discord import DiscordStandIn
from tests.support.postgres import find_postgres
from tests.support.processes import wait_until
from tests.support.servers import SmtpServer, words_of
from tests.support.turn import play_a_turn

#: Django renumbers these as models come and go.
DJANGOS_OWN = {"auth_permission", "django_content_type"}
UNFINISHED_JOBS = """
print(list(Job.objects.filter(queued_at__lte={began!r})))
"""
TO_THE_STAND_IN = """
Webhook.objects.update(url={0.url!r})
WebhookPolicy.objects.update(hosts=[{0.origin!r}])
"""

releases = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def tables_of(backup):
    """Each table's rows as dicts, and each upload's checksum."""
    with ZipFile(backup) as archive:
        manifest = json.loads(archive.read("manifest.json"))
        return manifest["uploads"], {
            name: [
                dict(zip(table["columns"], json.loads(line), strict=True))
                for line in archive.read(f"tables/{name}.jsonl").splitlines()
            ]
            for name, table in manifest["tables"].items()
        }


def assert_whole(site, backup):
    """Every upload, and every value of every row, is still there."""
    site.kh("backup", "now.zip")
    (old_uploads, old), (uploads, new) = tables_of(backup), tables_of(site.folder / "now.zip")
    assert old_uploads
    assert old_uploads.items() <= uploads.items()
    # An index of the situation, which an upgrade must work out again.
    for entry in old["difficulty_entry"]:
        entry["likeness"] = likeness_of(entry["situation"])
    for name in old.keys() - DJANGOS_OWN:
        columns = list(old[name][0]) if old[name] else []
        before, after = (
            Counter(json.dumps([row[column] for column in columns], sort_keys=True) for row in rows)
            for rows in (old[name], new[name])
        )
        assert before <= after, name


@contextmanager
def playing_on(site, release, smtp):
    """Checks the site as it was found, serves it, and plays a turn."""
    kept_at = json.loads(ZipFile(release / "backup.zip").read("manifest.json"))["made_at"]
    assert_whole(site, release / "backup.zip")
    assert json.loads(site.python(READINGS)) == json.loads((release / "readings.json").read_text())
    with DiscordStandIn() as discord, ExitStack() as stack:
        site.python(TO_THE_STAND_IN.format(discord))
        server = stack.enter_context(site.serve("--demo"))
        left = UNFINISHED_JOBS.format(began=kept_at)
        wait_until(lambda: site.python(left) == "[]", "the kept jobs to be done")
        assert any("It waited in the outbox." in words_of(mail) for mail in smtp.messages)
        # A kept job queues this one, so it is not among those that were waited for.
        wait_until(lambda: "A gull cries." in discord.channel(), "the kept result's announcement")
        player = site.enter("player1")
        assert "She was about to say “wait”" in player.get("/drafts/").text
        assert "gull cries" in player.get("/search/?q=gull+cries").page.main.get_text()
        play_a_turn(player, site.enter("creator"))
        yield
    assert "Traceback" not in server.output


@pytest.fixture
def smtp():
    with SmtpServer() as server:
        yield server


@releases
def test_a_data_folder_opens_whole_and_its_player_is_still_signed_in(new_site, smtp, release):
    site = new_site(EMAIL_URL=smtp.url)
    shutil.unpack_archive(release / "data-folder.zip", site.data)
    if url := site.environment.get("DATABASE_URL"):
        (site.data / "site.sqlite3").unlink()
        dump = gzip.decompress((release / "postgresql.sql.gz").read_bytes())
        load = [find_postgres() / "psql", "--quiet", "--set=ON_ERROR_STOP=1", url]
        subprocess.run(load, input=dump, check=True, stdout=subprocess.DEVNULL)
    site.kh("demo")  # upgrades as `serve` does, but runs no job
    with playing_on(site, release, smtp):
        tab = site.tab()
        tab.client.cookies["sessionid"] = SESSION_KEY
        assert "player1" in tab.get("/accounts/profile/").page.main.get_text()


@releases
def test_a_backup_opens_whole(new_site, smtp, release):
    site = new_site(EMAIL_URL=smtp.url)
    site.kh("restore", release / "backup.zip")
    with playing_on(site, release, smtp):
        site.kh("migrate", "--check")


@pytest.mark.parametrize("backup", sorted(KEPT.glob("*/demo.zip")), ids=lambda p: p.parent.name)
def test_a_backup_of_the_untouched_demo_opens_whole(new_site, backup):
    site = new_site()
    site.kh("restore", backup)
    assert_whole(site, backup)
