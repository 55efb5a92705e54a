from dataclasses import replace

import pytest
from django.core.exceptions import PermissionDenied, ValidationError

from acts.difficulty import following
from acts.difficulty.lists import credit_list, delete_list, start_list
from acts.difficulty.models import RECENT_KEPT, Entry
from acts.difficulty.picker import Pick
from acts.difficulty.ruling import Ruling
from acts.difficulty.writes import (
    add_entry,
    drop_override,
    edit_entry,
    hold_entry,
    home_list,
    move_entry,
    release_entries,
    retire_entry,
)
from kh_site.lands.writes import describe_land, found_land
from kh_site.sharing.writes import copy, describe, follow, share
from tests.support.difficulty import JUMP, RAIN, add, use
from tests.support.tab import Tab


@pytest.fixture
def shared(cast):
    work = start_list(actor=cast.creator, land=cast.land, name="Roofs")
    for ruling in (JUMP, RAIN):
        add_entry(actor=cast.creator, into=work, ruling=ruling)
    share(actor=cast.creator, work=work, audience="all")
    return work


@pytest.fixture
def followed(cast, shared):
    return follow(actor=cast.creator2, land=cast.other_land, source=shared)


def modifiers(of):
    return dict(of.entries.in_use().values_list("situation", "modifier"))


def rule(creator, of, situation, modifier):
    entry = of.entries.get(situation=situation)
    edit_entry(actor=creator, entry=entry, ruling=replace(entry.ruling, modifier=modifier))
    return entry


def test_a_follower_is_kept_current_and_a_copy_is_not(cast, shared, followed):
    copied = copy(actor=cast.creator2, land=cast.other_land, source=shared)
    rule(cast.creator, shared, "Light rain", -2)
    add_entry(actor=cast.creator, into=shared, ruling=Ruling("Fog", -3))
    retire_entry(actor=cast.creator, entry=shared.entries.get(situation="Running jump"))
    assert modifiers(followed) == {"Light rain": -2, "Fog": -3}
    assert modifiers(copied) == {"Running jump": -1, "Light rain": -1}
    assert follow(actor=cast.creator2, land=cast.other_land, source=shared) == followed


def test_an_override_stands_until_it_is_dropped(cast, shared, followed):
    own = rule(cast.creator2, followed, "Light rain", 0)
    rule(cast.creator, shared, "Light rain", -2)
    assert (modifiers(followed)["Light rain"], modifiers(shared)["Light rain"]) == (0, -2)
    drop_override(actor=cast.creator2, entry=own)
    assert modifiers(followed)["Light rain"] == -2


def test_a_follower_keeps_what_it_had_when_the_list_is_unshared(cast, shared, followed):
    share(actor=cast.creator, work=shared, audience="nobody")
    rule(cast.creator, shared, "Light rain", -5)
    assert modifiers(followed) == {"Running jump": -1, "Light rain": -1}
    with pytest.raises(PermissionDenied):
        copy(actor=cast.creator2, land=cast.other_land, source=shared)


def test_a_follower_keeps_what_it_had_when_the_list_is_deleted(cast, shared, followed):
    use(cast.creator, cast.land, Pick("Light rain", -1))
    delete_list(actor=cast.creator, of=shared)
    assert modifiers(followed) == {"Running jump": -1, "Light rain": -1}
    assert "From Saltmere" in Tab(cast.creator2, followed.get_absolute_url()).text


def test_following_again_ties_the_same_entries_and_keeps_what_was_changed(cast, shared, followed):
    share(actor=cast.creator, work=shared, audience="nobody")
    rain = shared.entries.get(situation="Light rain")
    edit_entry(actor=cast.creator, entry=rain, ruling=Ruling("Drizzle", -5))
    rule(cast.creator, shared, "Running jump", -2)
    rule(cast.creator2, followed, "Running jump", -9)
    share(actor=cast.creator, work=shared, audience="all")
    assert follow(actor=cast.creator2, land=cast.other_land, source=shared) == followed
    assert modifiers(followed) == {"Running jump": -9, "Drizzle": -5}


