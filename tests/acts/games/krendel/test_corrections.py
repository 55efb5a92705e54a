"""A forgotten modifier moves the target number. The die stays, and no effect lands twice."""

import pytest
from django.urls import reverse

from acts.desk.models import Act
from acts.games.krendel.models import Round
from acts.notices.models import Notice
from acts.scenes.writes import edit_post
from tests.support.tab import Tab


def correction(table, test):
    return Tab(table.creator, test.act.get_absolute_url()).follow("Correct this test")


def correct(table, test, modifier):
    return correction(table, test).submit("Correct it", modifier=modifier, reason="Zfog lay thick.")


def correct_counter(table, test, modifier):
    return correction(table, test).submit("Correct it", counter_modifier=modifier, reason="Mud.")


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


def test_a_blow_that_has_landed_is_taken_back_and_never_lands_twice(table):
    test = table.attack(table.hero, table.first, 3, 9)
    assert "Hild has to answer a miss" in correct(table, test, -5).text
    assert table.sheet(table.first).health == 12
    assert "Succeeded: 5 damage" in correct(table, test, 5).text
    assert table.sheet(table.first).health == 7
    assert table.first.changes.filter(summary__startswith="Health 7 → 12: taken back").exists()


def test_a_blow_from_release_1_0_stays_on_the_sheet_and_never_lands_again(table):
    test = table.attack(table.hero, table.first, 3, 9)
    del test.act.details["state"]["effects"]
    test.act.save(update_fields=["details"])
    page = correct(table, test, -5).text
    assert "Corrected to a miss" in page
    assert "correct the sheets by hand" in page
    assert "Corrected to a hit" in correct(table, test, 5).text
    assert "Counter corrected to a hit" in correct_counter(table, test, 3).text
    assert table.sheet(table.first).health == 7
    assert table.first.changes.filter(summary__contains="damage").count() == 1


def test_what_a_blow_bought_is_taken_back_with_it(cast, table):
    table.give(table.hero, karma=1, full_power=2)
    table.give(table.first, health=1)
    test = table.attack(table.hero, table.first, 7, power=1, passive_defence=0)
    player = table.in_scene(cast.player1).submit("Keep the 7")
    player.submit("Spend them", damage=1, refund=1, action=1, karma=1)

    def numbers():
        hero, turn = table.sheet(table.hero), Round.objects.get().turn_of(table.hero)
        return table.sheet(table.first).health, hero.karma, hero.power, turn.bonus

    assert numbers() == (0, 0, 2, 1)
    correct(table, test, -1)
    assert numbers() == (1, 1, 1, 0)


def test_a_wound_that_has_healed_is_not_given_back_again(table):
    test = table.attack(table.hero, table.first, 3, 9)
    table.give(table.first, health=11)
    correct(table, test, -5)
    assert table.sheet(table.first).health == 12


def test_the_cost_of_an_alternate_result_is_taken_back_when_the_die_had_hit(
    cast, table, script_dice
):
    test = table.attack(table.hero, table.first, 8)
    table.in_scene(cast.player1).submit("Ask for an alternate result")
    table.desk().submit("Give this result", damage=2, loses_action="on")
    assert [table.sheet(one).health for one in (table.hero, table.first)] == [6, 8]
    script_dice(9)
    assert "Hild has to divide 8 successes" in correct(table, test, 1).text
    assert [table.sheet(one).health for one in (table.hero, table.first)] == [8, 12]
    assert Round.objects.get().turn_of(table.hero).standard == 0


def test_a_counter_corrected_to_a_hit_stops_the_blow_and_back_again(table):
    test = table.attack(table.hero, table.first, 3, 7)
    assert table.sheet(table.first).health == 7
    page = correct_counter(table, test, 1).text
    assert "Counter’s modifier +1" in page
    assert "Countered: no effect" in page
    turn = Round.objects.get().turn_of(table.first)
    assert (table.sheet(table.first).health, turn.bonus) == (12, 1)
    correct_counter(table, test, -1)
    turn = Round.objects.get().turn_of(table.first)
    assert (table.sheet(table.first).health, turn.bonus, turn.free_counter) == (7, 0, 0)


def test_a_counter_can_be_corrected_before_it_is_rolled(cast, table):
    test = table.attack(table.first, table.hero, 3)
    correct_counter(table, test, -2)
    assert "Counter with Melee TN 5" in table.in_scene(cast.player1).text


def test_a_test_with_no_counter_offers_none_to_correct(table):
    test = table.attack(table.hero, None, 3)
    tab = correction(table, test)
    assert tab.value("counter_modifier") is None
    method, url, data = tab.fill("Correct it", reason="Fog.")
    assert "no counter to correct" in tab.send(method, url, data | {"counter_modifier": 1}).text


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


def test_a_correction_judges_an_edit_of_the_order_only_once_it_has_shown_it(cast, table):
    order = table.order()
    test = table.attack(table.hero, table.first, 3, 9, order=order)
    unaware = correction(table, test)
    edit_post(actor=cast.player1, post=order.post, body="She feints first.")
    unaware.submit("Correct it", modifier="1", reason="Fog.")
    assert Act.objects.get().order_version == 1
    aware = correction(table, test)
    assert "feints" in aware.page.select_one("ins").text
    aware.submit("Correct it", modifier="1", reason="The feint.")
    assert Act.objects.get().order_version == 2
