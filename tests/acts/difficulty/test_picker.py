from decimal import Decimal

import pytest
from bs4 import BeautifulSoup
from django.core.exceptions import PermissionDenied
from django.http import QueryDict
from django.template.loader import render_to_string

from acts.difficulty.models import Entry, Use
from acts.difficulty.picker import Pick, Picker
from acts.difficulty.ruling import Ruling
from tests.support.difficulty import JUMP, add, use


def picker(land, *ticked, text="", offers=(), **fields):
    data = QueryDict(mutable=True)
    data.setlist("difficulty-pick", [entry.public_id for entry in ticked])
    data.update({f"difficulty-{name.replace('_', '-')}": value for name, value in fields.items()})
    return Picker(land, data, text=text, offers=offers)


def page(of, template="_picker.html"):
    html = render_to_string(f"acts/difficulty/{template}", {"picker": of})
    return BeautifulSoup(html, "html.parser")


def values(of):
    return [(pick.label, pick.value) for pick in of.picks]


@pytest.mark.parametrize(
    ("feet", "value"), [(0, 0), (12, 0), (13, 0), (14, -1), (15, -1), (16, -2)]
)
def test_a_running_jump_scales_in_whole_steps(feet, value):
    assert JUMP.value_at(feet) == value


def test_a_jump_of_sixteen_feet_in_light_rain_is_minus_three(cast, jump, rain):
    picked = picker(cast.land, jump, rain, **{f"quantity-{jump.public_id}": "16"})
    assert picked.is_valid()
    assert values(picked) == [("Running jump, 16 feet", -2), ("Light rain", -1)]
    assert sum(pick.value for pick in picked.picks) == -3


def test_a_suggestion_comes_unticked_with_the_orders_quantity(cast, jump, rain):
    shown = page(picker(cast.land, text="She leaps the sixteen-foot gap."))
    assert [row["data-entry"] for row in shown.select(".pick")] == [jump.public_id]
    assert shown.select_one(".pick-quantity input")["value"] == "16"
    assert shown.select_one(".chip b").text == "−2"
    assert not shown.select("[checked]")


def test_metres_are_converted_for_an_entry_in_feet(cast, jump):
    shown = page(picker(cast.land, text="She leaps the 5 metres."))
    assert shown.select_one(".pick-quantity input")["value"] == "5 metres"
    assert "= 16.4 feet" in shown.text
    picked = picker(cast.land, jump, **{f"quantity-{jump.public_id}": "5 metres"})
    assert values(picked) == [("Running jump, 16.4 feet", -2)]


@pytest.mark.parametrize("typed", ["", "far", "-3", "5 kg", "9 paces", "1.234", "9" * 40, "999999"])
def test_a_bad_quantity_is_refused_beside_its_box_and_kept(cast, jump, typed):
    picked = picker(cast.land, jump, **{f"quantity-{jump.public_id}": typed})
    assert not picked.is_valid()
    assert picked.picks == []
    assert page(picked).select_one("[aria-invalid]")["value"] == typed
    assert page(picked, "_picker_updates.html").select(".errorlist")


@pytest.mark.parametrize(
    ("fields", "wrong"),
    [
        ({"label_0": "Fog"}, "value"),
        ({"value_0": "-1"}, "label"),
        ({"label_0": "Fog", "value_0": "lots"}, "value"),
        ({"label_0": "F" * 121, "value_0": "1"}, "label"),
        ({"label_0": "Fog", "value_0": "1", "per_0": "0"}, "per"),
        ({"label_0": "Fog", "value_0": "1", "per_0": "2"}, "quantity"),
    ],
)
def test_half_a_ruling_is_refused_at_the_field_that_is_wrong(cast, fields, wrong):
    picked = picker(cast.land, **fields)
    assert not picked.is_valid()
    assert page(picked).select_one("[aria-invalid]")["name"] == f"difficulty-{wrong}-0"


def test_another_lands_entry_cannot_be_picked(cast):
    theirs = add(cast.creator2, cast.other_land, Ruling("Their secret", -1))
    picked = picker(cast.land, theirs)
    assert not picked.is_valid()
    assert "Their secret" not in page(picked).text


