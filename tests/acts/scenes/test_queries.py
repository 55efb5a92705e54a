"""What a page or a post costs does not grow with the scene."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.support.tab import Tab


def play(cast, turns):
    for turn in range(turns):
        orders = [cast.order(one, f"Turn {turn} of {turns}.") for one in (cast.isolde, cast.bram)]
        cast.result(f"Turn {turn}. [private=Isolde, Bram]Psst.[/private]", orders)


def queries_of(action):
    with CaptureQueriesContext(connection) as queries:
        action()
    return len(queries)


@pytest.mark.parametrize(("query", "most"), [("", 8), ("?page=last", 11)])
def test_a_page_of_a_scene_takes_eleven_queries_at_most(cast, query, most):
    counts = []
    for turns in (9, 20):
        play(cast, turns)
        tab = Tab(cast.player1, cast.scene.get_absolute_url() + query)
        counts.append(queries_of(lambda tab=tab: tab.get(tab.url)))
    assert counts[0] == counts[1] <= most


def test_an_idle_poll_takes_four_queries(cast):
    tab = Tab(cast.player1, cast.scene.get_absolute_url())
    url = tab.page.select_one("#poll")["hx-get"]
    assert queries_of(lambda: tab.client.get(url)) == 4


def test_sending_an_order_and_listing_scenes_cost_the_same_in_a_long_story(cast):
    counts = []
    for turns in (1, 12):
        play(cast, turns)
        for number in range(turns):
            cast.private_scene(cast.isolde, title=f"Room {number}")
        tab = Tab(cast.player1, f"{cast.scene.get_absolute_url()}?page=last")
        _, url, data = tab.fill("Send order", body=f"After {turns}.")
        sending = queries_of(lambda tab=tab, url=url, data=data: tab.client.post(url, data))
        counts.append((sending, queries_of(lambda tab=tab: tab.get("/lands/saltmere/"))))
    assert counts[0] == counts[1]
