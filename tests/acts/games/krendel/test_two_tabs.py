"""Karma and successes are spent once, however the requests fall."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection

from acts.scenes.writes import open_scene
from tests.support.tab import Tab


def at_once(*presses):
    """Each is a tab, a button and what was typed. Returns the pages that come back."""
    ready = Barrier(len(presses))

    def press(tab, label, typed):
        sent = tab.fill(label, **typed)
        ready.wait()
        try:
            return tab.send(*sent).text
        finally:
            connection.close()

    with ThreadPoolExecutor(len(presses)) as pool:
        return list(pool.map(lambda each: press(*each), presses))


def test_a_stale_tab_spends_nothing(cast, table):
    table.give(table.hero, karma=3)
    test = table.attack(table.hero, table.friend, 2)
    one, other = (Tab(cast.player1, test.get_absolute_url()) for _ in range(2))
    one.submit("Add a success")
    assert "already been made" in other.submit("Add a success").text
    assert table.sheet(table.hero).karma == 2


@pytest.mark.django_db(transaction=True)
def test_racing_tabs_divide_the_successes_once(cast, table):
    test = table.attack(table.hero, table.first, 5, 9)
    tabs = [Tab(user, test.get_absolute_url()) for user in [cast.player1, cast.creator] * 2]
    pages = at_once(*((tab, "Spend them", {}) for tab in tabs))
    assert sum("already been made" in page for page in pages) == 3
    assert table.sheet(table.first).health == 5
    assert table.first.changes.filter(summary__contains="damage").count() == 1


@pytest.mark.django_db(transaction=True)
def test_one_karma_cannot_turn_misses_in_several_scenes(cast, table):
    table.give(table.hero, karma=1)
    scenes = [
        open_scene(actor=cast.creator, land=table.land, title=title, body="…", cast=[table.hero])
        for title in "ABCD"
    ]
    tests = [table.attack(table.hero, None, 8, scene=scene) for scene in scenes]
    tabs = [Tab(cast.player1, test.get_absolute_url()) for test in tests]
    pages = at_once(*((tab, "Turn the miss", {}) for tab in tabs))
    assert sum("8 against TN 8" in page for page in pages) == 1
    assert table.sheet(table.hero).karma == 0
