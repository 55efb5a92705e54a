import pytest
from django.core.exceptions import PermissionDenied
from django.db import connection
from django.test.utils import CaptureQueriesContext

from acts.difficulty.models import Use
from acts.games.krendel.models import Round, SkillTest
from acts.games.krendel.writes.playing import choose
from acts.notices.models import Notice
from acts.rules.krendel.play import Play
from acts.rules.krendel.turn import Takes
from acts.scenes.writes import close_scene, open_scene
from characters.sheets.writes import create_character, note_condition
from tests.support.tab import Tab


def page_of(test, user):
    return Tab(user, test.get_absolute_url())


def unread(user):
    return [n.title for n in Notice.objects.filter(user=user, read_at=None, kind="other")]


def test_one_karma_turns_a_miss_into_eight_successes(cast, table):
    table.give(table.hero, karma=1)
    tab = page_of(table.attack(table.hero, None, 8), cast.player1).submit("Turn the miss")
    assert "8 against TN 8, 8 successes" in tab.text
    assert table.sheet(table.hero).karma == 0


def test_overspending_is_refused_and_what_was_typed_is_kept(cast, table):
    tab = page_of(table.attack(table.hero, table.first, 6, 9), cast.player1)
    tab.submit("Spend them", action=1, damage=3)
    assert "That costs 7 successes, with only 6 to spend" in tab.text
    assert (tab.value("damage"), table.sheet(table.first).health) == ("3", 12)
    tab.submit("Spend them", damage=1)
    assert table.sheet(table.first).health == 9


def test_a_waiting_test_is_owed_and_noticed_until_it_is_settled(cast, table):
    test = table.attack(table.hero, table.first, 6, 9, order=table.order())
    owed = "Hild has to divide 6 successes"
    assert unread(cast.player1) == [owed]
    home = Tab(cast.player1, "/")
    assert owed in home.text
    assert f"{table.scene.land} · every order is in" not in home.text
    assert owed not in Tab(cast.player2, "/").text
    page_of(test, cast.player1).submit("Spend them")
    assert (unread(cast.player1), unread(cast.creator)) == ([], ["Hild’s test is settled"])
    assert owed not in Tab(cast.player1, "/").text


def test_an_alternate_result_is_owed_by_the_creator_and_needs_a_cost(cast, table):
    test = table.attack(table.hero, table.first, 9)
    player = page_of(test, cast.player1).submit("Ask for an alternate result")
    assert "Give this result" not in player.text
    assert "needs you to give an alternate result" in Tab(cast.creator, "/").text
    tab = page_of(test, cast.creator).submit(
        "Give this result", benefit="approach", approach="Fire"
    )
    assert "always has a cost" in tab.text
    tab.submit("Give this result", cost="The torch is lost")
    assert "a new approach (Fire). The cost: The torch is lost" in page_of(test, cast.player1).text


def test_the_creator_may_decide_for_a_late_player_and_it_is_marked(cast, table):
    order = table.order()
    test = table.attack(table.hero, table.first, 6, 9, order=order)
    table.desk(order).submit("Spend them")
    assert table.sheet(table.first).health == 4
    assert test.act.changes.get().what == "Decided for Hild"
    assert "decided by a Creator" in page_of(test, cast.player1).text
    assert unread(cast.player1) == ["A Creator decided for Hild"]


def test_only_the_side_that_is_due_may_choose(cast, table):
    test = table.attack(table.hero, table.friend, 6)
    for actor, move in [(cast.player1, Play.go_on), (cast.player2, Play.call_off)]:
        with pytest.raises(PermissionDenied):
            choose(actor=actor, test=test, move=move)
    choose(actor=cast.player2, test=test, move=Play.go_on)
    assert (unread(cast.player1), unread(cast.player2)) == (["Hild has to divide 6 successes"], [])


def test_standing_choices_on_an_order_settle_a_test_in_one_pass(cast, table, script_dice):
    table.give(table.hero, karma=2)
    choices = {"standing-karma_to_hit": "1", "standing-divide": "main"}
    table.in_scene(cast.player1).submit("Send order", body="She swings.", **choices)
    desk = table.desk(table.scene.orders.get())
    assert "Spend 1 karma to turn a miss" in desk.text
    script_dice(8, 2)
    desk.submit("Roll", skill="Melee", target=table.first.public_id)
    assert (table.sheet(table.first).health, table.sheet(table.hero).karma) == (4, 1)
    assert unread(cast.player1) == []


def test_a_sheets_standing_choice_counters_unless_the_order_says_to_ask(cast, table):
    sheet = Tab(cast.player1, table.hero.get_absolute_url()).follow("Set standing choices")
    sheet.submit("Save", **{"standing-counter": "with:Acrobatics"})
    assert "Counter with Acrobatics" in sheet.text
    assert (
        table.attack(table.first, table.hero, 4, 5, is_open=False).state.outcome
        == "Countered: no effect"
    )
    table.in_scene(cast.player1).submit("Send order", body="Wary.", **{"standing-counter": "ask"})
    assert table.attack(table.second, table.hero, 4).chooser == table.hero


def test_passive_defence_skips_the_counter_and_lowers_the_target(cast, table, script_dice):
    script_dice(3)
    desk = table.desk(table.order())
    desk.submit("Roll", skill="Melee", target=table.first.public_id, passive_defence="2")
    assert "3 against TN 5" in desk.text
    assert (
        table.sheet(table.first).health,
        Round.objects.get().turn_of(table.first).free_counter,
    ) == (7, 1)


