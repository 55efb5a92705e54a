import pytest
from django.core.exceptions import PermissionDenied
from django.urls import reverse

from acts.desk.models import Act
from acts.games.viviiix.models import Toss
from acts.games.viviiix.writes.checks import toss_die
from acts.notices.models import Notice
from tests.support.tab import Tab

SWORDPLAY = "skill:Swordplay"


def house_rules(table):
    return Tab(table.creator, reverse("viviiix_house_rules", args=[table.land.slug]))


@pytest.mark.parametrize(("threshold", "verdict"), [(11, "failure"), (10, "success")])
def test_the_player_tosses_against_a_threshold(cast, table, script_dice, threshold, verdict):
    order = table.order()
    typed = {"skill": SWORDPLAY, "threshold": threshold, "bonus": "−2", "prompt": "The rope frays."}
    table.desk(order).submit("Roll", **typed)
    assert "Hild has a d6 to toss" in Tab(cast.player1, "/").text
    player = table.in_scene(cast.player1)
    assert "The rope frays." in player.text
    script_dice(2)
    assert "A roll modifier of +2" in player.submit("Toss the d6").text
    assert Act.objects.get().summary == f"Swordplay: 11 against threshold {threshold}, {verdict}."
    assert "has a d6 to toss" not in Tab(cast.player1, "/").text
    assert Notice.objects.filter(user=cast.creator, title="Hild has tossed for Swordplay").exists()
    table.desk(order).submit("Publish", body="The rope holds, or seems to.")
    order.refresh_from_db()
    assert order.status == "answered"


def test_the_first_attacks_the_second_and_succeeds(cast, table, script_dice):
    desk = table.desk(table.order()).submit("Update", opponent=table.first.public_id)
    script_dice(4, 2)
    desk.submit("Roll", skill=SWORDPLAY, bonus=-2, opponent_skill=SWORDPLAY, opponent_bonus=-3)
    table.in_scene(cast.player1).submit("Toss the d6")
    assert Act.objects.get().summary == "Swordplay: 11 against Wight’s 7, success."


@pytest.mark.parametrize(("starts", "verdict"), [([], "failure"), (["on"], "success")])
def test_whoever_starts_loses_a_tie(cast, table, script_dice, starts, verdict):
    desk = table.desk(table.order()).submit("Update", opponent="made-up")
    twin = {"opponent_known": 7, "opponent_unknown": 4, "opponent_level": 4}
    script_dice(3, 3)
    desk.submit("Roll", skill=SWORDPLAY, tosser="creator", opponent_starts=starts, **twin)
    assert Act.objects.get().summary.endswith(f"14 against The opponent’s 14, {verdict}.")


def test_two_players_each_toss_their_own_die(cast, table, script_dice):
    desk = table.desk(table.order()).submit("Update", opponent=table.friend.public_id)
    desk.submit("Roll", skill=SWORDPLAY, opponent_skill="agility")
    with pytest.raises(PermissionDenied):
        toss_die(actor=cast.player2, toss=Toss.objects.get(character=table.hero))
    script_dice(1, 4)
    table.in_scene(cast.player2).submit("Toss the d4")
    assert Act.objects.get().waiting_on == "Hild to toss"
    table.in_scene(cast.player1).submit("Toss the d6")
    assert Act.objects.get().summary == "Swordplay: 15 against Finn’s 5, success."


def test_a_die_falls_once_whoever_presses(cast, table, script_dice):
    order = table.order()
    table.check(order=order)
    player, desk = table.in_scene(cast.player1), table.desk(order)
    script_dice(5)
    desk.submit("Toss for Hild")
    player.submit("Toss the d6")
    assert "A roll modifier of −1" in player.text
    assert "Tossed by a Creator" in player.text
    assert table.unknown(table.hero).uses == {"accuracy": 1}


def test_a_secret_check_reaches_the_player_nowhere(cast, table, script_dice):
    script_dice(3)
    table.desk(table.order()).submit("Roll", skill=SWORDPLAY, threshold=9, tosser="secret")
    assert Act.objects.get().summary.endswith("success.")
    assert "Swordplay" not in table.in_scene(cast.player1).html
    assert not Notice.objects.filter(user=cast.player1, title__contains="toss").exists()


def test_a_check_that_is_called_off_cannot_be_tossed(cast, table, script_dice):
    table.check()
    player = table.in_scene(cast.player1)
    table.desk().submit("Call the check off")
    assert "Called off" in player.submit("Toss the d6").text
    assert table.unknown(table.hero).uses == {}


def test_the_odds_are_exact_and_a_large_modifier_is_flagged(table):
    desk = table.desk(table.order()).submit("Update", skill=SWORDPLAY, threshold=12)
    assert "50% (1 in 2)" in desk.text
    assert "within ±3" not in desk.text
    desk.submit("Update", bonus="+4")
    assert "Certain" in desk.text
    assert "comes to +4. It usually stays within ±3" in desk.text


def test_a_check_names_what_it_lacks(table):
    desk = table.desk(table.order()).submit("Roll", skill=SWORDPLAY)
    assert "The check needs this" in desk.text
    assert "no stats yet" in desk.submit("Roll", character=table.second.public_id).text
    assert not Act.objects.exists()


