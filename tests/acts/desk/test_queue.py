from django.db import connection
from django.test.utils import CaptureQueriesContext

from acts.desk.queue import PAGE
from acts.desk.queued import ORDERS_SHOWN
from acts.scenes.models import Order
from acts.scenes.writes import open_scene
from characters.sheets.writes import create_character
from kh_site.lands.writes import admit_player, found_land
from tests.support.desk import at_desk, desk_path, roll
from tests.support.tab import Tab


def excerpts(tab):
    return [one.text for one in tab.page.select(".queue .excerpt")]


def order_in(cast, land, body):
    admit_player(actor=land.keeper, land=land, user=cast.player1)
    wren = create_character(actor=land.keeper, land=land, name="Wren", player=cast.player1)
    scene = open_scene(actor=land.keeper, land=land, title="Far off", body="Hills.", cast=[wren])
    return cast.order(wren, body, scene)


def test_one_queue_holds_the_orders_of_all_of_a_creators_lands_oldest_first(cast):
    cast.order(cast.isolde, "First.")
    order_in(cast, cast.other_land, "Another Creator’s.")
    order_in(cast, found_land(actor=cast.creator, name="Farholt"), "Second.")
    cast.order(cast.bram, "Third.")
    assert excerpts(Tab(cast.creator, "/desk/")) == ["First.", "Second.", "Third."]
    assert excerpts(Tab(cast.player1, "/desk/")) == []

    tab = at_desk(cast).submit("No Act").submit("No Act").follow("Next scene: Far off")
    assert "Second." in tab.text


def test_a_long_queue_is_paged_and_any_order_in_it_can_be_opened_and_answered(cast):
    count = max(PAGE, ORDERS_SHOWN) + 2
    orders = [cast.order(cast.isolde, f"Step {number}.") for number in range(count)]
    tab = Tab(cast.creator, "/desk/")
    assert f"{count} orders are waiting" in tab.text
    shown = excerpts(tab) + excerpts(tab.follow("Later orders"))
    assert shown == [f"Step {number}." for number in range(count)]

    tab = at_desk(cast, orders[-1])
    assert f"{count - ORDERS_SHOWN} more will come up" in tab.text
    tab.submit("No Act").submit("No Act")
    assert len(tab.page.select(".queued-orders a")) == ORDERS_SHOWN + 2
    tab.submit("Publish", body="She arrives.")
    assert list(Order.objects.waiting()) == orders[1:-1]


def test_no_page_makes_more_queries_as_orders_and_acts_grow(cast):
    pages = [
        "/desk/",
        desk_path(cast),
        desk_path(cast, mode="party"),
        "/desk/lands/saltmere/record/",
    ]
    tab = Tab(cast.creator)

    def queries_after(numbers):
        for number in numbers:
            for character in (cast.isolde, cast.bram):
                roll(cast, (5,), order=cast.order(character, f"Step {number}."))
        counts = []
        for page in pages:
            tab.client.get(page)
            with CaptureQueriesContext(connection) as queries:
                assert tab.client.get(page).status_code == 200
            counts.append(len(queries))
        return counts

    cast.order(cast.isolde)
    few = queries_after(range(1))
    assert queries_after(range(1, 4)) == few
    # More orders than a page shows take a count, however many they are.
    many = queries_after(range(4, ORDERS_SHOWN))
    assert [more - less for more, less in zip(many, few, strict=True)] == [1, 1, 1, 0]
    assert queries_after(range(ORDERS_SHOWN, ORDERS_SHOWN + 4)) == many