def test_an_entry_moved_between_two_followed_lists_stays_one(cast, shared, followed):
    share(actor=cast.creator, work=(home := home_list(cast.land)), audience="all")
    second = follow(actor=cast.creator2, land=cast.other_land, source=home)
    use(cast.creator2, cast.other_land, Pick("Light rain", -1))
    rule(cast.creator2, followed, "Running jump", -9)
    for entry in shared.entries.all():
        move_entry(actor=cast.creator, entry=entry, into=home)
        rule(cast.creator, home, entry.situation, -2)
    assert (modifiers(followed), modifiers(second)) == ({}, {"Light rain": -2, "Running jump": -9})
    rain = second.entries.get(situation="Light rain")
    assert (rain.uses.count(), rain.credit) == (1, "Saltmere")


def test_holding_back_says_that_followers_keep_it(cast, shared, followed):
    tab = Tab(cast.creator, shared.entries.get(situation="Light rain").get_absolute_url())
    assert "already follow it keep it" in tab.text
    assert "keeps what it had" in tab.submit("Hold back").text
    assert "only this Land’s Creators" not in tab.text


def test_keeping_a_held_back_twin_warns_and_followers_keep_theirs(cast, shared, followed):
    use(cast.creator, cast.land, Pick("Rain, light", -3))
    tab = Tab(cast.creator, "/lands/saltmere/difficulty/duplicates/")
    assert "takes “Light rain” out of what you share" in tab.text
    tab.submit("Keep this", within="li:has(.merge-warning)")
    assert (modifiers(shared), modifiers(followed)["Light rain"]) == ({"Running jump": -1}, -1)


def test_followers_see_new_names_unless_they_chose_their_own(cast, shared, followed):
    describe(actor=cast.creator, work=shared, name="Tiles", description="")
    rest = dict.fromkeys(("premise", "description", "content_notes"), "")
    rest |= {"turns_per_week": 1, "takes_players": True, "is_public": False}
    describe_land(actor=cast.creator, land=cast.land, name="Sweetmere", **rest)
    followed.refresh_from_db()
    assert (followed.name, followed.credit) == ("Tiles", "Sweetmere")
    describe(actor=cast.creator2, work=followed, name="Mine", description="")
    describe(actor=cast.creator, work=shared, name="Slates", description="Steep")
    followed.refresh_from_db()
    assert (followed.name, followed.description) == ("Mine", "Steep")


def test_sharing_a_list_that_is_all_held_back_says_so(cast):
    use(cast.creator, cast.land, Pick("Abbot’s poison", -3))
    tab = Tab(cast.creator, "/lands/saltmere/difficulty/").follow("Share Rulings from play")
    form = tab.url
    assert "nothing in it yet" in tab.submit("Save sharing", audience="all").text
    tab.get(form).submit("Save sharing", release=Entry.objects.get().public_id)
    assert "nothing in it yet" not in tab.text


def test_a_ruling_from_play_crosses_only_once_it_is_released(cast, rain):
    share(actor=cast.creator, work=rain.list, audience="all")
    followed = follow(actor=cast.creator2, land=cast.other_land, source=rain.list)
    use(cast.creator, cast.land, Pick("Abbot’s poison", -3))
    rule(cast.creator, rain.list, "Abbot’s poison", -4)
    library = Tab(cast.creator2, "/library/?q=poison")
    assert modifiers(followed) == {"Light rain": -1}
    assert "Nothing like that is shared" in library.text
    held = Entry.objects.get(is_held=True).public_id
    tab = Tab(cast.creator, rain.list.get_absolute_url()).follow("Choose which to share")
    tab.submit("Save sharing", release=held)
    assert modifiers(followed)["Abbot’s poison"] == -4
    assert "Abbot’s poison −4" in library.get(library.url).text


def test_an_entry_that_is_held_back_and_released_again_is_followed_once(cast, shared, followed):
    entry = shared.entries.get(situation="Light rain")
    hold_entry(actor=cast.creator, entry=entry)
    rule(cast.creator, shared, "Light rain", -2)
    assert modifiers(followed)["Light rain"] == -1
    release_entries(actor=cast.creator, of=shared, entries=[entry])
    assert followed.entries.get(situation="Light rain").modifier == -2


