"""Rounds of Kingdoms and Honor, through the table with no JavaScript, on scripted dice."""

from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied
from django.db import connection
from django.test.utils import CaptureQueriesContext

from acts.desk.models import Act, Handling, Mark
from acts.desk.queued import ORDERS_SHOWN
from acts.difficulty.scene_modifiers import set_scene_modifier
from acts.fights.models import Fight, fight_url
from acts.fights.writes import end_fight, set_down
from acts.games.kingdoms.attempt import Attempt
from acts.games.kingdoms.writes import Strike, roll_round
from acts.scenes.models import Order
from acts.scenes.writes import close_scene, edit_post, move_in, move_out, withdraw_order
from acts.turns.writes import go_away
from characters.sheets.writes import (
    hand_over_character,
    note_condition,
    retire_character,
    set_skill,
)
from kh_site import clock
from tests.support.cast import trait
from tests.support.desk import at_desk, roll, second_creator
from tests.support.fights import AtTable, fight_with
from tests.support.tab import Tab


def summaries():
    return [f"{a.character} → {a.details['foe']}: {a.summary}" for a in Act.objects.all()]


def npc(cast, name):
    return cast.land.characters.get(name=name)


def test_a_round_is_rolled_by_the_contest_rule_and_the_fight_outlives_its_result(cast, script_dice):
    note_condition(actor=cast.creator, character=cast.bram, name="Cracked ribs", difficulty=-2)
    set_scene_modifier(actor=cast.creator, scene=cast.scene, label="Rain", value=-1)
    cast.order(cast.bram, "Bram parries, and slips his dagger in under Guard 2’s arm.")
    cast.order(cast.isolde, "Isolde keeps behind the cart.")
    begin = Tab(cast.creator, fight_url(cast.scene))
    begin.submit("Begin the fight", npcs="3 x Guard, Halberd 5")
    tab = AtTable(cast.creator, cast.scene)
    assert tab.chosen("Bram") == ("Guard 2", "Dagger 3", "Parry 6")
    assert tab.chosen("Isolde") == ("Guard 1", "Untrained, 1d10", "No Skill")
    assert tab.chosen("Guard 2") == ("Bram", "Halberd 5", "Halberd 5")
    assert "under Guard 2’s arm" in tab.row("Bram").text

    script_dice(9, 8, 4, 4, 1, 2, 6, 5)
    choices = {
        "Isolde": {"target": "Only defends"},
        "Bram": {"writing": "2", "strategy": "1"},
        "Guard 1": {"scene": [], "difficulty": "+2", "why": "From behind"},
        "Guard 3": {"target": "Bram"},
    }
    tab.press("Roll round 1", choices)
    assert summaries() == [
        "Bram → Guard 2: 15, positive (2d10 showing 9 and 8; Dagger +3; Strategy +1; Writing +2; "
        "Against Halberd −5; Cracked ribs −2; Rain −1)",
        "Guard 2 → Bram: 6, negative (2d10 showing 4 and 4; Halberd +5; Against Parry −6; Rain −1)",
        "Guard 1 → Isolde: 10, inconclusive (2d10 showing 1 and 2; Halberd +5; From behind +2)",
        "Guard 3 → Bram: 9, setback (2d10 showing 6 and 5; Halberd +5; Against Parry −6; Rain −1)",
    ]
    groups = [act.group for act in Act.objects.all()]
    assert groups[0] == groups[1] != "" == groups[2] == groups[3]
    assert Act.objects.first().order_text.startswith("Bram parries")
    assert list(Mark.objects.filter(name="Writing").values_list("value", flat=True)) == [2]
    assert Handling.objects.filter(is_ticked=True, judged_version=1).count() == 2
    assert len(tab.page.select(".attacks tbody tr")) == 4

    tab.follow("Correct Bram’s Act").submit("Re-roll", reason="")
    assert "needs a reason" in tab.text
    script_dice(9, 9)
    tab.submit("Re-roll", reason="A cocked die")
    assert tab.page.select_one(".attacks .total").text == "16"

    tab.submit("Guard 2 goes down")
    assert not npc(cast, "Guard 2").conditions.exists()
    tab.submit("Publish", body="A guard folds up.")
    assert npc(cast, "Guard 2").conditions.get().name == "Down"
    assert not Order.objects.waiting().exists()
    assert not Act.objects.filter(told_in=None).exists()

    cast.order(cast.bram, "Bram turns on the next.")
    tab.get(fight_url(cast.scene))
    assert tab.chosen("Bram") == ("Guard 3", "Dagger 3", "Parry 6")
    assert "New target: Guard 2 is down." in tab.row("Bram").text
    assert (tab.chosen("Isolde")[0], tab.chosen("Guard 2")) == ("Only defends", ())
    script_dice(5, 5, 5, 5, 5, 5)
    tab.press("Roll round 2", {"Bram": {"conditions": []}}, scene=[])
    assert [line.partition("; ")[2] for line in summaries()[4:]] == [
        "Dagger +3; Against Halberd −5)",
        "Halberd +5; Against Parry −6)",
        "Halberd +5)",
    ]
    tab.again().press("Guard 2 gets up")
    assert tab.chosen("Guard 2") == ("Bram", "Halberd 5", "Halberd 5")


