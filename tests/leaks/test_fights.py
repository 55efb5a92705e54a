"""Fights: a reader's pages are the same with and without one, until a result tells of it."""

import re

import pytest
from django.test import Client

from acts.chronicle.export import FORMATS
from acts.desk.models import Act
from acts.desk.writes import reveal_act
from acts.fights.writes import save_stock_npc
from characters.sheets.writes import create_character
from tests.support.desk import at_desk
from tests.support.downloads import text_of
from tests.support.fights import AtTable, fight_with
from tests.support.jobs import run_jobs

LAND = "/lands/saltmere/"
#: What is new in every response.
RANDOM = re.compile(r'name="(csrfmiddlewaretoken|once|draft_tab)" value="[^"]*"|"X-CSRFToken[^}]*')


@pytest.mark.parametrize("reader", ["player2", "visitor"])
def test_a_fight_changes_nothing_that_a_reader_gets(cast, reader):
    def pages():
        run_jobs()
        return {path: RANDOM.sub("", text_of(client.get(path).getvalue())) for path in paths}

    baron = create_character(actor=cast.creator, land=cast.land, name="Baron")
    cast.order(cast.bram, "Bram draws his dagger.")
    client, scene = Client(), cast.scene.get_absolute_url()
    if reader != "visitor":
        client.force_login(getattr(cast, reader))
    paths = ["/", "/inbox/", "/search/?q=hush", LAND, f"{LAND}characters/", f"{LAND}names/"]
    paths += [scene, f"{scene}new/?after=0", cast.bram.get_absolute_url(), baron.get_absolute_url()]
    paths += [f"{cast.bram.get_absolute_url()}history/"]
    paths += [f"{LAND}chronicle/?format={format}&acts=on" for format in FORMATS]
    pages()
    before = pages()

    fight_with(cast, "3 × Hush, Pike 3; Baron")
    tab = AtTable(cast.creator, cast.scene).press("Roll round 1")
    tab.submit("Bram goes down").submit("Hush 1 goes down")
    guard = cast.land.characters.get(name="Hush 1")
    save_stock_npc(actor=cast.creator, character=guard)
    after = pages()
    assert [path for path in paths if before[path] != after[path]] == []
    assert client.get(guard.get_absolute_url()).status_code == 404

    at_desk(cast).submit("Publish", body="Something knocks Bram flat.")
    for act in Act.objects.all():
        reveal_act(actor=cast.creator, act=act)
    told = pages()
    assert "knocks Bram flat" in told[scene]
    assert ("Against Pike" in told[scene]) == (reader == "player2")
    assert ("Down" in told[cast.bram.get_absolute_url()]) == (reader == "player2")
    assert [path for path in paths if "Hush" in told[path]] == []
