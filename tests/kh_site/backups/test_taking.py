import io
import json
import stat
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from uuid import uuid4
from zipfile import ZipFile

import pytest
from django.core.files.base import ContentFile
from django.core.management import CommandError, call_command
from django.db import connection, models

from kh_site import clock
from kh_site.backups import rows, writing
from kh_site.pictures.models import Picture

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def meanwhile(monkeypatch):
    """`meanwhile(write)` commits that from another connection, once a backup has begun."""

    def arrange(write):
        pending, write_table = [write], writing._write_table

        def interrupted(*arguments):
            table = write_table(*arguments)
            if pending:
                with ThreadPoolExecutor(1) as other:
                    other.submit(pending.pop()).result()
                    other.submit(lambda: connection.close()).result()
            return table

        monkeypatch.setattr(writing, "_write_table", interrupted)

    return arrange


@pytest.fixture
def picture(cast):
    file = ContentFile(b"pixels", "gate.webp")
    return Picture.objects.create(
        land=cast.land, uploaded_by=cast.creator, file=file, width=1, height=1
    )


def everything_in(path):
    with ZipFile(path) as archive:
        return b"".join(map(archive.read, archive.namelist()))


def test_a_post_sent_during_a_backup_neither_waits_nor_is_half_in_it(cast, meanwhile, tmp_path):
    meanwhile(lambda: cast.order(cast.isolde, "Latecomer"))
    writing.back_up(tmp_path / "during.zip")
    writing.back_up(tmp_path / "after.zip")
    assert b"Latecomer" not in everything_in(tmp_path / "during.zip")
    assert b"Latecomer" in everything_in(tmp_path / "after.zip")


def test_a_picture_deleted_during_a_backup_leaves_no_hole(picture, meanwhile, tmp_path):
    meanwhile(lambda: (picture.file.delete(save=False), picture.delete()))
    manifest = writing.back_up(tmp_path / "site.zip")
    assert (manifest.tables["pictures_picture"].rows, manifest.missing_uploads) == (0, [])


def test_a_lost_picture_is_reported_and_does_not_stop_the_backup(picture, tmp_path):
    picture.file.storage.delete(picture.file.name)
    warnings = io.StringIO()
    call_command("backup", tmp_path, stdout=io.StringIO(), stderr=warnings)
    assert picture.file.name in warnings.getvalue()
    (backup,) = tmp_path.glob("backup-*.zip")
    assert b"The gate is shut." in everything_in(backup)


def test_a_backup_is_private_and_signs_no_one_in(cast, client, settings, tmp_path):
    client.force_login(cast.creator)
    writing.back_up(tmp_path / "site.zip")
    assert stat.S_IMODE((tmp_path / "site.zip").stat().st_mode) == 0o600
    assert client.session.session_key.encode() not in everything_in(tmp_path / "site.zip")
    assert settings.SECRET_KEY.encode() not in everything_in(tmp_path / "site.zip")


def test_a_backup_replaces_only_a_backup_and_only_once_it_is_whole(cast, meanwhile, tmp_path):
    notes, nightly = tmp_path / "notes.txt", tmp_path / "nightly.zip"
    notes.write_text("Mine")
    with pytest.raises(CommandError, match="is not a backup"):
        call_command("backup", notes)
    for _ in range(2):
        call_command("backup", nightly)
    last_night = nightly.read_bytes()
    meanwhile((tmp_path / "no such folder/file").touch)
    with pytest.raises(CommandError, match="No backup was written"):
        call_command("backup", nightly)
    assert (notes.read_text(), nightly.read_bytes()) == ("Mine", last_night)
    assert set(tmp_path.iterdir()) == {notes, nightly}


def test_the_last_three_safety_copies_are_kept(settings, tmp_path):
    settings.DATA_DIR, copies = tmp_path, []
    for day in range(1, 5):
        with clock.set_to(datetime(2030, 1, day, tzinfo=UTC)):
            copies.append(writing.take_safety_copy("before-upgrade"))
    assert sorted((tmp_path / "backups").iterdir()) == copies[1:]


@pytest.mark.parametrize(
    ("field", "value"),
    [
        (models.DateTimeField(), datetime(2026, 3, 29, 1, 2, 3, 999_999, tzinfo=UTC)),
        (models.DateField(), date(2026, 2, 28)),
        (models.TimeField(), time(23, 59, 59, 1)),
        (models.DurationField(), timedelta(days=-400, microseconds=1)),
        (models.DecimalField(max_digits=20, decimal_places=2), Decimal("123456789012345678.90")),
        (models.UUIDField(), uuid4()),
        (models.FloatField(), 0.1 + 0.2),
        (models.TextField(), 'one\r\nline\u2028\x85 🐈 \\ "quoted" '),
        (models.TextField(null=True), None),
    ],
    ids=lambda each: type(each).__name__,
)
def test_a_value_is_one_line_and_comes_back_exactly(field, value):
    line = rows.dump([value])
    assert len(line.splitlines()) == len(json.loads(line)) == 1
    assert rows.load(line, [field]) == [field.get_db_prep_save(value, connection)]


def test_a_backup_clears_away_what_a_killed_one_left_and_nothing_else(cast, meanwhile, tmp_path):
    left = [tmp_path / ".old.zip.abcd1234.kh.part", tmp_path / ".older.zip.abcd1234.part"]
    others = [tmp_path / "film.zip.part", tmp_path / ".notes.part"]
    for file in left + others:
        file.write_bytes(b"PK")
    first, second = tmp_path / "first.zip", tmp_path / "second.zip"
    meanwhile(lambda: writing.back_up(second))  # which must spare the first's part
    writing.back_up(first)
    assert set(tmp_path.iterdir()) == {first, second, *others}
