import gzip
import io
import random
from zipfile import ZipFile

import pytest
from django.core.management import call_command

from kh_site.backups import reading
from kh_site.backups.manifest import Refused
from tests.support.site import Site

POSTS = "tables/scenes_post.jsonl"


def check(path):
    said = io.StringIO()
    call_command("restore", path, "--check", stdout=said)
    return said.getvalue()


def test_a_backup_unpacked_and_zipped_again_is_still_sound(demo, altered):
    litter = {".DS_Store": b"\0", "._manifest.json": b"\0"}
    assert "is sound" in check(demo.backup)
    assert check(altered(top="backup/", members=litter)) == check(demo.backup)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2}, "format 2, from a newer release"),
        ({"version": "1"}, "“version” in manifest.json is missing or malformed"),
        ({"format": "another program's"}, "not a backup of Kingdoms and Honor"),
        ({"migrations": ["scenes.9999_future"]}, "newer release.*scenes.9999_future"),
        ({"migrations": ["web.0001_initial"]}, "not as its migrations made it"),
        ({"tables": {}}, "not as its migrations made it"),
        ({"tables": {"scenes_post": {}}}, "“columns”"),
        ({"uploads": {"../secret-key": "0"}}, "no name for an upload"),
        ({"uploads": {"pictures/gone.webp": "0"}}, "uploads/pictures/gone.webp is missing"),
        ({"members": {POSTS: b"[]\n"}}, f"{POSTS} does not match its checksum"),
        ({"members": {POSTS: None}}, f"{POSTS} is missing"),
        ({"members": {"manifest.json": b"{"}}, "not JSON"),
        ({"members": {"manifest.json": None}}, "has no manifest.json"),
    ],
)
def test_a_damaged_or_newer_backup_is_refused_with_the_cause(altered, change, cause):
    with pytest.raises(Refused, match=cause):
        check(altered(**change))


@pytest.mark.parametrize(
    ("mishap", "cause"),
    [
        (lambda whole: b"", "is empty"),
        (lambda whole: whole[: len(whole) // 2], "cut short"),
        (lambda whole: whole.replace(b"\n", b"\r\n"), "damaged"),
        (gzip.compress, "gunzip"),
        (lambda whole: b"SQLite format 3\0" + bytes(100), "an SQLite database"),
        (lambda whole: b"<html>Sign in to download</html>", "not a backup"),
    ],
)
def test_a_file_that_met_with_a_mishap_is_named_for_what_it_is(demo, tmp_path, mishap, cause):
    (tmp_path / "file").write_bytes(mishap(demo.backup.read_bytes()))
    with pytest.raises(Refused, match=cause):
        check(tmp_path / "file")


def test_a_flipped_bit_is_refused_or_changes_nothing_that_is_read(demo, tmp_path):
    whole, chance, refused = demo.backup.read_bytes(), random.Random(8), 0
    with ZipFile(demo.backup) as archive:
        original = {name: archive.read(name) for name in archive.namelist()}
    for _ in range(25):
        damaged = bytearray(whole)
        damaged[chance.randrange(len(whole))] ^= 1 << chance.randrange(8)
        (tmp_path / "file").write_bytes(damaged)
        try:
            with reading.opened(tmp_path / "file") as backup:
                backup.check()
                assert {name: backup.open(name).read() for name in original} == original
        except Refused:
            refused += 1
    assert refused


def test_a_refused_file_touches_nothing(altered, tmp_path):
    site = Site(tmp_path / "site")
    assert "Nothing was changed" in site.refusal("restore", altered(members={POSTS: b""}))
    assert not site.data.exists()