def test_a_followers_own_ruling_stands_when_the_source_rules_on_it_too(cast, shared, followed):
    add_entry(actor=cast.creator2, into=followed, ruling=Ruling("Fog", -1))
    add_entry(actor=cast.creator, into=shared, ruling=Ruling("Fog", -3))
    own = followed.entries.get(situation="Fog")
    assert (own.modifier, own.is_overridden) == (-1, True)


def test_a_members_only_land_is_chosen_by_its_code(cast, shared):
    third = found_land(actor=cast.stranger, name="Thirdland")
    library = Tab(cast.creator2, "/library/")
    code = library.page.select_one("code").text
    tab = Tab(cast.creator, shared.get_absolute_url()).follow("Share")
    assert "Highfell" not in tab.text
    assert (
        "No Land has that code"
        in tab.submit("Save sharing", audience="chosen", code="highfell").text
    )
    tab.submit("Save sharing", code=code)
    assert "Highfell now follows" in library.get("/library/").follow("Roofs").submit("Follow").text
    assert "Roofs" not in Tab(cast.stranger, "/library/").text
    with pytest.raises(PermissionDenied):
        follow(actor=cast.stranger, land=third, source=shared)


def test_a_list_is_for_one_game_and_a_follower_cannot_share_it_on(cast, shared, followed):
    krendel = found_land(actor=cast.stranger, name="Thirdland", game="krendel")
    with pytest.raises(ValidationError, match="is for Kingdoms and Honor"):
        follow(actor=cast.stranger, land=krendel, source=shared)
    with pytest.raises(ValidationError, match="Only Saltmere"):
        share(actor=cast.creator2, work=followed, audience="all")


def test_counts_cross_the_border_and_nothing_else_of_a_use(cast, shared, followed):
    use(cast.creator2, cast.other_land, Pick("Light rain", -1), question="Does Wenna slip?")
    tab = Tab(cast.creator, shared.entries.get(situation="Light rain").get_absolute_url())
    assert "Used 1 time in 1 other Land" in tab.text
    assert not [word for word in ("Wenna", "creator2", "Highfell") if word in tab.html]


def test_compare_draws_each_lands_ruling_in_one_unit(cast, shared):
    add(cast.creator2, cast.other_land, Ruling("Jump, running", -1, 1, "yards", 3))
    add(cast.creator2, cast.other_land, RAIN)
    tab = Tab(cast.creator2, "/lands/highfell/difficulty/compare/")
    assert "2 situations in common, and agree on 2" in tab.text
    tab.submit("Compare", situation="running jump").submit("Redraw", quantity="10")
    assert [each["aria-label"] for each in tab.page.select(".plot [role=img]")] == ["−7", "−9"]
    unshared = Tab(cast.creator, "/lands/saltmere/difficulty/compare/?situation=running+jump")
    assert "No other Land shares a ruling" in unshared.text


def test_compare_shows_where_a_land_stands_apart_without_naming_a_follower(cast, followed):
    rule(cast.creator2, followed, "Light rain", -3)
    assert "Light rain 2 harsher" in Tab(cast.creator2, "/lands/highfell/difficulty/compare/").text
    tab = Tab(cast.creator, "/lands/saltmere/difficulty/compare/").follow("Light rain")
    assert "1 following Land" in tab.text
    assert "Highfell" not in tab.html


def test_an_override_of_a_credited_list_is_no_ruling_to_compare_elsewhere(cast, shared, followed):
    credit_list(actor=cast.creator, of=shared, credit="A book")
    rule(cast.creator2, followed, "Light rain", -5)
    third = found_land(actor=cast.player1, name="Thirdmere")
    tab = Tab(cast.player1, f"/lands/{third.slug}/difficulty/compare/?situation=Light+rain")
    assert tab.status == 200
    assert "−5" not in tab.text


def test_two_rows_that_are_joined_keep_only_the_latest_values(cast, followed):
    old, new = followed.entries.order_by("pk")
    old.recent, new.recent = [[-1, None]] * RECENT_KEPT, [[-2, None]]
    new.origin = None
    following._join(old, new)
    old.refresh_from_db()
    assert old.recent == [[-2, None], *[[-1, None]] * (RECENT_KEPT - 1)]
