"""Every page in the table of routes: on a phone, in both themes, with no error logged."""

import pytest
from django.test import override_settings
from django.urls import reverse

from tests.access.table import every_route, make_world
from tests.support.chromium import PHONE, accessibility_faults, sign_in

#: Whoever sees the most of a page looks at it.
READERS = ["creator", "player1", "player2", "creator2", "administrator", "stranger", "visitor"]
PARTS = 4


@pytest.mark.parametrize("part", range(PARTS))
def test_axe_finds_nothing_on_any_page(visit, live_server, part):
    world, page, faults = make_world(), visit(None, "/help/", PHONE), []
    for route in [route for route in every_route() if route.is_page and route.get][part::PARTS]:
        # Afresh each time, as some pages sign their reader out.
        who = next(name for name in READERS if name in route.get)
        sign_in(page.context, getattr(world, who), live_server.url)
        with override_settings(**route.settings):
            page.goto(reverse(route.name, args=route.args(world), query=route.query(world)))
        assert "/login/?next=" not in page.url, route
        faults += [f"{route}: {fault}" for fault in accessibility_faults(page) + page.errors]
        page.errors.clear()
    assert not faults, "\n".join(faults)
