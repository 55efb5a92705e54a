import re

import pytest
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from characters.sheets import writes
from characters.species.models import Species
from kh_site.lands.writes import found_land
from tests.support.cast import trait
from tests.support.portraits import a_png
from tests.support.tab import Tab


def sheet(user, character):
    return Tab(user, character.get_absolute_url())


def skill_row(number, name, rank="", of=None):
    typed = {"name": name, "rank": rank, "trait": trait(of).public_id if of else ""}
    return {f"form-{number}-{field}": value for field, value in typed.items()}


def skills(character):
    return list(character.skills.values_list("name", "rank", "trait__name"))


def test_a_creator_makes_a_horse_whose_skill_has_inherited_dice(cast):
    tab = Tab(cast.creator, "/lands/saltmere/characters/").follow("New Character")
    tab.submit("Make the Character", name="bram")
    assert "already has Bram" in tab.text
    tab.submit(
        "Make the Character", name="Deacon", species=Species.objects.built_in("Horse").public_id
    )
    tab.follow("Set Skills").submit("Save", **skill_row(0, "Hauling", "+3", "Might"))
    assert "Hauling 3 Might 2d18" in tab.text
    assert "Unknown to Players" in tab.text
    assert "Deacon" not in Tab(cast.player1, "/lands/saltmere/characters/").text

    tab.follow("Name, species and Player").submit("Save", is_known="on")
    seen = Tab(cast.player1, "/lands/saltmere/characters/").follow("Deacon")
    assert not re.search("Horse|Hauling", seen.html)


def test_a_player_meets_no_number_until_they_ask(cast):
    on = {"actor": cast.creator, "character": cast.isolde}
    writes.note_condition(**on, name="Wounded", difficulty=-77)
    writes.set_trait_values(**on, values={trait("Gestalt").pk: 2})
    tab = sheet(cast.player1, cast.isolde)
    numbers = tab.page.select_one("details.numbers:not([open])").extract()
    assert "Jumping 4 Gracefulness 2d10" in numbers.get_text(" ", strip=True)
    rest = tab.page.main.get_text(" ", strip=True).replace("player1", "")
    assert "Jumping practised" in rest
    assert "Wounded" in rest
    assert not re.search(r"\d", rest)
    assert "−77" not in tab.html + tab.follow("History").html
    assert "Wounded −77" in sheet(cast.creator, cast.isolde).text


def test_skills_are_changed_renamed_and_removed_on_one_page(cast):
    rows = (
        skill_row(0, "Leaping", 5, "Agility")
        | skill_row(1, "", 2)
        | skill_row(3, "Lying", 1, "Psyche")
    )
    sheet(cast.creator, cast.isolde).follow("Set Skills").submit("Save", **rows)
    assert skills(cast.isolde) == [("Leaping", 5, "Agility"), ("Lying", 1, "Psyche")]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (("Lying", "11", "Psyche"), "from 1 to 10"),
        (("Lying", "", "Psyche"), "Give its Rank"),
        (("", "2", "Psyche"), "Give it a name"),
        (("JUMPING", "2", "Psyche"), "already on a row above"),
    ],
)
def test_one_bad_row_saves_none_and_keeps_them_all(cast, row, cause):
    before = skills(cast.isolde)
    tab = sheet(cast.creator, cast.isolde).follow("Set Skills")
    tab.submit("Save", **skill_row(1, "Swimming", 7, "Might"), **skill_row(2, *row))
    assert cause in tab.text
    assert tab.value("form-1-name") == "Swimming"
    assert skills(cast.isolde) == before


def test_a_stale_skills_page_leaves_a_newer_skill_alone(cast):
    tab = sheet(cast.creator, cast.isolde).follow("Set Skills")
    writes.set_skill(
        actor=cast.creator, character=cast.isolde, name="Lying", rank=1, trait=trait("Mind")
    )
    assert "Lying 1 Mind" in tab.submit("Save").text


def test_trait_values_must_average_and_are_shown_with_what_they_pass_down(cast):
    def typed(**values):
        return {f"trait-{trait(name).pk}": value for name, value in values.items()}

    tab = sheet(cast.creator, cast.isolde).follow("Set Traits")
    tab.submit("Save", **typed(Gestalt="+2", Strength="3", Form="4", Agility="0"))
    assert "add up to +7. To average Body’s +2 they must add up to +6." in tab.text
    assert not cast.isolde.trait_values.exists()
    tab.submit("Save", **typed(Strength="2"))
    assert "Form +4 Health +4 , inherited" in tab.text


def test_conditions_and_possessions_are_kept_on_the_sheet(cast):
    tab = sheet(cast.creator, cast.isolde)
    tab.submit("Note it", **{"condition-name": "Soaked", "condition-difficulty": "a lot"})
    assert tab.page.select_one("#conditions details[open] .errorlist")
    tab.submit("Note it", **{"condition-difficulty": "– 1"})
    tab.submit("Give it", **{"possession-name": "An oar"})
    assert "Soaked −1" in tab.text
    assert "An oar" in sheet(cast.player1, cast.isolde).text
    tab.submit("Lift Soaked").submit("Take An oar")
    assert not re.search("Soaked|An oar", sheet(cast.player1, cast.isolde).text)


