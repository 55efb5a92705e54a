"""A page that was drawn before a change neither undoes it nor overlooks it."""

import pytest
from django.urls import reverse

from acts.games.krendel.models import Action, Round, SkillTest, standing_on
from acts.games.krendel.models.action import BUILT_IN
from acts.games.krendel.writes.sheets import attach_standing_choices
from acts.rules.krendel.standing import Standing
from acts.scenes.writes import move_out, turn_into_say
from tests.support.tab import Tab


@pytest.fixture
def two(table):
    """Two tabs of the Creator's, each past this link."""

    def open_both(link, url=None):
        url = url or table.hero.get_absolute_url()
        return [Tab(table.creator, url).follow(link) for _ in range(2)]

    return open_both


def row(number, name, cost):
    return {f"row{number}-name": name, f"row{number}-cost": cost}


def test_saving_karma_keeps_a_skill_that_was_added_meanwhile(table, two):
    a, b = two("Edit the sheet")
    b.submit("Save", skills="Melee 3\nAcrobatics 1\nStealth 2")
    a.submit("Save", karma=2)
    sheet = table.sheet(table.hero)
    assert (sheet.karma, sheet.skills) == (2, {"Melee": 3, "Acrobatics": 1, "Stealth": 2})


def test_changes_to_different_skills_are_all_kept_even_after_a_mistake(table, two):
    a, b = two("Edit the sheet")
    b.submit("Save", skills="Melee 3\nStealth 2")
    assert "from 0 to 5" in a.submit("Save", skills="Melee 4\nAcrobatics 1\nLore 1", karma=9).text
    a.submit("Save", karma=1)
    assert table.sheet(table.hero).skills == {"Melee": 4, "Stealth": 2, "Lore": 1}


@pytest.mark.parametrize(("theirs", "told"), [("Melee 5", "Melee 5"), ("", "Melee was removed")])
def test_two_changes_to_one_skill_are_shown_and_the_second_can_be_sent_again(
    table, two, theirs, told
):
    a, b = two("Edit the sheet")
    b.submit("Save", skills=f"{theirs}\nAcrobatics 1\nStealth 2")
    assert a.submit("Save", skills="Melee 4\nAcrobatics 1").changed_to == [told]
    assert table.sheet(table.hero).skills.get("Melee") != 4
    a.submit("Save")
    assert table.sheet(table.hero).skills == {"Melee": 4, "Acrobatics": 1, "Stealth": 2}


def test_health_typed_over_a_wound_taken_meanwhile_is_stopped_once(cast, table, two):
    a, b = two("Edit the sheet")
    table.attack(table.first, table.hero, 3)
    table.in_scene(cast.player1).submit("Let it through")
    b.submit("Save", full_health=12)
    assert (table.sheet(table.hero).health, table.sheet(table.hero).full_health) == (5, 12)
    assert a.submit("Save", health=7, reason="A fall").changed_to == ["5"]
    assert (a.value("health"), a.value("reason")) == ("7", "A fall")
    a.submit("Save")
    assert (table.sheet(table.hero).health, table.sheet(table.hero).full_health) == (7, 12)


def test_two_edits_of_an_item_are_both_kept(table, two):
    a, b = two("Edit Axe")
    b.submit("Save", base_damage=3, skills="Melee", **row(0, "Hook", 3))
    a.submit("Save", name="Great axe", **row(0, "Cleave", 2))
    axe = table.hero.krendel_items.get()
    assert (axe.name, axe.base_damage, axe.skills) == ("Great axe", 3, ["Melee"])
    assert [option["name"] for option in axe.options] == ["Cleave", "Hook"]


def test_an_option_is_followed_by_its_name_when_the_rows_move_up(table, two):
    two("Edit Axe")[0].submit("Save", **row(0, "Hook", 3), **row(1, "Cleave", 2))
    a, b = two("Edit Axe")
    b.submit("Save", **row(0, "", 3), **row(1, "Cleave", 4))
    assert a.submit("Save", **row(1, "Cleave", 5)).changed_to == ["Cleave for 4"]
    a.submit("Save")
    assert table.hero.krendel_items.get().options == [{"name": "Cleave", "cost": 5, "most": None}]


def test_an_item_that_has_changed_is_not_taken_away_unseen(table, two):
    a, b = two("Edit Axe")
    b.submit("Save", name="Heirloom")
    assert a.submit("Take it away").changed_to == ["Heirloom"]
    assert table.hero.krendel_items.exists()
    a.submit("Take it away")
    assert not table.hero.krendel_items.exists()


