"""Whole sites, backed up and restored by the real commands."""

import json
from zipfile import ZipFile

from tests.support.bucket import CREDENTIALS
from tests.support.site import Site

CHRONICLES = """
import hashlib
from tests.support.downloads import chronicle_of
for land in Land.objects.order_by("pk"):
    for user in User.objects.filter(memberships__land=land).order_by("pk"):
        for format in ("md", "html"):
            book = chronicle_of(land, user, format=format)
            print(land.slug, user.username, format, len(book), hashlib.sha256(book).hexdigest())
"""


def contents(backup):
    """Every table's rows and last id, and every upload, in no order."""
    with ZipFile(backup) as archive:
        manifest = json.loads(archive.read("manifest.json"))
        found = {"uploads": {name: archive.read(f"uploads/{name}") for name in manifest["uploads"]}}
        for name, table in manifest["tables"].items():
            rows = map(json.loads, archive.read(f"tables/{name}.jsonl").splitlines())
            found[name] = table["last_id"], sorted(json.dumps(r, sort_keys=True) for r in rows)
        return found


def backed_up(site):
    site.kh("backup", "now.zip")
    return site.folder / "now.zip"


def test_a_site_moves_to_postgresql_and_back_with_the_same_rows_and_chronicle(demo, new_site):
    chronicles = demo.python(CHRONICLES)
    assert "saltmere player1 md" in chronicles
    assert contents(demo.backup)["uploads"]
    backup = demo.backup
    for database in ("postgresql", "sqlite"):
        site = new_site(database)
        site.kh("restore", backup)
        backup = backed_up(site)
        assert contents(backup) == contents(demo.backup)
        assert site.python(CHRONICLES) == chronicles


def test_a_site_in_use_is_replaced_only_when_told_and_a_copy_is_kept(demo, new_site):
    site = new_site(with_demo=True)
    site.python("Land.objects.update(name='Changed since')")
    before = contents(backed_up(site))
    assert "--replace" in site.refusal("restore", demo.backup)
    assert contents(backed_up(site)) == before

    said = site.kh("restore", demo.backup, "--replace")
    assert contents(backed_up(site)) == contents(demo.backup)
    (copy,) = (site.data / "backups").iterdir()
    assert str(copy) in said
    assert contents(copy) == before


def test_rows_that_do_not_fit_together_leave_the_site_as_it_was(demo, new_site, altered):
    site = new_site(with_demo=True)
    orphans = altered(rows={"lands_land": []})
    assert "references" in site.refusal("restore", orphans, "--replace")
    assert contents(backed_up(site)) == contents(demo.backup)


def test_a_ruined_sqlite_file_is_set_aside(demo, new_site):
    site = new_site("sqlite", with_demo=True)
    (site.data / "site.sqlite3").write_bytes(b"ruined" * 1000)
    assert "is damaged" in site.refusal("restore", demo.backup)
    site.kh("restore", demo.backup, "--replace")
    assert [file.read_bytes()[:6] for file in site.data.glob("*.damaged-*")] == [b"ruined"]
    assert contents(backed_up(site)) == contents(demo.backup)


def test_the_demos_backup_never_lands_on_a_real_site(demo, tmp_path):
    site = Site(tmp_path)
    site.data.mkdir()
    (site.data / "kind").write_text("site\n")
    assert "belongs to a real site" in site.refusal("restore", demo.backup, "--replace")


def test_uploads_go_to_and_from_a_storage_that_is_no_folder(demo, new_site, tmp_path):
    storage = {"BACKEND": "tests.support.bucket.Bucket", "OPTIONS": {"file": f"{tmp_path}/bucket"}}
    site = new_site(KH_STORAGE=json.dumps(storage), **CREDENTIALS)
    site.kh("restore", demo.backup)
    assert not (site.data / "uploads").exists()
    assert contents(backed_up(site))["uploads"] == contents(demo.backup)["uploads"]
