"""A scene's page that is left open asks for new dice, and learns of none but its reader's."""

from acts.games.viviiix.game import FALLEN_SHOWN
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


def test_a_check_that_is_called_off_loses_its_button_on_an_open_page(cast):
    table = viviiix_table(cast)
    table.check()
    hero = table.in_scene(cast.player1)
    table.desk().submit("Call the check off")
    news = ask(hero).text
    assert "Called off" in news
    assert "Toss the d6" not in news
    assert ask(table.in_scene(cast.player1)).status_code == 204


def test_so_does_one_that_is_too_old_to_be_listed(cast):
    table = viviiix_table(cast)
    table.check()
    for _ in range(FALLEN_SHOWN):
        table.check(tosses_now=True)
    hero = table.in_scene(cast.player1)
    table.desk().submit("Call the check off")
    assert ask(hero).status_code == 200
    assert "Toss the d6" not in ask(hero).text


def test_a_counter_that_is_no_longer_free_is_news(cast):
    table = krendel_table(cast)
    table.attack(table.first, table.hero, 3)
    hero, friend = table.in_scene(cast.player1), table.in_scene(cast.player2)
    table.desk().submit("Spend Hild’s counter")
    assert "costs your action" in ask(hero).text
    assert ask(friend).status_code == 204
