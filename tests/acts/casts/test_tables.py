"""Importing and exporting a table of Characters."""

import io
import json
import random

import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from openpyxl import load_workbook

from acts.casts.preview import Preview
from acts.casts.sheets import Sheets
from acts.casts.writes import import_cast
from characters.sheets import writes
from characters.species.models import Species
from kh_site import prose
from kh_site.lands.writes import found_land
from kh_site.sharing.files.grid import Refused
from kh_site.sharing.files.reading import read_source
from tests.acts.casts.helpers import exported, field, preview, stored
from tests.support.cast import trait
from tests.support.locks import watch
from tests.support.tab import Tab

GAMES = ["kingdoms", "krendel", "viviiix"]


def new_land(cast, game, name="Farshore"):
    return found_land(actor=cast.creator, name=name, game=game)


def sample(cast, land, form):
    return Tab(cast.creator).client.get(f"/lands/{land.slug}/characters/sample.{form}").content


def run(cast, land, data, actor=None):
    source = read_source(data, Sheets(land).columns)
    return import_cast(actor=actor or cast.creator, land=land, source=source, answers={})


def test_a_game_masters_own_spreadsheet_comes_in(cast):
    table = (
        "The party\n\n"
        "Character Name\tPlayed by\tRace\tFaction\tRapier\tKick (Strength)\t"
        "Age\tSecret\tGear\tWounds\n"
        "Joselle\tplayer1\t\t\t5\t0\t19\tA spy\tRope, lamp\tCracked ribs (−2)\n"
        "Deacon\tGM\thorse\tThe Watch\t-\t3\t7\t\t\t\n"
    )
    tab = Tab(cast.creator, "/lands/saltmere/characters/").follow("Import a table")
    assert "2 to add" in tab.submit("Preview", rows=table).text
    assert "Joselle" not in stored(cast.land)
    assert "Waiting for a Player" in tab.submit("Import").text
    joselle, deacon = (stored(cast.land)[name] for name in ("Joselle", "Deacon"))
    assert {name: cell for name, cell in joselle.items() if cell} == {
        "name": "Joselle",
        "kind": "PC",
        "species": "Human",
        "known": "yes",
        "retired": "no",
        "creators notes": "Age: 19\n\nSecret: A spy",
        "skills": "Rapier 5",
        "possessions": "Rope; lamp",
        "conditions": "Cracked ribs −2",
    }
    assert [
        deacon[name] for name in ("kind", "species", "group", "group known", "known", "skills")
    ] == ["NPC", "Horse", "The Watch", "no", "no", "Kick 3 (Strength)"]
    waiting = cast.land.characters.get(name="Joselle")
    assert (waiting.player, waiting.awaits_player) == (None, True)
    seen = Tab(cast.player1, "/lands/saltmere/characters/")
    assert "Deacon" not in seen.html
    seen.follow("Joselle")
    assert not any(word in seen.html for word in ("A spy", "Rapier", "ribs"))
    assert "2 already the same" in preview(cast.creator, cast.land, table).text
    writes.hand_over_character(actor=cast.creator, character=waiting, player=cast.player1)
    assert not cast.land.characters.filter(awaits_player=True)


def test_an_existing_name_is_updated_as_shown_and_keeps_its_player_and_the_rest(cast):
    writes.describe_character(
        actor=cast.creator, character=cast.bram, tagline="Gruff.", body="Tall."
    )
    table = (
        "name;kind;player;known;description;skills\n"
        "BRÁM;NPC;stranger;no;Short.;dagger 4, Lying 1\nIsolde;;;;;Jumping 9"
    )
    tab = preview(cast.creator, cast.land, table)
    assert [one.text for one in tab.page.select("del")][:2] == ["Tall.", "Dagger 3 (Precision)"]
    assert "player2 still plays them" in tab.text
    assert "0 added, 1 changed" in tab.submit("Import", **{"skip-1": "on"}).text
    rows = stored(cast.land)
    assert [
        rows["Bram"][name] for name in ("player", "known", "in a line", "description", "skills")
    ] == ["player2", "yes", "Gruff.", "Short.", "Parry 6 (Agility), Dagger 4 (Precision), Lying 1"]
    assert (len(rows), rows["Isolde"]["skills"][:9]) == (2, "Jumping 4")
    assert cast.bram.changes.filter(earlier_text="Tall.").exists()