def test_a_correction_keeps_the_die_and_the_first_verdict(cast, table):
    act = table.check(threshold=13, tosses_now=True, die=lambda sides: 2)
    tab = Tab(cast.creator, act.get_absolute_url()).follow("Correct this check")
    tab.submit("Correct it", modifier="+1", reason="High ground")
    act.refresh_from_db()
    assert act.summary == "Swordplay: 14 against threshold 13, success."
    assert act.changes.get().summary_before.endswith("failure.")


@pytest.mark.parametrize(("answer", "accuracy"), [("Raise it", 5), ("Not this time", 4)])
def test_the_creator_is_prompted_after_enough_uses(cast, table, answer, accuracy):
    house_rules(table).submit("Save", grows_after=2)
    table.check(tosses_now=True)
    assert "well used" not in table.desk().text
    table.check(tosses_now=True)
    assert "Raise it secretly from 4 to 5?" in table.desk().text
    stale = Tab(cast.creator, table.hero.get_absolute_url())
    assert "well used" not in table.desk().submit(answer).text
    assert "no longer due" in stale.submit("Raise it").text
    assert table.unknown(table.hero).stats["accuracy"] == accuracy


def test_a_land_edits_its_table_and_a_waiting_toss_keeps_its_die(cast, table):
    table.check()
    rules = house_rules(table)
    assert "A reconstruction" in rules.text
    assert "give 4, not 2" in rules.submit("Save", sides4="d8", over4="0 −1").text
    assert "This Land’s own" in rules.submit("Save", over4="0, −1,- 1 -3", accuracy="Aim").text
    table.check()
    tosses = [toss.modifiers for toss in Toss.objects.order_by("pk")]
    assert tosses == [[1, 2, 3, 4, -1, -2], [1, 2, 3, 4, 0, -1, -1, -3]]
    assert "Aim" in Tab(cast.player1, table.hero.get_absolute_url()).text
    assert "A reconstruction" in rules.submit("Go back to the reconstruction").text


def test_a_creator_fills_in_a_sheet_and_no_unknown_stat_passes_its_known(cast, table):
    tab = Tab(cast.creator, table.second.get_absolute_url()).follow("Edit the sheet")
    stats = {field["name"]: 3 for field in tab.page.select(".stat-fields input.number")}
    skill = {"row0-name": "Howling", "row0-level": 6, "row0-stat": "presence"}
    assert "cannot be above Build" in tab.submit("Save", **stats | {"vigor": 4}, **skill).text
    assert "Howling d8 6" in tab.submit("Save", build=4).text
    assert table.unknown(table.second).stats["vigor"] == 4


def test_saving_a_sheet_does_not_undo_growth_meanwhile(cast, table):
    tab = Tab(cast.creator, table.hero.get_absolute_url()).follow("Edit the sheet")
    table.give(table.hero, control=7, accuracy=5, level=4)
    tab.submit("Save", vigor=2)
    stats = table.unknown(table.hero).stats
    assert (stats["accuracy"], stats["vigor"]) == (5, 2)


def test_an_opponent_with_no_stats_is_offered_with_the_way_to_give_them_some(table, script_dice):
    desk = table.desk(table.order())
    assert "Ghast" in desk.page.select_one("[name=opponent]").text
    desk.submit("Roll", skill=SWORDPLAY, opponent=table.second.public_id, threshold=5)
    assert "Ghast has no stats yet" in desk.text
    assert not Act.objects.filter(land=table.land).exists()
    assert "Ghast" in desk.follow("Fill in the sheet").page.title.text
    stats = {field["name"]: 3 for field in desk.page.select(".stat-fields input.number")}
    assert desk.submit("Save", **stats).url == f"/desk/scenes/{table.scene.public_id}/"


def test_the_desk_says_whose_toss_it_waits_for_and_hears_when_it_falls(cast, table, script_dice):
    desk = table.desk(table.order()).submit("Roll", skill=SWORDPLAY, threshold=5)
    assert desk.page.select_one("#resolution h2").text == "Waiting for Hild to toss"
    fields = desk.page.select("#desk-state input, [name=awaited]")
    state = {field["name"]: field["value"] for field in fields}
    poll = f"/desk/scenes/{table.scene.public_id}/poll/"
    assert desk.get(poll, data=state).status == 204
    script_dice(2)
    table.in_scene(cast.player1).submit("Toss the d6")
    assert "Hild’s Act has moved on" in desk.get(poll, data=state).text
    desk.follow("Show it as it is now")
    assert desk.page.select_one("#resolution h2").text == "Every order here is handled"
    assert "success" in desk.page.select_one(".just-rolled").text.lower()


def test_a_muddled_table_can_be_given_up_for_the_reconstruction(table):
    rules = house_rules(table).submit("Save", sides4="d8")
    assert "A reconstruction" in rules.submit("Go back to the reconstruction", over4="0").text


def test_moving_a_skill_to_another_stat_is_in_the_history(cast, table):
    tab = Tab(cast.creator, table.hero.get_absolute_url()).follow("Edit the sheet")
    tab.submit("Save", **{"row0-stat": "agility"})
    assert "Swordplay now hangs from Agility" in tab.follow("History").text
