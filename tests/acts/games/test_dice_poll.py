"""A scene's page that is left open asks for new dice, and learns of none but its reader's."""

from tests.support.other_games import krendel_table, viviiix_table
from tests.support.tab import Tab


def ask(tab):
    """What the page's poll is answered."""
    url = tab.page.select_one("#dice > [hx-get]")["hx-get"]
    stamps = [field["value"] for field in tab.page.select("#dice [name=stamp]")]
    return tab.client.get(url, {"stamp": stamps})


def test_a_krendel_test_reaches_its_sides_and_no_other_player(cast):
    table = krendel_table(cast)
    hero, friend = table.in_scene(cast.player1), table.in_scene(cast.player2)
    assert ask(hero).status_code == 204
    table.attack(table.first, table.hero, 3, is_open=False)
    assert "Choose a defence" in ask(hero).text
    assert ask(friend).status_code == 204
    assert ask(table.in_scene(cast.player1)).status_code == 204


def test_a_choice_by_the_other_side_is_news(cast):
    table = krendel_table(cast)
    test = table.attack(table.hero, table.friend, 2)
    hero = table.in_scene(cast.player1)
    Tab(cast.player2, test.get_absolute_url()).submit("Let it through")
    assert "takes 4 damage" in ask(hero).text


def test_a_toss_reaches_its_player_and_a_secret_check_nobody(cast):
    table = viviiix_table(cast)
    hero, friend = table.in_scene(cast.player1), table.in_scene(cast.player2)
    table.desk().submit(
        "Roll", character=table.hero.public_id, skill="accuracy", threshold=9, tosser="secret"
    )
    assert table.scene.acts.count() == 1
    assert ask(hero).status_code == 204
    table.check()
    assert "Toss the d6" in ask(hero).text
    assert ask(friend).status_code == 204