def test_a_mended_row_replaces_nothing_until_that_has_been_shown(cast):
    writes.write_note(actor=cast.creator, character=cast.bram, body="Old.", for_creators=True)
    tab = preview(cast.creator, cast.land, "name,notes,skills\nBram,New.,Lying")
    tab.submit("Import", **{field(tab, "Skills"): "Lying 1"})
    assert tab.page.select_one("del").text == stored(cast.land)["Bram"]["creators notes"] == "Old."
    tab.submit("Import")
    assert stored(cast.land)["Bram"]["creators notes"] == "New."


def test_a_like_name_is_asked_about_and_not_doubled(cast):
    tab = preview(cast.creator, cast.land, "name,skills\nIsolde Varn,Rapier 2")
    tab.submit("Import", **{field(tab, "Isolde Varn"): cast.isolde.public_id})
    assert "Isolde → Isolde Varn" in tab.text
    assert "Isolde" in stored(cast.land)
    tab.submit("Import")
    assert {name: row["player"] for name, row in stored(cast.land).items()} == {
        "Bram": "player2",
        "Isolde Varn": "player1",
    }


def test_odd_rows_and_unknown_traits_are_settled_in_place_or_nothing_comes_in(cast):
    table = (
        "name,species,known,description,skills\n"
        "Odo,,,,Lying 2\n"
        "Deacon,Pony,,,Hauling 3\n"
        "Mab,,perhaps,,Lying 12\n"
        "odo,,,,\n"
        "GM,,,,\n"
        "Nell,,yes,[private]A spy[/private],\n"
    )
    tab = preview(cast.creator, cast.land, table).submit("Import")
    for cause in ["write yes or no", "from 1 to 10", "Row 2 has this name too", "4 to mend"]:
        assert cause in tab.text
    assert len(stored(cast.land)) == 2
    mends = {
        field(tab, "Known"): "Yes",
        field(tab, "Skills"): "Lying 2",
        field(tab, "Pony"): "Horse",
    }
    tab.submit("Import", **mends, **{f"skip-{n}": "on" for n in (3, 4, 5)})
    assert len(stored(cast.land)) == 2
    assert "3 added" in tab.submit("Import", **{field(tab, "Hauling"): "Might"}).text
    rows = stored(cast.land)
    assert (rows["Deacon"]["skills"], rows["Mab"]["known"]) == ("Hauling 3 (Might)", "yes")


def test_a_new_species_asks_for_the_traits_that_the_sheet_lacks(cast):
    run(cast, cast.land, b"name,skills\nOdo,Lying 2")
    with pytest.raises(ValidationError, match="Settle"):
        run(cast, cast.land, b"name,species\nOdo,Horse")
    run(cast, cast.land, b"name,species,skills\nOdo,Horse,\nMab,,Lying 1 (Psyche)")
    assert stored(cast.land)["Odo"]["skills"] == "Lying 2 (Psyche)"


@pytest.mark.parametrize(
    "meanwhile",
    [
        lambda on: writes.set_skill(**on, name="Dagger", rank=9),
        lambda on: writes.set_skill(**on, name="Lying", rank=9),
        lambda on: writes.write_note(**on, body="Theirs.", for_creators=True),
        lambda on: writes.create_character(
            actor=on["actor"], land=on["character"].land, name="odo"
        ),
    ],
)
def test_a_stale_preview_imports_nothing_until_it_is_seen_again(cast, meanwhile):
    tab = preview(
        cast.creator, cast.land, 'name,notes,skills\nBram,Mine.,"Dagger 4, Lying 1"\nOdo,Too.,'
    )
    meanwhile({"actor": cast.creator, "character": cast.bram})
    before = stored(cast.land)
    assert "has changed since your preview" in tab.submit("Import").text
    assert stored(cast.land) == before
    assert "Imported:" in tab.submit("Import").text
    assert len(stored(cast.land)) == 3


