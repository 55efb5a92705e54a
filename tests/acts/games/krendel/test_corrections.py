"""A forgotten modifier moves the target number. The die stays, and no effect lands twice."""

import pytest
from django.urls import reverse

from acts.notices.models import Notice
from tests.support.tab import Tab


def correction(table, test):
    return Tab(table.creator, test.act.get_absolute_url()).follow("Correct this test")


def correct(table, test, modifier):
    return correction(table, test).submit("Correct it", modifier=modifier, reason="Zfog lay thick.")


def test_a_hit_that_stays_a_hit_changes_only_the_record(cast, table):
    test = table.attack(table.hero, table.first, 3, 9)
    record = correct(table, test, "−2").text
    assert "Modifier −2 Zfog lay thick." in record
    assert "It was Attack with Melee: 3 against TN 7" in record
    test.act.refresh_from_db()
    assert test.act.summary.endswith("3 against TN 5, 3 successes. Succeeded: 5 damage")
    assert test.act.marks.get().value == -2
    assert table.sheet(table.first).health == 7
    player = table.in_scene(cast.player1)
    assert "The Creator corrects the target number by −2" in player.text
    assert "Zfog" not in player.html


def test_an_accepted_failure_that_becomes_a_hit_is_played_on(cast, table, script_dice):
    test = table.attack(table.hero, table.first, 8)
    table.in_scene(cast.player1).submit("Accept the failure")
    script_dice(9)
    correct(table, test, 1)
    assert Notice.objects.filter(user=cast.player1, title="Hild has to divide 8 successes")
    table.in_scene(cast.player1).submit("Spend them")
    assert table.sheet(table.first).health == 2


def test_a_hit_that_becomes_a_miss_is_answered_as_one(cast, table):
    table.give(table.hero, karma=1)
    test = table.attack(table.hero, table.first, 7)
    stale = table.in_scene(cast.player1)
    correct(table, test, -1)
    assert "the test has changed" in stale.submit("Add a success").text
    assert "Answer a miss" in stale.text
    assert table.sheet(table.hero).karma == 1


def test_a_counter_stands_when_karma_turns_the_corrected_miss(cast, table, script_dice):
    table.give(table.hero, karma=1)
    test = table.attack(table.hero, table.first, 7)
    script_dice(2)
    table.in_scene(cast.player1).submit("Keep the 7")
    correct(table, test, -1)
    table.desk().submit("Give back Wight’s counter")
    tab = table.in_scene(cast.player1).submit("Turn the miss")
    assert "Divide 5 successes" in tab.text
    assert tab.text.count("counters with") == 1


def test_a_blow_that_has_landed_never_lands_again(table):
    test = table.attack(table.hero, table.first, 3, 9)
    assert "Corrected to a miss" in correct(table, test, -5).text
    assert "Corrected to a hit" in correct(table, test, 5).text
    assert table.sheet(table.first).health == 7
    assert table.first.changes.filter(summary__contains="damage").count() == 1


def test_a_test_that_was_called_off_stays_off(cast, table):
    test = table.attack(table.hero, table.first, 8)
    Tab(cast.creator, test.get_absolute_url()).submit("Call the test off")
    correct(table, test, 1)
    test.act.refresh_from_db()
    assert test.act.summary.endswith("8 against TN 8, 8 successes. Called off")


def test_a_stale_correction_is_refused_and_spends_nothing(cast, table, script_dice):
    test = table.attack(table.first, table.second, 7)
    stale = correction(table, test)
    correct(table, test, -1)
    script_dice(9)
    stale.submit("Correct it", modifier=2, reason="Higher ground.")
    assert "changed while you looked" in stale.text
    assert "7 against TN 5, a miss" in stale.text
    assert table.sheet(table.second).health == 12


@pytest.mark.parametrize("modifier", ["", "0"])
def test_a_correction_needs_a_modifier(table, modifier):
    test = table.attack(table.hero, table.first, 8)
    tab = correct(table, test, modifier)
    assert "Give a modifier" in tab.text
    assert tab.url == reverse("krendel_correct", args=[test.act.public_id])
