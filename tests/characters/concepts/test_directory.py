import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from kh_site.lands.models import Land
from kh_site.lands.writes import found_land
from tests.support.tab import Tab


def names(tab):
    return [heading.text for heading in tab.page.select(".lands h2")]


def open_highfell(**card):
    Land.objects.filter(slug="highfell").update(takes_players=True, **card)


def test_a_members_only_land_is_listed_to_strangers_only_while_it_takes_players(cast):
    assert names(Tab(url="/lands/")) == ["Saltmere"]
    assert names(Tab(cast.creator2, "/lands/")) == ["Highfell", "Saltmere"]
    open_highfell(premise="A cold mystery.", content_notes="Grief.", turns_per_week=2)
    tab = Tab(url="/lands/")
    assert (
        "Taking Players Members only Highfell A cold mystery. Game Kingdoms and Honor "
        "Pace 2 turns a week Content notes Grief. Apply"
    ) in tab.text
    assert not tab.page.select("a[href='/lands/highfell/']")


@pytest.mark.parametrize(
    ("asked", "found"),
    [
        ({"q": "île COLD"}, ["Highfell"]),
        ({"q": "salt"}, ["Saltmere"]),
        ({"q": "(.*"}, []),
        ({"taking": "on"}, ["Highfell"]),
        ({"game": "kingdoms"}, ["Highfell", "Saltmere"]),
        ({"game": "chess", "q": "\0"}, ["Highfell", "Saltmere"]),
    ],
)
def test_the_directory_narrows(cast, asked, found):
    open_highfell(premise="A cold Île.")
    assert names(Tab(url="/lands/").submit("Find", **asked)) == found


def test_a_long_directory_is_paged_with_no_more_queries(cast):
    tab = Tab(cast.player1)
    with CaptureQueriesContext(connection) as few:
        tab.get("/lands/")
    expected = len(few)
    for number in range(25):
        found_land(actor=cast.creator, name=f"Land {number:02}", is_public=True)
    with CaptureQueriesContext(connection) as many:
        tab.get("/lands/")
    assert len(many) == expected
    assert names(tab.follow("Next")) == ["Land 24", "Saltmere"]