def test_a_description_is_previewed_saved_and_never_lost(cast):
    tab = sheet(cast.player1, cast.isolde).follow("Write a description")
    tab.submit("Preview", body="She is *tall*.")
    assert tab.page.select_one("#preview em").text == "tall"
    assert "tall" not in sheet(None, cast.isolde).text

    tab.submit("Save", tagline="A roof-runner", voice=7)
    assert sheet(None, cast.isolde).page.select_one(".prose.voice-7 em").text == "tall"
    secret = "[private]A spy.[/private]"
    tab.follow("Description and voice").submit("Save", body=secret)
    assert "A private passage cannot go here" in tab.text
    assert tab.value("body") == secret
    assert "She is *tall*." in tab.submit("Save", body="Short.").follow("History").text


def test_two_hands_on_one_text_lose_neither(cast):
    first, second = (
        sheet(cast.creator, cast.isolde).follow("Write the Creators’ notes") for _ in "12"
    )
    first.submit("Save", body="She is the heir.")
    second.submit("Save", body="She drowns.")
    assert "changed while you were writing" in second.text
    assert second.page.select_one(".changed-to").text.strip() == "She is the heir."
    assert second.value("body") == "She drowns."
    assert "She drowns." in second.submit("Save").text
    assert "She is the heir." in second.follow("History").text


def test_a_portrait_is_uploaded_shown_and_removed(cast):
    address = f"{cast.isolde.get_absolute_url()}portrait/"
    tab = sheet(cast.player1, cast.isolde).follow("Portrait")
    tab.submit("Upload", picture=SimpleUploadedFile("face.png", b"not a picture"))
    assert tab.page.select_one(".errorlist")
    tab.submit("Upload", picture=a_png(), alt="Soot on her nose")
    assert tab.page.select_one(f"img[src='{address}']")["alt"] == "Soot on her nose"
    assert Tab(url=address).response["Content-Type"] == "image/webp"
    tab.follow("Portrait").submit("Remove the portrait")
    assert Tab(url=address).status == 404


def test_a_retired_character_keeps_their_story_and_can_come_back(cast):
    cast.order(cast.isolde, "She leaps the gap.")
    sheet(cast.player1, cast.isolde).follow("Retire").submit("Retire")
    assert "She leaps the gap." in Tab(url=cast.scene.get_absolute_url()).text
    cast.isolde.refresh_from_db()
    with pytest.raises(ValidationError, match="has retired"):
        cast.order(cast.isolde, "She leaps again.")
    sheet(cast.creator, cast.isolde).submit("Bring back into play")
    cast.isolde.refresh_from_db()
    assert cast.order(cast.isolde, "She leaps again.").status == "waiting"


def test_a_character_goes_to_another_player_with_their_secrets(cast):
    cast.result("[private=Isolde]It was the abbot.[/private]")
    tab = sheet(cast.creator, cast.isolde).follow("Name, species and Player")
    tab.submit("Hand over", player="player2")
    story = cast.scene.get_absolute_url()
    assert "It was the abbot." in Tab(cast.player2, story).text
    assert "It was the abbot." not in Tab(cast.player1, story).text
    assert "Jumping" not in sheet(cast.player1, cast.isolde).html
    assert Tab(cast.player2, "/lands/saltmere/characters/").text.count("Yours") == 2
    assert "Handed to player2" in tab.follow("History").text


@pytest.mark.parametrize("page", ["/lands/saltmere/characters/", "{}", "{}history/", "{}skills/"])
def test_queries_do_not_grow_with_the_cast_or_the_sheet(cast, page):
    tab = Tab(cast.creator)

    def grow_and_count(number):
        on = {"actor": cast.creator, "character": cast.isolde}
        for name in (f"Extra {number} {n}" for n in range(number)):
            writes.create_character(
                actor=cast.creator, land=cast.land, name=name, player=cast.player2
            )
            writes.set_skill(**on, name=name, rank=1, trait=trait("Might"))
            writes.note_condition(**on, name=name)
            writes.give_possession(**on, name=name)
        with CaptureQueriesContext(connection) as queries:
            assert tab.get(page.format(cast.isolde.get_absolute_url())).status == 200
        return len(queries)

    assert grow_and_count(1) == grow_and_count(6)


@pytest.mark.parametrize("game", ["kingdoms", "krendel", "viviiix"])
def test_species_is_asked_for_and_shown_only_in_a_game_that_has_it(cast, game):
    land = found_land(actor=cast.creator, name="Elsewhere", game=game)
    wight = writes.create_character(actor=cast.creator, land=land, name="Wight")
    sheet = wight.get_absolute_url()
    for address in (sheet, f"{sheet}manage/", f"/lands/{land.slug}/characters/new/"):
        shown = Tab(cast.creator, address).page.main.get_text()
        assert bool(re.search("(?i)species|Human", shown)) == (game == "kingdoms")
    Tab(cast.creator, f"{sheet}manage/").submit("Save", name="Ghast")
    wight.refresh_from_db()
    assert (wight.name, wight.species.name) == ("Ghast", "Human")