def test_what_was_typed_for_an_item_outlasts_its_removal(table, two):
    a, b = two("Edit Axe")
    b.submit("Take it away")
    assert "was removed while you were writing" in a.submit("Save", **row(0, "Hook", 3)).text
    assert not table.hero.krendel_items.exists()
    assert "Axe base damage 2 Hook for 3" in a.submit("Save").text


def test_two_edits_of_an_action_are_both_kept(table, two):
    a, b = two("Attack", reverse("krendel_actions", args=[table.land.slug]))
    b.submit("Save", counter_skills="Shield, Dodge", **row(0, "Trip", 2))
    a.submit("Save", power=1)
    attack = Action.objects.get()
    assert (attack.power, attack.counter_skills, len(attack.options)) == (1, ["Shield", "Dodge"], 1)


def test_what_was_typed_for_an_action_outlasts_its_removal(table, two):
    actions = reverse("krendel_actions", args=[table.land.slug])
    two("New action", actions)[0].submit("Save", name="Taunt")
    a, b = two("Taunt", actions)
    b.submit("Remove")
    assert "was removed while you were writing" in a.submit("Save", power=2).text
    a.submit("Save")
    assert (Action.objects.get().name, Action.objects.get().power) == ("Taunt", 2)


def test_standing_choices_made_in_two_tabs_are_both_kept(table, two):
    a, b = two("Set standing choices")
    b.submit("Save", **{"standing-counter": "best"})
    a.submit("Save", **{"standing-divide": "main"})
    assert table.sheet(table.hero).choices == {"counter": "best", "divide": "main"}


def test_editing_an_order_keeps_a_standing_choice_made_meanwhile(cast, table):
    order = table.order()
    a, b = (table.in_scene(cast.player1).follow("Edit") for _ in range(2))
    b.submit("Save", **{"standing-counter": "best"})
    a.submit("Save", **{"standing-divide": "main"})
    assert standing_on(order).to_data() == {"counter": "best", "divide": "main"}


def test_a_counter_shown_as_free_never_takes_the_standard_action(cast, table, script_dice):
    tests = [table.attack(foe, table.hero, 2) for foe in (table.first, table.second)]
    first, second = (Tab(cast.player1, test.get_absolute_url()) for test in tests)
    script_dice(9, 9)
    first.submit("Counter with Melee")
    assert "costs your action" in second.submit("Counter with Melee").changed_to[0]
    assert Round.objects.get().turn_of(table.hero).standard == 1
    assert "giving up an action" in second.submit("Counter with Melee").text


def test_the_first_counter_does_not_stop_another_kind_of_choice(cast, table, script_dice):
    tests = [table.attack(foe, table.hero, 2) for foe in (table.first, table.second)]
    first, second = (Tab(cast.player1, test.get_absolute_url()) for test in tests)
    script_dice(9)
    first.submit("Counter with Melee")
    assert "Hild takes 2 damage" in second.submit("Let it through").text


def test_an_action_spent_by_a_test_meanwhile_is_pointed_out(table):
    desk = table.desk().submit("Begin a round")
    other = table.desk()
    table.attack(table.hero, table.first, 9)
    assert "What Hild has left has changed" in desk.submit("Spend Hild’s action").text
    other.submit("Spend Hild’s move")
    assert Round.objects.get().turn_of(table.hero).move == 0


@pytest.mark.parametrize(
    ("change", "told"),
    [
        (lambda table: table.give(table.hero, skills={"Melee": 5}), "Melee 5"),
        (lambda table: table.hero.krendel_items.update(base_damage=4), "Axe: base damage 4"),
        (lambda table: table.give(table.first, health=0), "Wight has gone down"),
    ],
)
def test_a_roll_is_stopped_once_if_what_it_uses_has_changed(table, change, told):
    desk = table.desk(table.order())
    change(table)
    desk.submit("Roll", skill="Melee", target=table.first.public_id)
    assert told in desk.page.select_one("#roll-form .error").text
    assert not SkillTest.objects.exists()
    desk.submit("Roll")
    assert SkillTest.objects.exists()


def test_a_roll_is_not_stopped_by_another_skill_and_is_by_another_roll(table):
    order = table.order()
    desk, other = table.desk(order), table.desk(order)
    table.give(table.hero, skills={"Melee": 3, "Acrobatics": 2})
    desk.submit("Roll", skill="Melee")
    assert "no dice were thrown" in other.submit("Roll", skill="Melee").text
    assert SkillTest.objects.count() == 1


