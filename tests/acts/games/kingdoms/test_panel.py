import pytest

from acts.desk.models import Act
from acts.difficulty.uses import Pick
from acts.games.kingdoms.breakdown import RollBreakdown
from acts.rules.kingdoms.modifiers import Item
from characters.sheets.models import Character
from characters.sheets.writes import create_character, note_condition, set_skill
from characters.species.models import Species
from tests.support.cast import trait
from tests.support.desk import at_desk, roll, skill_ids


def every_act():
    return [RollBreakdown.read(act.details) for act in Act.objects.all()]


def test_the_odds_follow_the_modifiers_in_words_too_and_nothing_is_rolled(cast):
    cast.order(cast.isolde)
    tab = at_desk(cast)
    assert "Human, untrained 1d10 +0" in tab.text_in("#odds")
    tab.submit("Show the odds", skills=skill_ids(cast.isolde, "Jumping"), strategy="-1")
    assert "2d10 +3" in tab.text_in("#odds")
    assert "45% positive or better" in tab.text_in("#odds")
    assert "modest success 27%, positive 35%" in tab.page.select_one(".odds-chart")["aria-label"]
    assert not Act.objects.exists()


def test_enter_in_a_field_presses_a_button_that_does_not_roll(cast):
    cast.order(cast.isolde)
    assert at_desk(cast).page.select_one("#panel button")["name"] == "update"


@pytest.mark.parametrize(
    ("field", "typed", "cause"),
    [
        ("writing", "4", "from −3 to 3"),
        ("against", "11", "from 0 to 10"),
        ("skills", "gone", "no longer on the sheet"),
        ("creation", "x" * 121, "1 over the limit of 120"),
        ("difficulty-label-0", "Fog", "A difficulty needs mending"),
    ],
)
def test_bad_input_is_named_and_what_was_typed_is_kept(cast, field, typed, cause):
    cast.order(cast.isolde)
    tab = at_desk(cast).submit("Roll", question="Does she?", **{field: typed})
    assert cause in tab.text
    assert tab.value("question") == "Does she?"
    assert not Act.objects.exists()


def test_strategy_entries_stack_with_their_reasons(cast, script_dice):
    cast.order(cast.isolde)
    script_dice(5)
    entries = {"strategy": "3", "strategy_why": "High roof", "strategy2": "2", "strategy3": "-1"}
    assert "Strategy +3 (High roof +3, +2, −1)" in at_desk(cast).submit("Roll", **entries).text


def test_observation_3_against_a_rank_of_1(cast, script_dice):
    cast.order(cast.bram)
    script_dice(6, 6)
    at_desk(cast).submit("Roll", skills=skill_ids(cast.bram, "Dagger"), against="1")
    assert every_act()[0].roll.total == 14


def contest(cast):
    cast.order(cast.isolde), cast.order(cast.bram, "He draws.")
    tab = at_desk(cast).follow("Contest").submit("Bram")
    jumping = skill_ids(cast.isolde, "Jumping")
    return tab, {
        "a-skills": jumping,
        "a-defences": skill_ids(cast.isolde, "Climbing"),
        "b-skills": skill_ids(cast.bram, "Dagger"),
        "b-defences": skill_ids(cast.bram, "Dagger", "Parry"),
        "b-writing": "-1",
    }


def test_a_contest_fills_in_both_acts_and_settles_both_orders(cast, script_dice):
    tab, ticks = contest(cast)
    assert "He draws." in tab.text
    script_dice(7, 8, 6, 6)
    tab.submit("Roll", **ticks)
    assert [act.parts for act in every_act()] == [
        ["Jumping +4", "Against Parry −6"],
        ["Dagger +3", "Writing −1", "Against Climbing −2"],
    ]
    assert len(tab.page.select(".just-rolled .act")) == 2
    assert "13 modest success · thanks to Jumping +4" in tab.text_in(".advice")
    assert "12 modest success · thanks to Dagger +3" in tab.text_in(".advice")
    assert len(tab.page.select("[name=answers][checked]")) == 2


def test_a_one_sided_contest_rolls_once_and_leaves_the_other_order_waiting(cast, script_dice):
    tab, ticks = contest(cast)
    script_dice(7, 8)
    tab.submit("Roll", one_sided="on", **ticks)
    assert [act.roll.total for act in every_act()] == [13]
    assert tab.text_in(".in-hand h2") == "Bram"


def test_a_contest_may_leave_the_other_order_out(cast, script_dice):
    tab, ticks = contest(cast)
    script_dice(7, 8, 6, 6)
    tab.submit("Roll", **ticks, **{"b-with_order": []})
    assert [bool(act.order) for act in Act.objects.all()] == [True, False]
    assert every_act()[1].writing == 0


