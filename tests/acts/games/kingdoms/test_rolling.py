"""The worked examples that need a sheet or a species, and what the writes refuse."""

import pytest
from django.core.exceptions import PermissionDenied, ValidationError

from acts.desk.models import Act
from acts.difficulty.models import Entry
from acts.difficulty.uses import Pick
from acts.games.kingdoms.attempt import Attempt
from acts.games.kingdoms.breakdown import RollBreakdown
from acts.games.kingdoms.writes import roll_act, roll_contest, roll_together
from acts.rules.kingdoms.modifiers import Item
from acts.scenes.writes import close_scene, withdraw_order
from characters.sheets.writes import create_character, set_skill
from characters.species.models import Species
from tests.support.cast import trait
from tests.support.desk import roll


def rolled(act):
    return RollBreakdown.read(Act.objects.get(pk=act.pk).details)


def beast(cast, species):
    kind = Species.objects.built_in(species)
    return create_character(actor=cast.creator, land=cast.land, name=species, species=kind)


def teach(cast, character, name, rank, of="Agility"):
    return set_skill(actor=cast.creator, character=character, name=name, rank=rank, trait=trait(of))


def test_of_jumping_4_and_climbing_2_the_skill_is_plus_four(cast):
    act = roll(cast, (5, 6), skills=["Climbing", "Jumping"])
    assert (act.skill, rolled(act).modifiers.skill, rolled(act).roll.total) == ("Jumping", 4, 15)


def test_a_human_with_no_skill_rolls_1d10_and_the_other_modifiers_still_apply(cast):
    act = rolled(roll(cast, (7,), strategies=[Item("", 2)]))
    assert (str(act.dice), act.modifiers.skill, act.roll.total) == ("1d10", 0, 9)


@pytest.mark.parametrize(
    ("species", "of", "dice"),
    [
        ("Horse", "Might", "2d18"),
        ("Horse", "Perception", "2d5"),
        ("Horse", "Leadership", "2d6"),
        ("Housecat", "Gracefulness", "2d6"),
        ("Housecat", "Health", "2d3"),
    ],
)
def test_a_skill_takes_the_species_dice_for_its_trait(cast, species, of, dice):
    animal = beast(cast, species)
    teach(cast, animal, "Knack", 1, of)
    assert str(rolled(roll(cast, (1, 2), animal, skills=["Knack"])).dice) == dice


def test_an_untrained_horse_rolls_1d18_for_strength_and_two_dice_if_it_comes_naturally(cast):
    horse = beast(cast, "Horse")
    assert str(rolled(roll(cast, (18,), horse, trait=trait("Strength"))).dice) == "1d18"
    pull = rolled(roll(cast, (9, 9), horse, trait=trait("Strength"), comes_naturally=True))
    assert (str(pull.dice), pull.modifiers.net) == ("2d18", 0)


@pytest.mark.parametrize("of", [None, "Gestalt"])
def test_no_die_is_guessed_for_a_creature_whose_dice_differ_by_trait(cast, of):
    with pytest.raises(ValidationError, match="Choose the Trait"):
        roll(cast, (), beast(cast, "Horse"), trait=of and trait(of))


def test_rapier_5_attacks_at_plus_5_minus_6_and_dagger_3_at_plus_3_minus_5(cast, script_dice):
    rapier = teach(cast, cast.isolde, "Rapier", 5)
    dagger, parry = (cast.bram.skills.get(name=name) for name in ("Dagger", "Parry"))
    script_dice(7, 8, 6, 6)
    acts = roll_contest(
        actor=cast.creator,
        scene=cast.scene,
        first=Attempt(character=cast.isolde, skills=[rapier]),
        first_defences=[rapier],
        second=Attempt(character=cast.bram, skills=[dagger]),
        second_defences=[dagger, parry],
    )
    sides = [(rolled(act).modifiers.skill, rolled(act).modifiers.difficulty) for act in acts]
    assert sides == [(5, -6), (3, -5)]
    assert acts[0].group == acts[1].group != ""


def test_an_order_has_one_writing_mark_and_an_act_with_no_order_has_none(cast):
    order = cast.order(cast.isolde)
    first = roll(cast, (5,), order=order, writing=2)
    assert rolled(roll(cast, (5,), order=order)).writing == 2
    assert not first.changes.exists()

    roll(cast, (5,), order=order, writing=1)
    assert [rolled(act).writing for act in order.acts.all()] == [1, 1, 1]
    assert first.changes.get().what == "Writing: +2 → +1"
    assert rolled(roll(cast, (5,), writing=3)).writing == 0


def test_a_repeated_creation_is_flagged_for_that_character_alone_and_still_counts(cast):
    assert not rolled(roll(cast, (5,), creativity=2, creation="The Eel Song")).is_repeat
    again = rolled(roll(cast, (5,), creativity=1, creation="eel song"))
    assert (again.is_repeat, again.roll.total) == (True, 6)
    assert not rolled(roll(cast, (5,), creativity=1, creation="The Gull Song")).is_repeat
    assert not rolled(roll(cast, (5,), cast.bram, creativity=1, creation="The Eel Song")).is_repeat


def test_an_act_is_unchanged_by_edits_to_the_sheet_and_the_list(cast):
    act = roll(cast, (5, 6), skills=["Jumping"], difficulties=[Pick("Light rain", -1)])
    teach(cast, cast.isolde, "Jumping", 9)
    assert Entry.objects.filter(situation="Light rain").update(situation="Hail") == 1
    assert rolled(act).summary == Act.objects.get().summary
    assert act.summary == "14, modest success (2d10 showing 5 and 6; Jumping +4; Light rain −1)"


@pytest.mark.parametrize("who", ["player1", "creator2", "stranger"])
def test_only_a_creator_of_the_land_rolls(cast, script_dice, who):
    attempt = Attempt(character=cast.isolde)
    with pytest.raises(PermissionDenied):
        roll_act(actor=getattr(cast, who), scene=cast.scene, attempt=attempt)
    script_dice(4)
    assert roll_act(actor=cast.creator, scene=cast.scene, attempt=attempt).rolled_by == cast.creator


def test_nobody_rolls_with_anothers_skill_or_order_or_out_of_range(cast):
    for borrowed in [{"skills": cast.bram.skills.all()}, {"order": cast.order(cast.bram)}]:
        attempt = Attempt(character=cast.isolde, **borrowed)
        with pytest.raises(PermissionDenied):
            roll_act(actor=cast.creator, scene=cast.scene, attempt=attempt)
    with pytest.raises(ValidationError, match="−3 to"):
        roll(cast, (), creativity=4)


def test_a_party_is_rolled_whole_or_not_at_all(cast, script_dice):
    orders = [cast.order(cast.isolde), cast.order(cast.bram)]
    withdraw_order(actor=cast.player2, order=orders[1])
    attempts = [Attempt(character=order.post.character, order=order) for order in orders]
    with pytest.raises(ValidationError, match="withdrawn"):
        roll_together(actor=cast.creator, scene=cast.scene, attempts=attempts)
    assert not Act.objects.exists()


def test_a_closed_scene_takes_no_roll(cast):
    close_scene(actor=cast.creator, scene=cast.scene)
    with pytest.raises(ValidationError, match="closed"):
        roll(cast, (4,))
