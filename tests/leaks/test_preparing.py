"""Prepared scenes, pins and groups: a reader's pages are the same with and without hidden ones."""

import re

import pytest
from django.test import Client

from acts.chronicle.export import FORMATS
from acts.preparing import writes
from acts.scenes.models import Scene
from acts.scenes.writes import close_scene, move_out, open_scene
from characters.sheets.writes import create_character
from kh_site.jobs.outbox import Lane
from kh_site.jobs.runner import drain
from kh_site.pictures.writes import store_picture
from tests.support.downloads import text_of
from tests.support.pictures import picture_file

LAND = "/lands/saltmere/"
#: What is new in every response.
RANDOM = re.compile(r'name="(csrfmiddlewaretoken|once|draft_tab)" value="[^"]*"|"X-CSRFToken[^}]*')


def pages(client, *scenes):
    drain(Lane.QUICK)
    paths = ["/", "/inbox/", "/search/?q=hush", LAND, f"{LAND}lore/", f"{LAND}lore/?group=Hush"]
    paths += [f"{LAND}characters/", f"{LAND}characters/?q=hush", f"{LAND}names/"]
    paths += [f"{LAND}chronicle/?format={format}" for format in FORMATS]
    paths += [scene.get_absolute_url() for scene in scenes]
    return {path: RANDOM.sub("", text_of(client.get(path).getvalue())) for path in paths}


@pytest.mark.parametrize("reader", ["player2", "visitor"])
def test_what_is_hidden_changes_nothing_that_a_reader_gets(cast, reader):
    making, by = {"actor": cast.creator, "land": cast.land}, {"actor": cast.creator}
    reeve = create_character(**making, name="Reeve")
    left = cast.private_scene(cast.isolde, cast.bram)
    move_out(**by, scene=left, character=cast.bram)
    writes.group_scenes(**making, scenes=[cast.scene], name="Low Water")
    # Listed for everyone, with nothing in it for them.
    sealed = open_scene(
        **making, kind=Scene.Kind.LORE, title="Seal", body="[private]Hush[/private]"
    )
    client = Client()
    if reader != "visitor":
        client.force_login(getattr(cast, reader))
    pages(client, cast.scene, left)
    before = pages(client, cast.scene, left)

    hers = {"title": "Hush", "body": "Hush.", "cast": [cast.isolde], "is_private": True}
    quill = create_character(**making, name="Hush", is_known=False)
    writes.group_npcs(**making, npcs=[quill], name="Hush", is_known=True)
    writes.group_npcs(**making, npcs=[reeve], name="Hush")
    close_scene(**by, scene=open_scene(**making, **hers, group="Hush"))
    letter = open_scene(**making, **hers, group="Hush", kind=Scene.Kind.LORE)
    picture = store_picture(**making, file=picture_file(), alt="Hush")
    prepared = writes.save_prepared(
        **making,
        title="Hush",
        body="Hush, @Bram.",
        notes="Hush",
        adventure="Hush",
        cast=[cast.bram],
    )
    for to, handout in [
        (cast.scene, letter),
        (cast.scene, sealed),
        (left, picture),
        (prepared, picture),
    ]:
        writes.pin(**by, to=to, handout=handout)

    after = pages(client, cast.scene, left)
    assert [path for path in before if before[path] != after[path]] == []
    assert client.get(picture.get_absolute_url()).status_code == 404
    client.force_login(cast.player1)
    told = pages(client, cast.scene, left)
    for path in (LAND, f"{LAND}lore/", cast.scene.get_absolute_url(), left.get_absolute_url()):
        assert "Hush" in told[path]
    assert "Part 2: Hush" in told[f"{LAND}chronicle/?format=md"]