def test_a_party_rolls_at_once_each_with_their_own_skill_and_only_once(cast, script_dice):
    cast.order(cast.isolde)
    tab, twin = (at_desk(cast, "none", mode="party") for _ in range(2))
    script_dice(9, 3, 4)
    dark = {"all-difficulty-label-0": "Darkness", "all-difficulty-value-0": "-2"}
    tab.submit("Roll", skill_for_all="Climbing", **dark)
    assert [act.parts for act in every_act()] == [
        ["Untrained (Might)", "Darkness −2"],
        ["Climbing +2", "Darkness −2"],
    ]
    assert not Act.objects.exclude(order=None).exists()
    assert "no dice were thrown" in twin.submit("Roll").text


def test_a_party_act_may_leave_someone_out_and_settle_an_order(cast, script_dice):
    order, key = cast.order(cast.isolde), cast.isolde.public_id
    script_dice(9)
    own = {f"{key}-with_order": "on", f"{key}-writing": "2"}
    at_desk(cast).follow("Party").submit("Roll", members=[key], **own)
    assert (Act.objects.get().order, every_act()[0].roll.total) == (order, 11)


def test_a_throwaway_is_made_in_the_panel_and_rolls_its_species_dice(cast, script_dice):
    tab = at_desk(cast).follow("Act with no order").follow("A throwaway NPC…")
    assert "from 0 to 10" in tab.submit("Make it", name="Bolter", rank="11").text
    tab.submit("Make it", rank="3", species=Species.objects.built_in("Horse").public_id)
    assert "The dice of the species Horse depend on it" in tab.text
    tab.submit("Make it", trait=trait("Body").public_id)
    horse = Character.objects.get(name="Bolter", is_throwaway=True, is_known=False)
    script_dice(13, 2)
    assert tab.page.select_one("[data-skill][checked]")["value"] in skill_ids(horse, "Skill")
    tab.submit("Roll")
    assert (str(every_act()[0].dice), every_act()[0].roll.total) == ("2d13", 18)

    script_dice(18)
    tab.follow("Again").submit("Roll", skills=[], trait=trait("Strength").public_id)
    assert str(every_act()[1].dice) == "1d18"


def test_again_repeats_an_act_but_for_its_creativity(cast, script_dice):
    order = cast.order(cast.isolde)
    note_condition(actor=cast.creator, character=cast.isolde, name="Wounded", difficulty=-2)
    first = roll(
        cast,
        (5, 6),
        order=order,
        skills=["Jumping"],
        question="The next roof?",
        strategies=[Item("Barefoot", 1)],
        writing=2,
        creativity=2,
        conditions=[Item("Wounded", -2)],
        difficulties=[Pick("Light rain", -1)],
    )
    script_dice(2, 3)
    at_desk(cast, rolled=first.public_id).follow("Again").submit("Roll")
    second = Act.objects.last()
    assert (second.order, second.question) == (order, "The next roof?")
    assert every_act()[1].parts == [p for p in every_act()[0].parts if "Creativity" not in p]


def test_again_repeats_a_contest_for_the_same_two_orders(cast, script_dice):
    tab, ticks = contest(cast)
    cast.order(cast.bram, "A later order, which this must not settle.")
    script_dice(7, 8, 6, 6, 1, 2, 3, 4)
    mud = {"b-difficulty-label-0": "Mud", "b-difficulty-value-0": "-1", "a-strategy": "2"}
    tab.submit("Roll", question="Who yields?", **ticks, **mud).follow("Again").submit("Roll")
    acts = list(Act.objects.values_list("character", "order", "question"))
    assert (len(acts), acts[2:]) == (4, acts[:2])
    assert [act.parts for act in every_act()[2:]] == [
        ["Jumping +4", "Strategy +2", "Against Parry −6"],
        ["Dagger +3", "Writing −1", "Against Climbing −2", "Mud −1"],
    ]


def test_again_repeats_a_party_act_with_each_ones_skill(cast, script_dice):
    cast.order(cast.isolde)
    script_dice(9, 3, 4, 1, 2, 3)
    dark = {"all-difficulty-label-0": "Darkness", "all-difficulty-value-0": "-2"}
    tab = at_desk(cast).follow("Party").submit("Roll", skill_for_all="Climbing", **dark)
    tab.follow("Again").submit("Roll")
    acts = list(Act.objects.values_list("character", "order"))
    assert (len(acts), acts[2:]) == (4, acts[:2])
    first, second = ([(act.dice, act.modifiers) for act in every_act()[n : n + 2]] for n in (0, 2))
    assert second == first


def test_a_condition_is_offered_unticked_on_each_act_until_it_is_lifted(cast, script_dice):
    order = cast.order(cast.isolde)
    sheet = at_desk(cast).follow("Conditions and possessions")
    sheet.submit("Note it", condition="Wounded", difficulty="− 2")
    tab = at_desk(cast)
    assert (tab.text_in(".ailment"), tab.value("conditions")) == ("Wounded −2", None)
    script_dice(9)
    tab.submit("Roll", conditions="Wounded −2")
    assert at_desk(cast, order).page.select(".ailment")

    sheet.submit("Lift Wounded")
    assert not at_desk(cast, order).page.select(".ailment")
    assert every_act()[0].roll.total == 7


