from decimal import Decimal

import pytest

from acts.difficulty.finding import Finder
from acts.difficulty.matching.index import Index
from acts.difficulty.matching.quantities import read_quantity
from acts.difficulty.matching.same_situation import may_be_one
from acts.difficulty.matching.suggest import suggest
from acts.difficulty.matching.type_ahead import look_up
from acts.difficulty.matching.words import likeness_of, stem, terms_to_learn
from acts.difficulty.ruling import Ruling
from acts.difficulty.uses import Pick
from tests.support.difficulty import use
from tests.support.suggestions import (
    CHASE,
    CRYPT,
    INDEX,
    SAMPLE,
    ours,
    plain_stemming,
    read,
    recall,
)


@pytest.mark.parametrize("name", ["orders.tsv", "harder.tsv"])
def test_the_right_entries_are_among_the_five_with_their_quantity(name):
    found, total = recall(name, ours)
    assert found / total >= 0.95
    for row in read(name):
        offers = suggest([INDEX], row["order"])
        offered = [each.quantity for each in offers if each.situation in row["entries"]]
        assert list(filter(None, offered)) == list(filter(None, [row["quantity"]])), row["order"]


def test_on_orders_as_they_are_played_it_finds_what_stemming_misses_without_padding():
    found, total = recall("as-played.tsv", ours)
    assert recall("as-played.tsv", plain_stemming)[0] / total < 0.66
    assert found / total >= 0.95
    assert found / sum(len(ours(row["order"])) for row in read("as-played.tsv")) >= 0.45


def test_a_faint_hint_is_offered_alone_but_not_beside_a_plain_match():
    assert "Drunk" in ours("He lifts his tankard.")
    assert "Drunk" not in ours("Tankard in hand, he takes a running jump at the 16-foot gap.")


def test_a_past_order_teaches_through_its_subject_and_not_its_stray_words():
    index = Index({1: Ruling("Cursed", -2)})
    past = (
        "Isolde takes off her coat and boots, counts the steps to the barrow, mutters a prayer to"
        " her grandmother, breaks the wax seal, lifts the lid and draws out the pale king's crown,"
        " while the ravens watch from the thorn and the shepherd begs her to leave it alone."
    )
    lessons = [(1, " ".join(terms_to_learn(past)), "Isolde")]
    stray = (
        "Isolde hangs her coat by the kitchen hearth, pulls off her boots, greets the cook, asks"
        " for bread, cheese and onions, counts her wages twice, feeds the cat, writes a letter to"
        " the harbour master about the missing barrels, and settles in the window to darn a sock."
    )
    assert suggest([index], "I put on the pale crown from the barrow.", lessons)
    assert not suggest([index], stray, lessons)


def test_learning_does_not_follow_a_character_from_a_rainy_chase_to_a_crypt(cast, rain):
    for body in CHASE:
        order = cast.order(cast.isolde, body)
        use(cast.creator, cast.land, Pick("Light rain", -1, rain), order=order, text=body)
    finder = Finder(cast.land)
    assert [finder.suggest(talk) for talk in CRYPT] == [[]] * len(CRYPT)
    assert finder.suggest("Isolde runs on over the slates and gutters, after the thief.")


def test_a_word_that_two_characters_used_teaches_even_in_a_long_order():
    index, order = Index({1: Ruling("Cursed", -2)}), f"{CRYPT[0]} She takes up the crown."
    past = [" ".join(terms_to_learn(f"{body} The crown is cold.")) for body in CHASE[:2]]
    past = [" ".join(t for t in terms.split() if t not in ("cloak", "rapier")) for terms in past]
    assert suggest([index], order, [(1, past[0], "Isolde"), (1, past[1], "Bram")])
    assert not suggest([index], order, [(1, past[0], "Isolde"), (1, past[1], "Isolde")])


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Mounted, attacking a man on foot", "On foot, attacking a mounted man"),
        ("Guard chases a thief", "Thief chases a guard"),
        ("Elf fighting orc", "Orc fighting elf"),
        ("Dwarf against giant", "Giant against dwarf"),
        ("Archer mounted, target on foot", "Archer on foot, target mounted"),
    ],
)
def test_who_does_what_to_whom_makes_two_situations(first, second):
    assert likeness_of(first) != likeness_of(second)
    assert not may_be_one(first, second)


def test_other_changes_of_word_order_do_not():
    assert likeness_of("Rain, heavy") == likeness_of("Heavy rain")
    assert likeness_of("Small target, long range") == likeness_of("Long range, small target")
    assert likeness_of("Mounted, attacking a footman") == likeness_of("mounted attacking footman")


def test_a_count_is_read_past_a_possessive():
    offer = suggest([INDEX], "I am surrounded by five of the baron's men.")[0]
    assert (offer.situation, offer.quantity) == ("Outnumbered", "5")


def test_on_orders_kept_aside_it_finds_more_than_plain_stemming():
    assert recall("held-out.tsv", ours)[0] >= recall("held-out.tsv", plain_stemming)[0] + 12