def test_the_odds_follow_the_difficulty_and_the_ruling_joins_the_lists(cast, table, script_dice):
    note_condition(actor=cast.creator, character=table.hero, name="Winded", difficulty=-1)
    desk = table.desk(table.order())
    assert "Winded −1" in desk.text
    ruling = {"difficulty-label-0": "Thick fog", "difficulty-value-0": "−2"}
    desk.submit("Update", skill="Melee", target=table.first.public_id, **ruling)
    assert "TN 5 · 50% to hit · 30% to get past a counter" in desk.text
    script_dice(9)
    desk.submit("Roll")
    assert (Use.objects.get().entry.situation, SkillTest.objects.get().state.roll.target) == (
        "Thick fog",
        5,
    )


def test_a_roll_needs_a_skill_and_the_power_to_pay(cast, table, script_dice):
    desk = table.desk(table.order())
    assert "Pick a skill" in desk.submit("Roll").text
    assert "That takes 2 power, with 0 in hand" in desk.submit("Roll", skill="Melee", power=2).text
    table.give(table.hero, full_power=3)
    script_dice(7)
    desk.submit("Roll")
    table.in_scene(cast.player1).submit("Spend them", damage=4, refund=1)
    assert table.sheet(table.hero).power == 2


def test_a_player_is_shown_no_question_label_or_hidden_name(cast, table):
    hidden = create_character(actor=cast.creator, land=table.land, name="Abbot", is_known=False)
    test = table.attack(hidden, table.hero, 2, question="Is it poison?", is_open=False)
    player, creator = page_of(test, cast.player1), table.desk()
    assert "Someone unseen rolls Melee" in player.text
    assert [word in player.html for word in ("Abbot", "poison")] == [False, False]
    assert [word in creator.html for word in ("Abbot", "poison")] == [True, True]
    assert page_of(test, cast.player2).status == 404


def test_an_open_test_is_as_private_as_its_order_and_its_scene(cast, table):
    crypt = open_scene(
        actor=cast.creator,
        land=table.land,
        title="Crypt",
        body="Dark.",
        cast=[table.hero],
        is_private=True,
    )
    secret = table.order("[private]She picks his pocket.[/private]")
    assert table.desk(secret).value("is_open") is None
    places = [{}, {"order": secret}, {"scene": crypt}]
    tests = [table.attack(table.hero, None, 9, **place) for place in places]
    assert [page_of(test, cast.player2).status for test in tests] == [200, 404, 404]
    assert [page_of(test, cast.player1).status for test in tests] == [200, 200, 200]


def test_a_bonus_action_bought_late_falls_in_the_round_now_running(cast, table):
    test = table.attack(table.hero, table.first, 6, 9)
    table.desk().submit("Next round")
    page_of(test, cast.player1).submit("Spend them", action=1, damage=0)
    assert Round.objects.running_in(table.scene).turn_of(table.hero).bonus == 1


def test_the_creator_keeps_the_round_and_a_stale_page_cannot_skip_one(cast, table):
    desk = table.desk().submit("Begin a round").submit("Spend Hild’s move")
    desk.submit("Award Hild 1 karma")
    assert "Move spent" in table.in_scene(cast.player1).text
    assert table.sheet(table.hero).karma == 1
    stale = table.desk()
    desk.submit("Next round")
    assert "The round has changed" in stale.submit("Next round").text
    assert Round.objects.running_in(table.scene).number == 2
    assert "No rounds are being counted" in desk.submit("End the rounds").text


def test_a_foe_made_at_the_desk_can_be_fought_at_once(cast, table, script_dice):
    desk = table.desk().submit("Add the foe", **{"foe-name": "Guard", "foe-base_damage": 1})
    guard = table.land.characters.get(name="Guard")
    script_dice(5)
    desk.submit("Update", character=guard.public_id)
    desk.submit("Roll", skill="Melee", target=table.hero.public_id)
    assert "Guard rolls Melee" in table.in_scene(cast.player1).submit("Let it through").text
    assert table.sheet(table.hero).health == 2


def test_a_closed_scene_takes_no_choice_but_its_test_can_be_called_off(cast, table):
    test = table.attack(table.hero, table.first, 6, 9)
    close_scene(actor=cast.creator, scene=table.scene)
    assert "has been closed" in page_of(test, cast.player1).submit("Spend them").text
    assert "Called off" in page_of(test, cast.creator).submit("Call the test off").text
    assert table.sheet(table.first).health == 12


def test_more_tests_cost_no_more_queries(cast, table):
    order = table.order()

    def queries():
        table.attack(table.hero, table.first, 9, order=order, takes=Takes.TRIFLE)
        tabs = [table.desk(order), table.in_scene(cast.player1), Tab(cast.player1, "/")]
        tabs.append(Tab(cast.creator, f"/desk/lands/{table.land.slug}/record/"))
        with CaptureQueriesContext(connection) as made:
            for tab in tabs:
                tab.get(tab.url)
        return len(made)

    assert queries() == queries() == queries()


def test_karma_spent_against_an_action_is_told_as_taking_successes_off(cast, table):
    table.give(table.hero, karma=1)
    tab = page_of(table.attack(table.first, table.hero, 4), cast.player1)
    told = "spends 1 karma to take successes off: 4 against TN 6, 3 successes"
    assert told in tab.submit("Take off a success").text
