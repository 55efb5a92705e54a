"""Two people edit one thing from pages that were opened together."""

import pytest

from acts.difficulty.models import Entry
from acts.difficulty.writes import home_list, release_entries
from characters.sheets.writes import remove_skill, set_skill, set_trait_values
from characters.species.writes import add_trait, create_species, set_dice
from kh_site.lands.models import Land
from kh_site.sharing.models import Audience
from kh_site.sharing.writes import follow, share
from tests.support.cast import trait
from tests.support.difficulty import RAIN, add
from tests.support.tab import Tab


def two_tabs(cast, path):
    return Tab(cast.creator, path), Tab(cast.creator, path)


@pytest.fixture
def rain(cast):
    entry = add(cast.creator, cast.land, RAIN)
    release_entries(actor=cast.creator, of=entry.list, entries=[entry])
    share(actor=cast.creator, work=entry.list, audience=Audience.ALL)
    follow(actor=cast.creator2, land=cast.other_land, source=entry.list)
    return f"{entry.get_absolute_url()}edit/"


def test_saving_a_note_leaves_anothers_new_value_for_followers_too(cast, rain):
    first, second = two_tabs(cast, rain)
    second.submit("Save", modifier="-3")
    first.submit("Save", notes="Only outdoors.")
    assert list(Entry.objects.values_list("modifier", "notes")) == [(-3, "Only outdoors.")] * 2


def test_two_changes_of_one_value_stop_the_second_once_and_keep_all_that_was_typed(cast, rain):
    first, second = two_tabs(cast, rain)
    second.submit("Save", modifier="-3", category="Sky")
    first.submit("Save", modifier="-2", notes="Only outdoors.")
    assert first.changed_to == ["-3"]
    assert [first.value(name) for name in ("modifier", "category")] == ["-2", "Sky"]
    assert Entry.objects.filter(modifier=-3, notes="").count() == 2
    first.submit("Save")
    assert Entry.objects.filter(modifier=-2, category="Sky", notes="Only outdoors.").count() == 2


def test_the_same_change_made_twice_stops_nobody(cast, rain):
    for tab in two_tabs(cast, rain):
        assert tab.submit("Save", modifier="-3").changed_to == []


def test_what_another_typed_is_shown_as_text(cast, rain):
    first, second = two_tabs(cast, rain)
    second.submit("Save", notes="<b>wet</b>")
    assert first.submit("Save", notes="dry").changed_to == ["<b>wet</b>"]


def test_a_follower_who_saves_a_description_overrides_none_of_the_owners_new_dice(cast):
    gestalt = trait("Gestalt")
    otter = create_species(
        actor=cast.creator2, land=cast.other_land, name="Otter", sides={gestalt.pk: 6}
    )
    share(actor=cast.creator2, work=otter, audience=Audience.ALL)
    ours = follow(actor=cast.creator, land=cast.land, source=otter)
    tab = Tab(cast.creator, ours.url_in(cast.land))
    fins = add_trait(actor=cast.creator2, land=cast.other_land, name="Swimming", parent=gestalt)
    set_dice(actor=cast.creator2, species=otter, sides={gestalt.pk: 8, fins.pk: 18})
    tab.submit("Save", description="Sleek.")
    ours.refresh_from_db()
    assert (ours.description, ours.overrides) == ("Sleek.", [])
    assert sorted(ours.own_sides().values()) == [8, 18]


def test_an_old_settings_page_does_not_make_a_land_public_again(cast):
    first, second = two_tabs(cast, "/lands/saltmere/settings/")
    second.submit("Save", is_public="members", takes_players="on")
    first.submit("Preview", premise="Salt.").submit("Save")
    land = Land.objects.get(pk=cast.land.pk)
    assert (land.is_public, land.takes_players, land.premise) == (False, True, "Salt.")


def test_a_preview_does_not_swallow_a_clash(cast):
    first, second = two_tabs(cast, "/lands/saltmere/settings/")
    second.submit("Save", premise="Iron.")
    assert first.submit("Preview", premise="Salt.").changed_to == ["Iron."]


def test_an_old_page_does_not_share_a_list_again(cast, rain):
    own = home_list(cast.land)
    first, second = two_tabs(cast, f"/library/difficulty/{own.public_id}/share/")
    second.submit("Save sharing", audience=Audience.NOBODY)
    first.submit("Save sharing")
    own.refresh_from_db()
    assert own.audience == Audience.NOBODY


def skills(cast):
    return dict(cast.isolde.skills.values_list("name", "rank"))


def test_a_page_of_skills_saves_only_its_own_changes(cast):
    tab = Tab(cast.creator, f"{cast.isolde.get_absolute_url()}skills/")
    rows = [tab.value(f"form-{number}-name") for number in (0, 1)]
    remove_skill(actor=cast.creator, skill=cast.isolde.skills.get(name="Climbing"))
    for name, rank in [("Archery", 3), ("Jumping", 7)]:
        set_skill(
            actor=cast.creator, character=cast.isolde, name=name, rank=rank, trait=trait("Might")
        )
    new = {"form-2-name": "Singing", "form-2-rank": "1", "form-2-trait": trait("Mind").public_id}
    tab.submit("Save", **new)
    assert sorted(rows) == ["Climbing", "Jumping"]
    assert skills(cast) == {"Archery": 3, "Jumping": 7, "Singing": 1}


def test_a_skill_that_both_added_is_shown_before_it_is_replaced(cast):
    tab = Tab(cast.creator, f"{cast.isolde.get_absolute_url()}skills/")
    set_skill(
        actor=cast.creator, character=cast.isolde, name="Singing", rank=5, trait=trait("Mind")
    )
    new = {"form-2-name": "Singing", "form-2-rank": "1", "form-2-trait": trait("Mind").public_id}
    assert (tab.submit("Save", **new).changed_to, skills(cast)["Singing"]) == (["5"], 5)
    tab.submit("Save")
    assert skills(cast) == {"Climbing": 2, "Jumping": 4, "Singing": 1}


def test_trait_values_from_two_pages_are_both_kept(cast):
    tab = Tab(cast.creator, f"{cast.isolde.get_absolute_url()}traits/")
    set_trait_values(actor=cast.creator, character=cast.isolde, values={trait("Gestalt").pk: 1})
    typed = {"Might": 3, "Mass": -1}
    tab.submit("Save", **{f"trait-{trait(name).pk}": value for name, value in typed.items()})
    assert dict(cast.isolde.trait_values.values_list("trait__name", "value")) == typed | {
        "Gestalt": 1
    }


def test_a_trait_that_was_renamed_meanwhile_is_not_deleted_under_its_old_name(cast):
    own = add_trait(actor=cast.creator, land=cast.land, name="Swimming", parent=trait("Body"))
    first, second = two_tabs(cast, "/lands/saltmere/species/")
    second.submit("Rename", name="Diving")
    assert "has been renamed “Diving”" in first.submit("Delete").text
    own.refresh_from_db()
    first.submit("Delete")
    assert not cast.land.traits.exists()
