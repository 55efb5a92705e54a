"""Every page, asked for while another connection holds SQLite's write lock."""

from django.db import OperationalError, connection
from django.test import Client, override_settings
from django.urls import reverse

from acts.push.tasks import make_site_key
from kh_site import write_lock
from tests.access.table import ANYONE, SIGNED_IN, every_route, make_world
from tests.support.locks import another_writer

#: Steps of signing in, whose write cannot be put off.
WRITES = {
    "account_reset_password_from_key": "It moves the key from the address to the session.",
    "account_confirm_email": "It signs out anyone but the address's owner.",
    "account_email-mail": "allauth makes a row for an address that has none, once.",
}


def test_no_get_request_waits_for_the_write_lock(transactional_db, monkeypatch):
    world = make_world()
    make_site_key()
    clients = {who: Client(raise_request_exception=False) for who in ANYONE}
    for who in SIGNED_IN:
        clients[who].force_login(getattr(world, who))
    asked = [
        (route, reverse(route.name, args=route.args(world)), route.query(world))
        for route in every_route()
        if route.get and str(route) not in WRITES
    ]
    waited = set()

    def note_waits(execute, sql, *others):
        try:
            return execute(sql, *others)
        except OperationalError:
            waited.add(f"{route}: {sql[:60]}")
            raise

    # What is put off is dropped, and any other write fails where it would have waited.
    monkeypatch.setattr(write_lock, "_write_if_free", lambda write: True)
    if connection.vendor == "sqlite":
        write_lock._set({"busy_timeout": 0})
    with another_writer(world.scene, 900), connection.execute_wrapper(note_waits):
        for route, url, query in asked:
            for who in sorted(route.get):
                with override_settings(**route.settings):
                    if clients[who].get(url, query_params=query).status_code >= 400:
                        waited.add(str(route))
    connection.close()
    assert not waited, "\n".join(sorted(waited))
