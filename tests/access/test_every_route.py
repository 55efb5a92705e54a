import re

import pytest
from django.core.cache import cache
from django.db import connection, transaction
from django.test import Client, override_settings
from django.test.utils import CaptureQueriesContext
from django.urls import URLResolver, get_resolver, reverse

from tests.access.table import ANYONE, SIGNED_IN, every_route, make_world

WRITE = re.compile(r'\s*(?:INSERT INTO|UPDATE|DELETE FROM) "?+(?!django_session)')


@pytest.fixture(scope="module")
def world(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock(), transaction.atomic():
        world = make_world()
        # One client for all, since making one and signing in cost more than most requests.
        world.client, world.sessions = Client(), {"visitor": ""}
        for who in SIGNED_IN:
            world.client.cookies.clear()
            world.client.force_login(getattr(world, who))
            world.sessions[who] = world.client.cookies["sessionid"].value
        yield world
        transaction.set_rollback(True)


def route_names(patterns):
    for pattern in patterns:
        if isinstance(pattern, URLResolver):
            yield from route_names(pattern.url_patterns)
        else:
            yield pattern.name or str(pattern.pattern)


def test_every_route_is_in_the_table():
    assert set(route_names(get_resolver().url_patterns)) == {r.name for r in every_route()}


def ask(world, route, who, method):
    """The response's status and all that it carries, and whether it wrote anything."""
    cache.clear()
    client = world.client
    client.cookies.clear()
    if world.sessions[who]:
        client.cookies["sessionid"] = world.sessions[who]
    url = reverse(route.name, args=route.args(world))
    data = route.data(world) if method == "post" else {}
    with CaptureQueriesContext(connection) as queries:
        response = getattr(client, method)(url, data, query_params=route.query(world))
        body = response.getvalue()
    location = response.get("Location", "")
    is_turned_away = location.startswith(reverse("account_login") + "?next=")
    status = 401 if is_turned_away else response.status_code
    carried = f"{response.headers} {response.cookies} {body.decode(errors='replace')}"
    return status, carried, any(WRITE.match(query["sql"]) for query in queries)


@pytest.mark.django_db
@pytest.mark.parametrize("route", every_route(), ids=str)
def test_a_route_serves_those_in_the_table_and_keeps_secrets(world, route):
    for method in ("get", "post"):
        for who in sorted(ANYONE):
            with override_settings(**route.settings), transaction.atomic():
                status, carried, wrote = ask(world, route, who, method)
                transaction.set_rollback(True)
            what = f"{method.upper()} as {who} gave {status}"
            if who in getattr(route, method):
                assert status < 400, what
            else:
                assert status in (401, 403, 404, 405), what
                assert not wrote, f"{what}, but wrote to the database"
            leaked = [
                w for w, readers in world.secrets.items() if who not in readers and w in carried
            ]
            assert not leaked, what
