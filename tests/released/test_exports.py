"""A list or species file that a release exported is imported whole."""

import csv
import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from acts.difficulty.writes import home_list
from tests.released.stored import FORMS, RELEASES
from tests.support.tab import Tab


def rows_of(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))


@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("kind", ["list", "species"])
def test_an_exported_file_gives_the_same_rows_again(cast, release, form, kind):
    own = home_list(cast.land).public_id
    base = "/lands/saltmere/" + {"list": f"difficulty/lists/{own}/", "species": "species/"}[kind]
    file = SimpleUploadedFile(f"kept.{form}", (release / f"{kind}.{form}").read_bytes())
    tab = Tab(cast.creator, f"{base}import/").submit("Preview", file=file)
    assert "Imported" in tab.submit("Import").text
    kept = rows_of((release / f"{kind}.csv").read_bytes())
    again = rows_of(tab.client.get(f"{base}export.csv").content)
    assert len(kept) > 2
    assert sorted(tuple(row[name] for name in kept[0]) for row in again) == sorted(
        tuple(row.values()) for row in kept
    )