@pytest.mark.parametrize("game", GAMES)
def test_an_export_comes_back_unchanged_and_fills_another_land(cast, game):
    land = new_land(cast, game)
    assert (
        "2 added" in preview(cast.creator, land, sample(cast, land, "xlsx")).submit("Import").text
    )
    odd = writes.create_character(actor=cast.creator, land=land, name="-Ødo 2")
    on = {"actor": cast.creator, "character": odd}
    writes.describe_character(**on, tagline="=1+1", body='@home, "he" said.\n\n\t*Twice.*')
    for name in ["Rope, 50 feet", '"Fang"; a knife', "- (odd"]:
        writes.give_possession(**on, name=name)
    writes.note_condition(**on, name="Chill -1")
    writes.note_condition(**on, name="Blessed", difficulty=2)
    writes.retire_character(**on)
    if game == "kingdoms":
        writes.revise_character(**on, name=odd.name, species=Species.objects.built_in("Horse"))
        writes.set_skill(**on, name="Lore, old (2)", rank=3, trait=trait("Memory"))
        writes.set_trait_values(**on, values={trait("Body").pk: 1, trait("Mind").pk: -1})
    for form in ("csv", "xlsx", "json"):
        data, other = exported(cast.creator, land, form), new_land(cast, game, f"Other {form}")
        assert run(cast, land, data) == []
        run(cast, other, data)
        assert stored(other) == stored(land)


def test_each_games_own_numbers_are_stored(cast):
    moor, veil = new_land(cast, "krendel"), new_land(cast, "viviiix", "Veil")
    run(cast, moor, b"name,HP,Melee,Weapons\nWight,12,2,Claw 3 (Melee); Shield (counters)")
    run(cast, moor, b"name,Health\nWight,5")
    wight = moor.characters.get()
    sheet = wight.krendel_sheet
    assert (sheet.health, sheet.full_health, sheet.skills) == (5, 12, {"Melee": 2})
    items = wight.krendel_items.values_list("name", "base_damage", "skills", "is_for_counters")
    assert list(items) == [("Claw", 3, ["Melee"], False), ("Shield", 0, [], True)]
    run(cast, veil, b"name,Control,Agility,Bow (Accuracy)\nHild,3,2,4")
    sheet = veil.characters.get().viviiix_sheet
    assert sheet.skills == [{"name": "Bow", "level": 4, "stat": "accuracy"}]
    assert [sheet.known["control"], *map(sheet.unknown.stats.get, ("accuracy", "agility"))] == [
        3,
        3,
        2,
    ]
    assert "cannot be above Control" in preview(cast.creator, veil, "name,Control\nHild,2").text
    assert "must add up to" in preview(cast.creator, cast.land, "name,traits\nBram,Body +2").text


def test_json_may_hold_lists_and_objects(cast):
    odo = {"name": "Odo", "skills": {"Lying": 2, "Bow": 1}, "possessions": ["Rope", "Lamp"]}
    mab = {
        "name": "Mab",
        "skills": [{"name": "Bow", "rank": 3, "trait": "Precision"}],
        "known": True,
    }
    run(cast, cast.land, json.dumps([odo, mab]).encode())
    rows = stored(cast.land)
    assert (rows["Odo"]["skills"], rows["Odo"]["possessions"]) == (
        "Lying 2, Bow 1 (Precision)",
        "Rope; Lamp",
    )
    assert (rows["Mab"]["skills"], rows["Mab"]["known"]) == ("Bow 3 (Precision)", "yes")


def test_an_export_is_text_for_creators_and_holds_nobodys_own_notes(cast):
    on = {"character": cast.bram}
    writes.write_note(actor=cast.creator, **on, body="=SUM(A1)", for_creators=True)
    for reader in (cast.creator, cast.player2):
        writes.write_note(actor=reader, **on, body="zzmine")
    csv = exported(cast.creator, cast.land, "csv")
    assert b",'=SUM(A1)," in csv
    assert b"zzmine" not in csv
    book = load_workbook(io.BytesIO(exported(cast.creator, cast.land, "xlsx")))
    assert [c.data_type for c in book.active[2] if c.value == "=SUM(A1)"] == ["s"]
    assert b"SUM" not in exported(cast.player2, cast.land, "csv")
    with pytest.raises(PermissionDenied):
        run(cast, cast.land, csv, actor=cast.player2)

    writes.write_note(actor=cast.creator, **on, body="word " * 7000, for_creators=True)
    assert (
        "too few for Bram" in Tab(cast.creator, "/lands/saltmere/characters/").follow("XLSX").text
    )
    bram = json.loads(exported(cast.creator, cast.land, "json"))["characters"][0]
    assert bram["creators notes"] == "word " * 7000


def test_a_table_past_a_limit_is_refused(cast):
    def table(count):
        return "name,kind\n" + "".join(f"Guard {n},NPC\n" for n in range(count))

    assert "300 to add" in preview(cast.creator, cast.land, table(300)).text
    assert "300 Characters at most" in preview(cast.creator, cast.land, table(301)).text
    assert "2,000 Characters at most" in preview(cast.creator, cast.land, table(2001)).text


