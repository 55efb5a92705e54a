"""The format holds all of a Land, says so in the manual, and keeps opening its old files."""

import json

import pytest
from django.apps import apps

from acts.land_files.archive import EVERY_TABLE
from acts.land_files.left_out import LEFT_OUT
from acts.land_files.tables.games import DETAILS
from acts.scenes.models import Post
from kh_site.lands.viewer import Viewer
from tests.support.cast import make_user
from tests.support.downloads import chronicle_of
from tests.support.land_files import KEPT, MANIFEST, exported, moved, unpacked, with_ids_numbered
from tests.support.site import ROOT


def test_every_model_and_field_is_carried_or_left_out_with_a_reason():
    """Add what is new to `acts/land_files/tables`, a game's `land_file.py`, or `left_out.py`."""
    left_out, known = " ".join(LEFT_OUT.values()).split(), {}
    for table in EVERY_TABLE.values():
        carried = {field.name for field in table.fields.values()}
        named = known.setdefault(table.model, {"id", "public_id", "land"})
        named |= carried | {*table.rebuilt, *table.left_out}
    unplaced = []
    for model in apps.get_models():
        if model in known:
            fields = [*model._meta.concrete_fields, *model._meta.many_to_many]
            unplaced += [str(field) for field in fields if field.name not in known[model]]
        elif model._meta.label not in left_out:
            unplaced.append(model._meta.label)
    assert unplaced == []
    assert not {apps.get_model(label) for label in left_out} & known.keys()


def reference():
    records = {f"`{name}`": table.record for name, table in EVERY_TABLE.items()}
    records |= {f"The details in `{game}`": shape for game, shape in DETAILS.shapes.items()}
    return "\n".join(f"| {name} | {str(record)[1:-1]} |" for name, record in records.items())


def test_the_manual_gives_the_format_as_it_is():
    """If a renamed field fails this, keep the column's name: `column=field`."""
    manual = (ROOT / "docs" / "land-file.md").read_text("utf-8")
    assert [row for row in reference().splitlines() if row not in manual] == []


def comparable(members):
    tables = {name: rows for name, rows in sorted(members.items()) if "." not in name}
    for row in tables.get("entries", []):
        row.pop("lasting_id")
    numbered = with_ids_numbered(json.dumps(tables, sort_keys=True))
    # Sorted again, since some objects have ids for keys, and those are random.
    return json.dumps(json.loads(numbered), sort_keys=True, indent=0).splitlines()


@pytest.mark.parametrize("name", KEPT)
def test_a_file_of_version_1_comes_in_whole(cast, name):
    before = unpacked(KEPT[name])
    assert before[MANIFEST]["version"] == 1
    keeper = next(one for one in before["people"] if one["id"] == before["land"][0]["keeper"])
    land = moved(KEPT[name], getattr(cast, keeper["name"], None) or make_user(keeper["name"]))
    assert comparable(unpacked(exported(land))) == comparable(before)


def test_its_secrets_are_for_those_they_were_for(cast):
    land = moved(KEPT["story"], cast.creator)
    assert b"under the quoin" in chronicle_of(land, cast.player1)
    assert b"look about you" in (others := chronicle_of(land, cast.player2))
    assert b"under the quoin" not in others
    edited = Post.objects.get(scene__land=land, version=2)
    assert not edited.passages.ever_visible_to(Viewer(cast.player2)).filter(text__contains="quoin")
