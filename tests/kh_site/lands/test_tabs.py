"""The bar above a Land's pages: five tabs, and a menu for its Creators."""

import pytest

from kh_site.lands.models import Land
from tests.support.tab import Tab

TABS = ["Story", "Characters", "Lore", "Table talk", "Members"]
MENU = {
    "Difficulty": "/lands/saltmere/difficulty/",
    "Species": "/lands/saltmere/species/",
    "Record of rolls": "/desk/lands/saltmere/record/",
    "Pace of play": "/desk/lands/saltmere/pulse/",
    "Reports and pauses": "/desk/lands/saltmere/care/",
    "Settings": "/lands/saltmere/settings/",
}


def links(user, where):
    page = Tab(user, "/lands/saltmere/").page
    return [link.text for link in page.select(f".land-bar {where} a")]


def test_everyone_has_five_tabs_and_only_its_creators_the_menu(cast):
    assert (links(cast.creator, ".tabs"), links(cast.creator, ".menu")) == (TABS, [*MENU])
    for user in (cast.player1, cast.creator2, None):
        assert (links(user, ".tabs"), links(user, ".menu")) == (TABS, [])


def test_a_player_gets_a_link_to_lists_that_are_shown(cast):
    Land.objects.update(shows_difficulty=True)
    assert links(cast.player1, ".tabs") == [*TABS, "Difficulty"]
    assert links(None, ".tabs") == TABS


@pytest.mark.parametrize("label", MENU)
def test_a_page_of_the_menu_bears_its_label_and_is_marked(cast, label):
    tab = Tab(cast.creator, "/lands/saltmere/").follow(label)
    assert tab.url.endswith(MENU[label])
    assert label in tab.page.h1.text
    assert [link.text for link in tab.page.select(".land-bar [aria-current]")] == [label]
