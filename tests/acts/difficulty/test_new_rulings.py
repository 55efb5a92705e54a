"""What the Land keeps of a ruling that is made, and corrected, at the desk."""

import pytest

from acts.desk.models import Act
from acts.difficulty.models import Entry
from acts.difficulty.ruling import Ruling
from acts.difficulty.uses import Pick
from acts.games.kingdoms.attempt import Attempt
from acts.games.kingdoms.writes import roll_together
from tests.acts.difficulty.test_importing import rules
from tests.acts.difficulty.test_picker import page, picker, values
from tests.support.cast import trait
from tests.support.difficulty import add, use
from tests.support.tab import Tab


def roll(cast, pick, *characters):
    attempts = [
        Attempt(character=each, trait=trait("Might"), difficulties=[pick])
        for each in characters or [cast.isolde]
    ]
    return roll_together(actor=cast.creator, scene=cast.scene, attempts=attempts)


def correct(cast, act, **typed):
    tab = Tab(cast.creator, act.get_absolute_url()).follow("Correct or re-roll")
    fields = {f"correct-{name}-0": text for name, text in typed.items()}
    return tab.submit("Save the correction", **fields)


@pytest.mark.parametrize(
    "typed",
    [
        {"label_0": "Jump", "value_0": "-1 per 2 ft over 12"},
        {"label_0": "Jump: –1 for every 2 full ft beyond 12"},
    ],
)
def test_a_new_ruling_takes_a_scale_in_words(cast, typed):
    assert "How many ft?" in page(picker(cast.land, **typed)).text
    picked = picker(cast.land, quantity_0="16", **typed)
    assert values(picked) == [("Jump, 16 ft", -2)]
    use(cast.creator, cast.land, *picked.picks)
    assert rules() == {"Jump": "−1 for every 2 ft beyond 12"}


def test_an_entry_follows_the_correction_of_its_only_act(cast):
    [act] = roll(cast, Pick("Uphil", 3))
    correct(cast, act, value="-3")
    assert rules() == {"Uphil": "−3"}
    correct(cast, act, label="Uphill")
    assert rules() == {"Uphill": "−3"}
    roll(cast, Pick("Uphill", -3))
    correct(cast, act, value="-5")
    assert rules() == {"Uphill": "−3"}


def test_an_entry_that_the_act_did_not_make_stays_when_it_is_corrected(cast, rain):
    [act] = roll(cast, Pick("Light rain", -1, rain))
    correct(cast, act, value="-3")
    assert rules() == {"Light rain": "−1"}


def test_a_scale_under_a_flat_entrys_name_is_kept_and_another_is_for_once(cast, rain, jump):
    scale = {"value_0": "-1 per 2 hours", "quantity_0": "6"}
    picked = picker(cast.land, label_0="Light rain", **scale)
    assert "kept as “Light rain (scaling)”" in page(picked).text
    use(cast.creator, cast.land, *picked.picks)
    assert rules()["Light rain"] == "−1"
    assert rules()["Light rain (scaling)"] == "−1 for every 2 hours"
    assert "for this once" in page(picker(cast.land, label_0="Running jump", **scale)).text


def test_a_partys_roll_is_one_precedent_even_after_a_correction(cast):
    acts = roll(cast, Pick("Dark", -2), cast.isolde, cast.bram)
    entry = Entry.objects.get()
    assert entry.use_count == 1
    assert "You ruled −2 last time." in page(picker(cast.land, entry)).text
    correct(cast, acts[0], value="-4")
    assert rules() == {"Dark": "−2"}
    correct(cast, acts[1], value="-4")
    entry.refresh_from_db()
    assert (entry.modifier, entry.use_count, entry.recent) == (-4, 1, [[-4, None]])


def test_an_act_with_a_long_scaling_entry_and_a_large_value_can_be_corrected(cast):
    entry = add(cast.creator, cast.land, Ruling("x" * 117, -1, 1, "feet"))
    [pick] = picker(cast.land, entry, **{f"quantity-{entry.public_id}": "1200"}).picks
    [act] = roll(cast, pick)
    correct(cast, act, value="-1100")
    assert "−1100" in Act.objects.get().summary
    assert Entry.objects.get().recent == [[-1100, "1200.00"]]


def test_an_unticked_entry_forgets_its_value_for_once(cast, rain):
    shown = page(picker(cast.land, find="rain", **{f"value-{rain.public_id}": "-5"}))
    assert shown.select_one(".pick-other input")["value"] == ""