def test_the_writing_mark_stands_beside_the_word_count_and_that_players_recent_marks(cast):
    for number, mark in enumerate([3, -1, 0, 1, 2, 2]):
        order = cast.order(cast.isolde, f"Try {number}.")
        roll(cast, (5,), order=order, writing=mark)
        roll(cast, (5,), order=order)
    roll(cast, (5,), order=cast.order(cast.bram), writing=-3)
    cast.order(cast.isolde, "She runs and leaps. ((Is it far?))")
    tab = at_desk(cast)
    assert tab.text_in(".writing .recall") == "4 words · lately −1 0 +1 +2 +2"
    assert tab.value("writing") == "0"


def test_earlier_awards_appear_with_a_new_one_and_a_repeat_is_flagged(cast):
    roll(cast, (5,), creativity=2, creation="The Eel Song")
    cast.order(cast.isolde, "She sings the eel song again.")
    tab = at_desk(cast)
    assert tab.text_in(".awards") == ""
    assert "A repeat: The Eel Song earned +2" in tab.submit("Show the odds", creativity="2").text
    tab.submit("Show the odds", creation="A rope bridge")
    assert tab.text_in(".awards") == "Awarded before: The Eel Song +2"


def test_an_utter_failure_brings_a_reminder_that_one_roll_should_not_kill(cast):
    roll(cast, (2,))
    assert "should not kill" not in at_desk(cast).text
    roll(cast, (1,))
    assert "should not kill" in at_desk(cast).text


def test_a_party_act_settles_the_order_in_hand_and_not_an_older_one(cast, script_dice):
    cast.order(cast.isolde, "She looks.")
    later = cast.order(cast.isolde, "She leads them across.")
    script_dice(9, 3)
    at_desk(cast, later, mode="party").submit("Roll")
    assert {act.character: act.order for act in Act.objects.all()} == {
        cast.isolde: later,
        cast.bram: None,
    }


def test_an_npc_who_has_acted_in_the_scene_is_one_click_away(cast):
    reeve = create_character(actor=cast.creator, land=cast.land, name="Reeve")
    assert "Reeve" not in at_desk(cast, "none").text_in(".choose .row")
    roll(cast, (5,), reeve)
    assert "Reeve" in at_desk(cast, "none").text_in(".choose .row")


def test_a_reason_that_is_refused_comes_back_as_text_beside_its_error(cast):
    cast.order(cast.isolde)
    why = '"><b>' + "x" * 120
    tab = at_desk(cast).submit("Roll", strategy="1", strategy_why=why)
    assert tab.page.select_one("[name=strategy_why]")["value"] == why
    assert "120" in tab.text_in(".strategy .errorlist")
    assert at_desk(cast).page.select_one("[name=strategy_why]")["value"] == ""


def test_a_horses_skill_under_gestalt_rolls_the_dice_of_the_trait_chosen(cast):
    given = {"actor": cast.creator, "name": "Bolter"}
    horse = create_character(land=cast.land, species=Species.objects.built_in("Horse"), **given)
    set_skill(actor=cast.creator, character=horse, name="Racing", rank=3, trait=trait("Gestalt"))
    tab = at_desk(cast, "none", who=horse.public_id)
    assert tab.page.select("[data-needs-trait]")
    tab.submit("Roll", skills=skill_ids(horse, "Racing"), trait=trait("Strength").public_id)
    assert (str(every_act()[0].dice), every_act()[0].parts) == ("2d18", ["Racing +3"])


def test_a_party_shows_each_order_and_awards_creativity_to_one(cast):
    cast.order(cast.isolde), cast.order(cast.bram, "He sings a rope song.")
    tab, key = at_desk(cast).follow("Party"), cast.bram.public_id
    assert "He sings a rope song." in tab.text_in(".member[aria-label=Bram]")
    tab.submit("Roll", **{f"{key}-creativity": "2", f"{key}-creation": "Rope song"})
    assert {act.character: act.details["creativity"] for act in Act.objects.all()} == {
        cast.isolde: 0,
        cast.bram: 2,
    }


@pytest.mark.parametrize(
    ("mode", "typed", "said"),
    [
        ("party", {}, "Together with Bram"),
        ("contest", {}, "Against Bram"),
        ("contest", {"one_sided": "on"}, "Against Bram, who did not strike back"),
    ],
)
def test_the_record_says_who_rolled_together_and_against_whom(cast, mode, typed, said):
    tab = at_desk(cast, cast.order(cast.isolde), mode=mode, foe=cast.bram.public_id)
    tab.submit("Roll", **typed)
    tab.get(f"/desk/lands/{cast.land.slug}/record/?character={cast.isolde.public_id}")
    assert tab.text_in(".together") == said
    assert not Act.objects.filter(public_summary__contains="Bram").exists()
