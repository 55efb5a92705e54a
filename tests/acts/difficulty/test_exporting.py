import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from acts.difficulty.lists import start_list
from acts.difficulty.models import Entry
from acts.difficulty.ruling import Ruling
from acts.difficulty.uses import Pick
from acts.difficulty.writes import add_entry
from kh_site.sharing.writes import follow, share
from tests.acts.difficulty.test_importing import PAGE, kh
from tests.support.difficulty import add, use
from tests.support.tab import Tab

TAB = "/lands/saltmere/difficulty/"


def bring_to_highfell(cast, sent):
    tab = Tab(cast.creator2, "/lands/highfell/difficulty/import/")
    tab.submit("Preview", file=SimpleUploadedFile("list", sent.content)).submit("Import")


def entries(land, *fields):
    return sorted(Entry.objects.filter(land=land).values_list("situation", *fields))


@pytest.mark.parametrize("form", ["CSV", "XLSX", "JSON"])
def test_held_back_entries_leave_only_if_asked_for_and_arrive_held(cast, rain, form):
    use(cast.creator, cast.land, Pick("Poisoned by the abbot", -3))
    page = rain.list.get_absolute_url()
    bring_to_highfell(cast, Tab(cast.creator, page).follow(f"Export as {form}").response)
    assert entries(cast.other_land, "is_held") == [("Light rain", False)]
    bring_to_highfell(cast, Tab(cast.creator, page).follow(f"{form} with the held-back").response)
    assert entries(cast.other_land, "is_held") == entries(cast.land, "is_held")


def test_the_command_exports_held_back_entries_only_if_asked(cast, rain):
    use(cast.creator, cast.land, Pick("Poisoned by the abbot", -3))
    assert "abbot" not in kh("export", "saltmere")
    assert "abbot,-3,,,,,,,yes" in kh("export", "saltmere", "--held-back")


def test_a_whole_land_is_exported_with_what_it_follows_and_both_of_one_name(cast, rain):
    theirs = start_list(actor=cast.creator2, land=cast.other_land, name="Moors")
    for ruling in (Ruling("Fog", -2), Ruling("Light rain", -3)):
        add_entry(actor=cast.creator2, into=theirs, ruling=ruling)
    share(actor=cast.creator2, work=theirs, audience="all")
    follow(actor=cast.creator, land=cast.land, source=theirs)
    Tab(cast.creator, PAGE).submit("Preview", rows="Fog,-2\nDusk,-1").submit("Import")
    sent = Tab(cast.creator, TAB).follow("Export as CSV").response
    assert kh("export", "saltmere").count("Light rain") == 2
    Entry.objects.filter(land=cast.other_land).delete()
    theirs.delete()
    bring_to_highfell(cast, sent)
    fields = ("modifier", "list__name")
    assert entries(cast.other_land, *fields) == entries(cast.land, *fields)
    assert len(entries(cast.land)) == 4


@pytest.mark.parametrize("form", ["CSV", "JSON"])
def test_a_last_entry_called_total_comes_back_even_if_it_is_the_sum(cast, form):
    for name, modifier in [("Quarter", -1), ("Half", -2), ("Total", -3)]:
        add(cast.creator, cast.land, Ruling(name, modifier))
    bring_to_highfell(cast, Tab(cast.creator, TAB).follow(f"Export as {form}").response)
    assert entries(cast.other_land, "modifier") == [("Half", -2), ("Quarter", -1), ("Total", -3)]


def test_categories_that_differ_in_case_have_one_heading(cast):
    for name, category in [("Fog", "weather"), ("Ice", "Weather"), ("Sun", "Été"), ("Hay", "été")]:
        add(cast.creator, cast.land, Ruling(name, -1, category=category))
    headings = Tab(cast.creator, TAB).page.select(".category > h2")
    assert sorted(each.text for each in headings) == ["Weather", "Été"]
