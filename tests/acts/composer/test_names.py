from characters.sheets.writes import create_character
from tests.support.tab import Tab


def offered(user, scene):
    """Each name that the composer is given, and whether the picker offers it."""
    box = Tab(user, scene.get_absolute_url()).page.select_one(".composer")
    characters = Tab(user, box["data-names"]).response.json()["characters"]
    return {one["name"]: one["mayRead"] for one in characters}


def test_a_writer_is_offered_only_the_characters_that_they_may_see(cast):
    create_character(actor=cast.creator, land=cast.land, name="The Abbot", is_known=False)
    assert offered(cast.player1, cast.scene) == {"Bram": True, "Isolde": False}
    assert offered(cast.creator, cast.scene) == {"Bram": True, "Isolde": True, "The Abbot": False}


def test_in_a_private_scene_the_picker_offers_only_those_who_are_there(cast):
    assert offered(cast.creator, cast.private_scene(cast.isolde)) == {"Isolde": True, "Bram": False}


def test_a_refusal_does_not_hint_at_a_character_whom_the_writer_has_not_met(cast):
    create_character(actor=cast.creator, land=cast.land, name="Morwenna", is_known=False)
    typed = "[private=Morwena]Hello?[/private]"
    player = Tab(cast.player1, cast.scene.get_absolute_url()).submit("Send order", body=typed)
    assert "No Character here is called “Morwena”. Check the spelling." in player.text
    assert player.value("body") == typed
    creator = Tab(cast.creator, cast.scene.get_absolute_url()).submit("Post", body=typed)
    assert "Did you mean Morwenna?" in creator.text