def damaged(data, chance):
    data = bytearray(data)
    for _ in range(chance.randint(1, 4)):
        at = chance.randrange(len(data) or 1)
        marks = [
            b"",
            b",",
            b'"',
            b"\n",
            b"\0",
            b"\xff",
            b"(",
            b"[private]",
            b"-",
            b"99",
            b"0",
            b";",
            b" ",
        ]
        data[at : at + chance.choice([0, 1, 1, 5, 40, 10_000])] = chance.choice(marks)
    return bytes(data)


@pytest.mark.parametrize("game", GAMES)
def test_a_damaged_file_is_refused_or_comes_in_whole(cast, game):
    land, chance, ends = new_land(cast, game), random.Random(16), set()
    files = [sample(cast, land, form) for form in ("csv", "csv", "json", "json", "xlsx")]
    for data in (damaged(one, chance) for one in files * 16):
        try:
            source = read_source(data, Sheets(land).columns)
            planned = Preview(land, source, {})
        except Refused:
            ends.add("refused")
            continue
        ends.add("whole" if planned.is_settled else "held")
        with transaction.atomic():
            if planned.is_settled:
                import_cast(actor=cast.creator, land=land, source=source, answers={})
                assert land.characters.count() == len(planned.rows), data
                assert Preview(land, source, {}).taken == [], data
            else:
                with pytest.raises(ValidationError):
                    import_cast(actor=cast.creator, land=land, source=source, answers={})
                assert not land.characters.exists()
            transaction.set_rollback(True)
    assert ends == {"refused", "held", "whole"}


@pytest.mark.parametrize("others", [1, 3])
def test_a_stray_word_among_kinds_is_a_cell_to_mend(cast, others):
    monsters = "".join(f"Wolf {number},Monster\n" for number in range(others))
    tab = preview(cast.creator, cast.land, f"Name,Type\nOdo,PC\nMab,NPC\n{monsters}")
    assert "Odo Waits for a Player" in tab.text
    assert f"{others} to mend" in tab.text
    assert "“Monster”: write PC" in tab.text


def test_a_mended_row_is_listed_once_and_stays_mended(cast):
    tab = preview(cast.creator, cast.land, "name,skills,known\nBram,Lying,\nIsolde,,perhaps")
    tab.submit("Preview again", **{field(tab, "Skills"): "Lying 1", field(tab, "Known"): "yes"})
    headings = [one.text for one in tab.page.select(".import-preview h3")]
    assert headings == ["To change", "Mended, and already the same"]
    assert "1 changed" in tab.submit("Import").text
    assert "Lying 1" in stored(cast.land)["Bram"]["skills"]


def described(count, words="Tall."):
    rows = (f"{number} of {count},Grim,{words},{words}\n" for number in range(count))
    return f"name,tagline,description,notes\n{''.join(rows)}"


def test_a_tables_texts_are_drawn_with_no_lock_held_and_leave_their_history(cast, monkeypatch):
    drawn = watch(monkeypatch, prose, "render")
    for words in ("Tall.", "*Short.*"):
        preview(cast.creator, cast.land, described(1, words)).submit("Import")
    assert set(drawn) == {"unlocked"}
    npc = cast.land.characters.get(name="0 of 1")
    for text in (npc.description, npc.notes.get()):
        assert (text.source, text.version) == ("*Short.*", 2)
        assert "<em>Short.</em>" in text.html
    assert list(npc.changes.order_by("pk").values_list("summary", "earlier_text")) == [
        ("Sheet begun", ""),
        ("Description written", ""),
        ("In a line: “Grim”", ""),
        ("Description rewritten", "Tall."),
        ("Creators’ notes rewritten", "Tall."),
    ]


def test_new_characters_are_stored_together(cast):
    counts = []
    for size in (2, 20):
        with CaptureQueriesContext(connection) as queries:
            run(cast, cast.land, described(size).encode())
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_a_preview_knows_when_the_land_has_changed_since(cast):
    (row,) = run(cast, cast.land, described(1).encode())
    npc, given = cast.land.characters.get(name=row.name), {"actor": cast.creator}
    source = read_source(described(1, "Short.").encode(), Sheets(cast.land).columns)
    for change in [
        lambda: writes.give_possession(**given, character=npc, name="Rope"),
        lambda: writes.create_character(**given, land=cast.land, name="Hob"),
    ]:
        made = Preview(cast.land, source, {})
        assert made.is_current()
        change()
        assert not made.is_current()