def test_a_new_ruling_is_kept_held_back_and_offered_next_time(cast):
    scale = {"per_0": "2", "unit_0": "feet", "beyond_0": "12", "quantity_0": "16"}
    picked = picker(cast.land, label_0="Running jump", value_0="− 1", **scale)
    use(cast.creator, cast.land, *picked.picks)
    entry = Entry.objects.get()
    assert (entry.ruling.rule, entry.is_held) == ("−1 for every 2 feet beyond 12", True)
    assert Use.objects.values_list("value", "quantity").get() == (-2, 16)
    assert "Running jump" in page(picker(cast.land)).select_one("[aria-label='Most used']").text


def test_a_label_that_names_an_entry_is_a_use_of_it(cast, jump, rain):
    use(cast.creator, cast.land, Pick("light  RAIN", -2), Pick("Running jump, 18 feet", -3))
    assert Entry.objects.count() == 2
    assert rain.uses.values_list("value", "listed_value").get() == (-2, -1)
    assert jump.uses.get().quantity == Decimal(18)


def test_the_panel_says_what_was_ruled_before(cast, rain):
    for value in (-3, -1, -1, -1, -1):
        use(cast.creator, cast.land, Pick("Light rain", value, rain))
    picked = picker(cast.land, rain, **{f"value-{rain.public_id}": "-2"})
    assert values(picked) == [("Light rain", -2)]
    assert "The list gives −1. You ruled −1 the last four times." in page(picked).text


def test_a_correction_replaces_its_acts_uses(cast, jump, rain):
    use(cast.creator, cast.land, Pick("Light rain", -1, rain), act="one")
    use(cast.creator, cast.land, Pick("Running jump, 16 feet", -2), act="one")
    assert dict(Entry.objects.values_list("situation", "use_count")) == {
        "Light rain": 0,
        "Running jump": 1,
    }


def test_only_a_creator_of_the_land_records_a_use(cast):
    for outsider in (cast.player1, cast.creator2):
        with pytest.raises(PermissionDenied):
            use(outsider, cast.land, Pick("Fog", -2))


def test_picks_can_be_put_back_into_a_picker(cast, jump):
    picks = [Pick("Running jump, 16 feet", -4, jump, Decimal(16)), Pick("Fog", -2)]
    again = Picker(cast.land, Picker.data_for(picks))
    assert values(again) == [("Running jump, 16 feet", -4), ("Fog", -2)]


def test_a_condition_is_offered_and_counts_once_ticked(cast):
    offers = [("Wounded", -2)]
    assert picker(cast.land, offers=offers).picks == []
    key = page(picker(cast.land, offers=offers)).select_one("[name=difficulty-offer]")["value"]
    assert values(picker(cast.land, offers=offers, offer=key)) == offers


def test_the_search_box_works_by_a_plain_post(cast, jump, rain):
    assert (
        "Light rain" in page(picker(cast.land, find="ligth rian")).select_one("[data-found]").text
    )


def test_an_entry_is_learnt_from_the_orders_it_was_used_on(cast, rain):
    order = "Isolde hums to the glimmerwisps over the weir."
    assert not page(picker(cast.land, text=order)).select("[aria-label=Suggested]")
    use(cast.creator, cast.land, Pick("Light rain", -1, rain), text="The glimmerwisps are out.")
    assert (
        "Light rain"
        in page(picker(cast.land, text=order)).select_one("[aria-label=Suggested]").text
    )


def test_an_entry_that_is_typed_is_not_offered_and_never_counts_twice(cast):
    rain = add(cast.creator, cast.land, Ruling("Light rain", -1))
    typed = {"label_0": "light rain", "value_0": "-1"}
    offered = picker(cast.land, text="She runs through the rain.")
    assert [row.entry for row in offered.groups["suggested"]] == [rain]
    once = picker(cast.land, text="She runs through the rain.", **typed)
    assert (once.is_valid(), [rows for rows in once.groups.values() if rows]) == (True, [])
    twice = picker(cast.land, rain, **typed)
    assert not twice.is_valid()
    assert "“Light rain” is ticked and typed, and would count twice." in page(twice).text