def test_species_bring_their_dice_and_an_order_has_one_writing_mark(cast, script_dice):
    order = cast.order(cast.bram, "Bram vaults the rail, and stabs.")
    roll(cast, (5, 5), order=order, writing=1)
    other = cast.order(cast.isolde, "Isolde works at the lock.")
    fight_with(cast, "Charger, Horse, Kick 2 (Strength); Housecat; Mule, Horse, Wits 1 (Gestalt)")
    tab = AtTable(cast.creator, cast.scene)
    assert tab.row("Bram").select_one("[name$=writing][checked]")["value"] == "1"
    assert tab.chosen("Mule")[1] == "Wits 1 (Body)"
    script_dice(3, 3, 18, 17, 6, 13, 12)
    choices = {
        "Isolde": {"target": "Something else"},
        "Bram": {"writing": "-1", "target": "Charger"},
        "Charger": {"target": "Bram", "defence": "No Skill"},
        "Housecat": {"attack": "Agility, 1d6"},
    }
    tab.press("Roll round 1", choices)
    dice = [
        (act.details["dice"]["count"], act.details["dice"]["sides"]) for act in Act.objects.all()
    ]
    assert dice[1:] == [(2, 10), (2, 18), (1, 6), (2, 13)]
    assert [act.details["writing"] for act in order.acts.all()] == [-1, -1]
    assert Mark.objects.filter(name="Writing").count() == 1
    assert not other.handlings.exists()
    onward = tab.page.select_one(".fight-foot a.primary")
    assert onward.text == "On to Isolde’s order"
    assert onward["href"].endswith(f"?order={other.post.public_id}")
    tab.again().press("Open the panel for Isolde")
    assert tab.page.select_one("#panel [name=order]")["value"] == other.post.public_id


def test_a_round_is_rolled_once_whoever_presses_and_however_often(cast, script_dice):
    fight_with(cast, "Guard, Halberd 3")
    mine, theirs = AtTable(cast.creator, cast.scene), AtTable(second_creator(cast), cast.scene)
    script_dice(4, 5, 5, 6, 6)
    sent = mine.fill("Roll round 1")
    assert "What happened in round 1" in mine.send(*sent).send(*sent).text
    theirs.press("Roll round 1")
    assert "Round 1 was rolled from another tab or by another Creator" in theirs.text
    assert theirs.page.select(".fight-last[open] tbody tr")
    assert (Act.objects.count(), Fight.objects.get().round) == (3, 2)


def test_a_roll_stops_at_whatever_its_page_did_not_show_and_keeps_the_marks(cast, script_dice):
    order = cast.order(cast.bram, "Bram stabs.")
    fight_with(cast)
    creator, scene, later = cast.creator, cast.scene, []
    other = AtTable(second_creator(cast), scene)
    dagger = {"character": cast.bram, "name": "Dagger", "trait": trait("Body")}
    guard = {"actor": creator, "scene": scene, "character": npc(cast, "Guard 2")}
    for change, news in [
        (lambda: edit_post(actor=cast.player2, post=order.post, body="He runs."), "Bram’s order"),
        (lambda: later.append(cast.order(cast.isolde)), "Isolde’s order has come"),
        (lambda: withdraw_order(actor=cast.player1, order=later[0]), "is no longer waiting"),
        (lambda: set_skill(actor=creator, rank=4, **dagger), "Bram’s Skills or conditions"),
        (lambda: set_scene_modifier(actor=creator, scene=scene, label="Fog", value=-1), "scene’s"),
        (lambda: roll(cast, (5,), npc(cast, "Guard 1")), "Guard 1’s Acts have changed"),
        (
            lambda: other.again().press("Save", {"Guard 3": {"defence": "No Skill"}}),
            "The choices for Guard 3 were changed elsewhere",
        ),
        (lambda: set_down(**guard), "Guard 2 has fallen. No"),
        (lambda: set_down(**guard, is_down=False), "Guard 2 has joined or got up. No"),
        (lambda: set_down(**guard), "fallen"),
        (lambda: move_out(actor=creator, scene=scene, character=cast.isolde), "Someone has left."),
    ]:
        tab = AtTable(creator, scene)
        change()
        tab.press("Roll round 1", {"Bram": {"writing": "2"}})
        refusal = tab.page.select_one("#fight [role=alert]").text
        assert news in refusal
        assert "No dice were thrown" in refusal
        assert tab.row("Bram").select_one("[name$=writing][checked]")["value"] == "2"
    script_dice(*[5] * 6)
    tab.press("Roll round 1")
    assert order.acts.get().details["writing"] == 2
    assert order.acts.get().order_text == "He runs."


