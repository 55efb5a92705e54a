"""A Land's own lists, through their pages and with no JavaScript."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from acts.difficulty.finding import Finder
from acts.difficulty.lists import start_list
from acts.difficulty.models import Entry, Use
from acts.difficulty.picker import Pick, Picker
from acts.difficulty.ruling import Ruling
from acts.difficulty.writes import add_entry, merge_entries
from tests.support.difficulty import add, use
from tests.support.tab import Tab

HOME = "/lands/saltmere/difficulty/"


def test_a_creator_starts_a_list_and_adds_a_scaling_entry(cast):
    tab = Tab(cast.creator, HOME).follow("Start a list").submit("Start the list", name="At sea")
    tab.follow("Add an entry").submit("Save", situation="Swell", modifier="−1", unit="feet")
    assert "Say how many make one step" in tab.text
    assert "−1 Swell for every 3 feet" in tab.submit("Save", per="3").text
    tab.follow("Add an entry").submit("Save", situation="swell", modifier="2")
    assert "already has “Swell”" in tab.text


def test_an_edit_is_kept_in_the_history_and_leaves_past_uses_alone(cast, rain):
    use(cast.creator, cast.land, Pick("Light rain", -1), question="Does she slip?")
    tab = Tab(cast.creator, HOME).follow("Edit Light rain").submit("Save", modifier="-2")
    assert "Ruling: −1 → −2 creator" in tab.text
    assert "−1 Light rain Does she slip? · creator" in tab.text
    assert "Does she slip?" in tab.get(f"{HOME}history/").text


def test_a_retired_entry_is_not_offered_until_it_is_restored(cast, rain):
    tab = Tab(cast.creator, rain.get_absolute_url())
    assert Finder(cast.land).look_up("rain", 5) == [rain]
    tab.submit("Retire")
    assert Finder(cast.land).look_up("rain", 5) == []
    tab.submit("Restore")
    assert Finder(cast.land).look_up("rain", 5) == [rain]


def test_duplicates_are_found_and_merged_with_their_uses(cast, rain, jump):
    use(cast.creator, cast.land, Pick("Ligth rain", -2))
    tab = Tab(cast.creator, HOME).follow("Duplicates")
    assert "Running jump" not in tab.text
    assert "No entries look alike" in tab.submit("Keep this").text
    use(cast.creator, cast.land, Pick("Ligth rain", -1))
    assert [each.entry for each in Use.objects.all()] == [rain, rain]
    assert Entry.objects.get(pk=rain.pk).use_count == 2


def test_any_two_entries_can_be_merged(cast, rain):
    wet = add(cast.creator, cast.land, Ruling("Soft day", -1, keywords="smirr"))
    tab = Tab(cast.creator, f"{wet.get_absolute_url()}?merge=light")
    assert "Keywords: drizzle smirr" in tab.submit("Merge", into=rain.public_id).text


def test_a_label_leads_to_its_entry_through_any_number_of_merges(cast, rain):
    soft, wet = (add(cast.creator, cast.land, Ruling(name, -1)) for name in ("Soft day", "Wet"))
    merge_entries(actor=cast.creator, duplicate=soft, into=wet)
    merge_entries(actor=cast.creator, duplicate=wet, into=rain)
    use(cast.creator, cast.land, Pick("Soft day", -1))
    assert Use.objects.get().entry == rain


def test_a_merge_keeps_phrases_among_the_keywords_whole(cast, rain):
    wet = add(cast.creator, cast.land, Ruling("Soft day", -1, keywords="Scotch mist, Drizzle"))
    merge_entries(actor=cast.creator, duplicate=wet, into=rain)
    assert Entry.objects.get(pk=rain.pk).keywords == "drizzle, Scotch mist"


def test_deleting_a_list_keeps_the_history_of_what_was_used(cast):
    sea = start_list(actor=cast.creator, land=cast.land, name="At sea")
    for name in ("Swell", "Spray"):
        add_entry(actor=cast.creator, into=sea, ruling=Ruling(name, -1))
    use(cast.creator, cast.land, Pick("Swell", -1))
    Tab(cast.creator, sea.get_absolute_url()).follow("List settings").submit("Delete the list")
    assert Use.objects.get().entry == Entry.objects.get()
    assert not Entry.objects.in_use()


def test_players_see_a_list_only_while_it_is_shown_and_never_a_held_ruling(cast, rain):
    use(cast.creator, cast.land, Pick("Poisoned by the abbot", -3))
    player = Tab(cast.player1)
    settings = f"{rain.list.get_absolute_url()}settings/"
    assert player.get(HOME).status == 404
    Tab(cast.creator, settings).submit("Save", is_shown="on")
    player.get("/lands/saltmere/").follow("Difficulty")
    assert "Light rain" in player.text
    assert "abbot" not in player.html
    assert "Light rain" not in player.get(f"{HOME}?q=drizzle").text
    Tab(cast.creator, settings).submit("Save", is_shown=[])
    assert player.get(HOME).status == 404


@pytest.mark.parametrize("page", ["", "?q=case", "history/", "compare/", "duplicates/", "panel"])
def test_queries_do_not_grow_with_the_entries(cast, page):
    tab, counts = Tab(cast.creator), []
    for batch in ("ab", "cdefgh"):
        use(cast.creator, cast.land, *(Pick(f"Case {ord(name)}", -1) for name in batch), text="Go")
        with CaptureQueriesContext(connection) as queries:
            assert (
                Picker(cast.land, text="case").groups if page == "panel" else tab.get(HOME + page)
            )
        counts.append(len(queries))
    assert counts[0] == counts[1]
