from io import StringIO

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command
from django.db import connection, transaction
from django.db.models.signals import post_init
from django.test.utils import CaptureQueriesContext

from acts.demo.wide import add_wide_site
from acts.scenes.models import Scene
from characters.species import built_in
from kh_site.accounts.models import User
from kh_site.lands.models import Land
from tests.support.cast import make_user
from tests.support.tab import Tab
from tests.support.wide import PAGES


def costs():
    """Each page's queries, the rows that it makes into models, and its bytes."""
    scene, found, made = Scene.objects.in_play().earliest("pk").public_id, {}, []

    def count(sender, **details):
        made.append(sender)

    for name, (account, path) in PAGES.items():
        tab = Tab(User.objects.get(username=account), path.format(scene))
        made.clear()
        post_init.connect(count)
        with CaptureQueriesContext(connection) as queries:
            tab.get(tab.url)
        post_init.disconnect(count)
        assert tab.status == 200
        found[name] = (len(queries), len(made), len(tab.response.content))
    return found


def test_a_wider_site_asks_no_more_of_any_page(db):
    built_in.install(apps)
    make_user("creator")
    with transaction.atomic():
        add_wide_site(1)
        usual = costs()
        transaction.set_rollback(True)
    add_wide_site(3)
    for name, (queries, rows, size) in costs().items():
        assert queries <= usual[name][0], name
        # Home makes a model of each of the reader's own Lands, Characters and scenes in play.
        assert rows <= usual[name][1] * (2 if "home" in name.lower() else 1.5), name
        assert size <= usual[name][2] + 20_000 < 150_000, name


def test_the_wide_site_has_its_fixed_names_and_can_be_played(db, settings):
    settings.DEMO = True
    built_in.install(apps)
    for times in (0, 21):
        with pytest.raises(CommandError, match="from 1 to 20"):
            call_command("demo", "--wide", times)
    call_command("demo", "--wide", 1, stdout=StringIO())
    big = Land.objects.get(slug="big")
    kinds = [big.scenes.stories(), big.scenes.in_play(), big.scenes.filter(kind="lore")]
    counts = [rows.count() for rows in (*kinds, big.characters, big.acts)]
    assert counts == [150, 30, 300, 100, 3_000]
    with pytest.raises(CommandError, match="big already"):
        call_command("demo", "--wide", 1)

    tab = Tab(None, "/")
    tab.send("post", "/demo/enter/busy/", {"csrfmiddlewaretoken": tab.value("csrfmiddlewaretoken")})
    assert len(tab.page.select("aside .title-link")) == 8
    tab.get(tab.page.select_one("#turn .title-link")["href"]).submit("Send order", body="Zeppelin.")
    assert "1 post" in tab.get("/search/?q=zeppelin").text
    assert "toll house" in tab.get("/search/?q=stove").text