def test_the_lexicon_serves_another_list_that_has_no_keywords():
    names = ["Poisoned", "Thick undergrowth", "Haggling", "Shackled", "Blazing heat", "Deciphering"]
    index = Index({number: Ruling(name, -1) for number, name in enumerate(names)})
    found = suggest([index], "With the adder's venom in me, I push through the brambles.")
    assert {each.situation for each in found} == {"Poisoned", "Thick undergrowth"}


@pytest.mark.parametrize(
    "words",
    [
        "armour armor armoured",
        "metre meters",
        "swim swam swimming",
        "travelling traveled",
        "recognise recognized",
        "defence defense",
        "grey gray",
        "knife knives",
        "manoeuvre maneuver",
        "plough plow",
    ],
)
def test_forms_and_spellings_meet(words):
    assert len(set(map(stem, words.split()))) == 1


def test_words_that_only_look_alike_stay_apart():
    assert stem("improve") != stem("improvised")
    assert stem("listen") != stem("listener")
    assert stem("lightning") != stem("lighting")
    assert likeness_of("Climbing a wall") == likeness_of("wall climb")
    assert likeness_of("Climbing with a rope") != likeness_of("Climbing without a rope")


@pytest.mark.parametrize(
    ("words", "offered"),
    [
        ("the 16-foot gap", "16"),
        ("forty feet", "40"),
        ("16ft", "16"),
        ("the 16' gap", "16"),
        ("twenty-five feet", "25"),
        ("a dozen feet", "12"),
        ("twelve and a half feet", "12.5"),
        ("the 18 1/2 foot gap", "18.5"),
        ("the 18-1/2-foot gap", "18.5"),
        ("18½ feet", "18.5"),
        ("18 ¾ feet", "18.75"),
        ("18 and 1/4 feet", "18.25"),
        ("3/4 of a yard", "0.75 yards"),
        ("at 50/50 odds, 14 feet", "14"),
        ("fifteen feet six inches", "15.5"),
        ("5 metres", "5 metres"),
        ("5m", "5 metres"),
        ("six yards", "6 yards"),
        ("five paces", ""),
        ("with 5 friends", ""),
        ("with a 30 pound pack", ""),
        ("and puts a foot on the sill", ""),
    ],
)
def test_a_quantity_is_picked_up_in_its_own_unit(words, offered):
    found = {each.situation: each.quantity for each in suggest([INDEX], f"She leaps {words}.")}
    assert found["Running jump"] == offered


def test_a_unit_is_no_clue_to_a_situation():
    assert not {"Narrow footing", "Forcing a barred door"} & set(ours("16 feet, and 9 pounds."))


def test_each_entry_takes_the_quantity_beside_its_own_words():
    order = "I clamber up forty feet of wall, get my breath, and then leap the 14-foot gap."
    found = {each.situation: each.quantity for each in suggest([INDEX], order)}
    assert (found["Climbing a wall"], found["Running jump"]) == ("40", "14")


@pytest.mark.parametrize(
    ("typed", "unit", "meant"),
    [
        ("sixteen", "feet", "16"),
        ("18 1/2", "feet", "18.5"),
        ("2½ yards", "feet", "7.5"),
        ("5 m", "feet", "16.4"),
        ("6 yards", "ft", "18"),
        ("5' 6\"", "feet", "5.5"),
        ("12 stone", "pounds", "168"),
        ("1 week", "days", "7"),
        ("4 foes", "foes", "4"),
        ("1,200", "yards", "1200"),
    ],
)
def test_the_quantity_box_converts(typed, unit, meant):
    assert read_quantity(typed, unit) == Decimal(meant)


def test_a_lands_own_entries_come_first_and_stand_in_for_followed_ones():
    own = Index({1: Ruling("Fog", -1), 2: Ruling("Slippery ground", -2)})
    theirs = Index({3: Ruling("Fog", -4, keywords="mist"), 4: Ruling("Mist", -2)}, followed={3, 4})
    assert [each.id for each in suggest([theirs, own], "Mist and fog, and mud.")] == [1, 2, 4]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("runing jmup", "Running jump"),
        ("slipery", "Slippery ground"),
        ("dar", "Darkness"),
        ("drakn", "Darkness"),
        ("drizzle", "Light rain"),
        ("armor", "Swimming in armour"),
        ("good lock", "Picking a good lock"),
    ],
)
def test_type_ahead_forgives(typed, meant):
    assert SAMPLE[look_up([INDEX], typed, 5)[0]].situation == meant


@pytest.mark.parametrize(
    "text", ["", "zzzzqq", "\0", "1" * 5000, "𝟙 ½ ² '", "one " * 9000], ids=len
)
def test_nonsense_finds_nothing(text):
    assert suggest([INDEX], text) == []
    assert look_up([INDEX], text.replace("one", "qq"), 5) == []