@pytest.fixture
def just_rolled(cast, table):
    """The desk with another order in hand, under a test that asks for an alternate result."""
    test = table.attack(table.hero, table.first, 9, order=table.order())
    table.in_scene(cast.player1).submit("Ask for an alternate result")
    in_hand = table.desk_path(table.order(character=table.friend))
    return Tab(cast.creator, f"{in_hand}&rolled={test.act.public_id}")


def test_a_refused_choice_on_a_just_rolled_test_is_shown_with_what_was_typed(table, just_rolled):
    just_rolled.submit("Give this result", benefit="approach", cost="The haft splits")
    assert "Say what the new approach is" in just_rolled.page.select_one(".just-rolled").text
    assert just_rolled.value("cost") == "The haft splits"
    just_rolled.submit("Give this result", approach="Fire")
    assert SkillTest.objects.get().state.outcome == "A new approach, at a cost"


def test_a_cost_typed_for_a_test_that_has_been_settled_is_shown_back(cast, just_rolled):
    Tab(cast.creator, SkillTest.objects.get().get_absolute_url()).submit("Call the test off")
    just_rolled.submit("Give this result", cost="The haft splits")
    assert "already been made" in just_rolled.text
    assert "You had typed: The haft splits" in just_rolled.text


def test_a_refused_form_shows_the_rows_that_another_changed(table, two):
    a, b = two("Edit the sheet")
    b.submit("Save", skills="Melee 5\nStealth 2", power=0, full_health=9)
    a.submit("Save", skills="Melee 3\nAcrobatics 1\nLore 1", karma=9)
    assert (a.value("skills"), a.value("full_health")) == ("Melee 5\nLore 1\nStealth 2", "9")
    a.submit("Save", karma=1, skills="Melee 3\nLore 1")
    assert table.sheet(table.hero).skills == {"Melee": 3, "Lore": 1}
    a, b = two("Edit Axe")
    b.submit("Save", **row(0, "Hook", 3))
    a.submit("Save", base_damage="x", **row(0, "Cleave", 2))
    assert (a.value("row0-name"), a.value("row1-name")) == ("Cleave", "Hook")


@pytest.mark.parametrize(
    ("change", "told"),
    [({"power": 1}, "costs 1 power"), ({"harms": False}, "does no damage"), ({}, "at level 2")],
)
def test_a_roll_is_stopped_once_if_the_odds_shown_no_longer_hold(table, change, told):
    table.give(table.hero, full_power=2)
    desk = table.desk(table.order()).submit("Update", other_skill="Kick", item="nothing")
    if change:
        Action.objects.create(land=table.land, key="attack", **BUILT_IN["attack"] | change)
    else:
        table.give(table.hero, other_skills=2)
    assert told in desk.submit("Roll").changed_to[0]
    assert not SkillTest.objects.exists()
    desk.submit("Roll")
    assert SkillTest.objects.exists()


def test_standing_choices_are_merged_with_those_of_whoever_had_the_lock_first(
    cast, table, monkeypatch
):
    def wait_for_another(request, scene):
        if request.method == "POST":
            attach_standing_choices(
                actor=cast.player1, order=order, standing=Standing(counter="best")
            )

    order = table.order()
    monkeypatch.setattr("acts.scenes.views.editing.lock_if_sent", wait_for_another)
    table.in_scene(cast.player1).follow("Edit").submit("Save", **{"standing-divide": "main"})
    assert standing_on(order).to_data() == {"counter": "best", "divide": "main"}


def test_an_option_that_was_stored_without_a_most_can_be_edited(table, two):
    table.hero.krendel_items.update(options=[{"name": "Hook", "cost": 3}])
    assert two("Edit Axe")[0].value("row0-name") == "Hook"


def test_a_say_that_was_an_order_is_edited_without_an_orders_choices(cast, table):
    post = table.order().post

    def fields():
        page = Tab(cast.player1, f"/posts/{post.public_id}/edit/").page
        return {one["name"] for one in page.select("main select[name], main input[name]")}

    as_order = fields()
    turn_into_say(actor=cast.player1, post=post)
    assert fields() < as_order


def test_choices_of_one_who_has_left_stay_with_the_creators(cast, table, script_dice):
    table.give(table.hero, karma=2)
    test = table.attack(table.hero, table.first, 6)
    assert table.in_scene(cast.player1).page.select(".is-yours button")
    move_out(actor=table.creator, scene=table.scene, character=table.hero)
    assert not table.in_scene(cast.player1).page.select(".is-yours")
    script_dice(9)
    Tab(table.creator, test.get_absolute_url()).submit("Keep the 6")
    test.refresh_from_db()
    assert test.waiting_since
    assert test.chooser is None