def test_the_table_follows_its_characters_and_its_scene(cast):
    order = cast.order(cast.bram, "Bram stabs.")
    fight, creator, scene = fight_with(cast, "2 × Guard"), cast.creator, cast.scene
    tab = AtTable(creator, scene)
    tab.press("Guard 1 goes down", {"Bram": {"writing": "3"}}, npcs="2 × Arch")
    assert tab.value("npcs") == "2 × Arch"
    assert tab.row("Bram").select_one("[name$=writing][checked]")["value"] == "3"
    assert "Add these to the fight" in tab.press("Roll round 1").text
    withdraw_order(actor=cast.player2, order=order)
    cast.order(cast.bram, "bram stab")
    assert tab.again().row("Bram").select_one("[name$=writing][checked]")["value"] == "0"

    tab.press("Save", {"Guard 2": {"target": "Isolde"}})
    move_out(actor=creator, scene=scene, character=cast.isolde)
    assert tab.again().row("Isolde") is None
    assert tab.chosen("Guard 2")[0] == "Bram"
    move_in(actor=creator, scene=scene, character=cast.isolde)
    hand_over_character(actor=creator, character=cast.isolde, player=None)
    retire_character(actor=creator, character=cast.bram)
    assert tab.again().row("Bram") is None
    assert tab.chosen("Guard 2")[0] == "Isolde"
    tab.press("Save", {"Isolde": {"side": "Foes"}})
    assert "Only one side is standing" in tab.text
    assert (
        "Nobody attacks" in tab.press("Roll round 1", {"Guard 2": {"target": "Only defends"}}).text
    )

    stale = AtTable(creator, scene)
    end_fight(actor=creator, fight=fight, clears_scene=True)
    assert list(scene.cast()) == [cast.isolde]
    assert "This fight has ended" in stale.press("Add to the fight", npcs="Troll").text
    assert stale.value("npcs") == "Troll"
    stale.submit("Begin the fight")
    close_scene(actor=creator, scene=scene)
    assert "This scene is closed" in stale.press("Roll round 1").text
    assert not Act.objects.exists()


def test_only_a_creator_rolls_and_each_fighter_attacks_with_and_against_the_right_skills(cast):
    fight = fight_with(cast, "Guard")
    strike = Strike(Attempt(character=cast.bram), npc(cast, "Guard"))
    with pytest.raises(PermissionDenied):
        roll_round(actor=cast.player2, fight=fight, strikes=[strike])
    borrowed = Strike(strike.attempt, strike.target, list(cast.bram.skills.all()))
    with pytest.raises(PermissionDenied):
        roll_round(actor=cast.creator, fight=fight, strikes=[borrowed])
    assert len(roll_round(actor=cast.creator, fight=fight, strikes=[strike])) == 1


def test_a_round_of_ten_reads_no_more_than_a_round_of_three(cast):
    def reads(action):
        with CaptureQueriesContext(connection) as queries:
            action()
        return sum(query["sql"].startswith("SELECT") for query in queries)

    def measure():
        cast.order(cast.bram, f"Bram stabs, for the {Act.objects.count()}th time.")
        tab = AtTable(cast.creator, cast.scene)
        _, url, data = tab.fill(tab.page.select_one("#roll-round").text)
        counts = reads(tab.again), reads(lambda: tab.client.post(url, data))
        at_desk(cast).submit("Publish", body=f"Round {Fight.objects.get().round} draws on.")
        return counts

    set_scene_modifier(actor=cast.creator, scene=cast.scene, label="Rain", value=-1)
    fight_with(cast, "Guard, Halberd 3")
    few = measure()
    AtTable(cast.creator, cast.scene).press("Add to the fight", npcs="7 × Guard")
    assert measure() == few
    assert Act.objects.count() == 13
    assert max(few) <= 40, few


def test_a_round_finds_an_order_that_is_too_far_back_for_the_desk_to_list(cast):
    first, *_ = [cast.order(cast.isolde, f"Leap {n}.") for n in range(ORDERS_SHOWN)]
    brams = [cast.order(cast.bram, text) for text in ("Bram stabs.", "Bram runs.")]
    fight_with(cast, "Guard")
    AtTable(cast.creator, cast.scene).press("Roll round 1")
    assert {act.order for act in Act.objects.exclude(order=None)} == {first, brams[0]}


def test_a_standing_order_takes_an_orders_place_at_the_table_and_beside_the_result(cast):
    orders = {cast.bram: "Bram keeps Guard 2 busy."}
    today = clock.now().date()
    days = {"first_day": today - timedelta(days=1), "last_day": today + timedelta(days=9)}
    go_away(actor=cast.player2, standing_orders=orders, **days)
    fight_with(cast, "2 × Guard, Halberd 3")
    tab = AtTable(cast.creator, cast.scene)
    assert "keeps Guard 2 busy" in tab.row("Bram").text
    assert tab.chosen("Bram")[0] == "Guard 2"
    tab.press("Roll round 1", {"Isolde": {"target": "Only defends"}}).follow("Write the result")
    told = {one.h3.text: one for one in tab.page.select("#happened article")}
    assert {
        name: [b.text for b in one.select("li > b:first-child")] for name, one in told.items()
    } == {
        "Bram": ["→ Guard 2", "← Guard 2"],
        "Isolde": ["← Guard 1"],
    }
    assert "keeps Guard 2 busy" in told["Bram"].text
