import io
import json
import os
import subprocess
import sys

import pytest
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from acts.difficulty.lists import show_to_players
from acts.difficulty.models import Entry
from acts.difficulty.ruling import Ruling
from tests.support.difficulty import CASES, add
from tests.support.tab import Tab

PAGE = "/lands/saltmere/difficulty/import/"
PASTE = "Situation\tModifier\nLight rain\t-2\nFog\t-3\n"
SAMPLE = CASES / "list.csv"


def rules():
    return {entry.situation: entry.ruling.rule for entry in Entry.objects.in_use()}


def kh(*arguments):
    out = io.StringIO()
    call_command("difficulty", *map(str, arguments), stdout=out)
    return out.getvalue()


def test_a_paste_is_previewed_then_imported_and_a_repeat_adds_nothing(cast, rain):
    tab = Tab(cast.creator, PAGE).submit("Preview", rows=PASTE)
    assert "1 to add 1 unlike yours" in tab.text
    assert "Ruling: −1 → −2" in tab.text
    assert rules() == {"Light rain": "−1"}
    tab.submit("Import", take=rain.public_id)
    assert rules() == {"Light rain": "−2", "Fog": "−3"}
    assert Entry.objects.get(pk=rain.pk).keywords == "drizzle"
    assert "0 to add 0 unlike yours 2 already" in tab.get(PAGE).submit("Preview", rows=PASTE).text


def test_the_preview_says_who_will_read_the_new_entries(cast, rain):
    def preview():
        return Tab(cast.creator, PAGE).submit("Preview", rows=PASTE).text

    assert "New entries go into Rulings from play" in preview()
    assert "Your Players can read it" not in preview()
    show_to_players(actor=cast.creator, of=rain.list, is_shown=True)
    assert "Your Players can read it" in preview()


def test_one_bad_row_imports_nothing_and_keeps_the_paste(cast):
    tab = Tab(cast.creator, PAGE).submit("Preview", rows=PASTE + "Hail\tlots\n")
    assert "Row 4, column B (Modifier)" in tab.text
    assert tab.value("rows").startswith(PASTE)
    assert rules() == {}


def test_a_preview_that_has_gone_stale_is_shown_again(cast, rain):
    tab = Tab(cast.creator, PAGE).submit("Preview", rows=PASTE)
    add(cast.creator, cast.land, Ruling("Fog", -1))
    assert "changed here after your preview" in tab.submit("Import").text
    assert rules() == {"Light rain": "−1", "Fog": "−1"}
    tab.submit("Import", **{"take-all": "on"})
    assert rules() == {"Light rain": "−2", "Fog": "−3"}


@pytest.mark.parametrize("form", ["CSV", "XLSX", "JSON"])
def test_an_export_imports_into_another_land(cast, jump, rain, form):
    sent = Tab(cast.creator, jump.list.get_absolute_url()).follow(f"Export as {form}").response
    tab = Tab(cast.creator2, "/lands/highfell/difficulty/import/")
    tab.submit("Preview", file=SimpleUploadedFile("list", sent.content)).submit("Import")
    theirs = Entry.objects.filter(land=cast.other_land).order_by("pk")
    assert [entry.ruling for entry in theirs] == [jump.ruling, rain.ruling]


def test_the_commands_import_once_and_export_the_same(cast):
    assert "nothing was saved" in kh("import", "saltmere", SAMPLE, "--dry-run")
    assert rules() == {}
    assert kh("import", "saltmere", SAMPLE, "--list", "Sample").startswith("40 added")
    assert kh("import", "saltmere", SAMPLE) == "0 added, 0 changed, 40 unchanged.\n"
    assert kh("export", "saltmere") == SAMPLE.read_text() == kh("check", SAMPLE)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["export", "nowhere"], "no Land at /lands/nowhere/"),
        (["export", "saltmere", "--list", "Sea"], "no list called “Sea”"),
        (["check", CASES / "missing.csv"], "cannot be read"),
        (["import", "saltmere", CASES / "harder.tsv"], "no “situation” or “modifier” column"),
    ],
)
def test_a_command_names_what_is_wrong(cast, arguments, said):
    with pytest.raises(CommandError, match=said):
        kh(*arguments)


def test_suggest_answers_each_line_and_makes_no_data_folder(tmp_path):
    done = subprocess.run(
        [sys.executable, settings.ASSETS_DIR / "manage.py", "difficulty", "suggest", SAMPLE],
        input="She leaps the gap.\n\nQuite tipsy now.\n",
        env=os.environ | {"KH_DATA_DIR": str(tmp_path / "data")},
        capture_output=True,
        text=True,
        check=True,
    )
    answers = [json.loads(line)[:1] for line in done.stdout.splitlines()]
    assert answers == [["Running jump"], [], ["Drunk"]]
    assert not (tmp_path / "data").exists()
