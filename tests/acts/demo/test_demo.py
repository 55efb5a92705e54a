from io import StringIO

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command

from acts.desk.models import Act
from acts.scenes.models import Order, Passage, Post, Scene
from characters.sheets.models import Character
from characters.species import built_in
from kh_site.accounts.models import User
from kh_site.lands.viewer import Viewer
from tests.support.fights import AtTable
from tests.support.tab import Tab


def demo(*arguments):
    call_command("demo", *arguments, stdout=(printed := StringIO()))
    return printed.getvalue().split()[-1]


def test_the_demo_has_its_fixed_names_a_story_and_orders_waiting(db, settings):
    settings.DEMO = True
    built_in.install(apps)
    demo()
    posts = Post.objects.count()
    demo()
    assert Post.objects.count() == posts

    saltmere = Post.objects.filter(scene__land__slug="saltmere", scene__kind="story")
    gate = Scene.objects.get(title="The Tide Gate")
    players = dict(gate.cast().values_list("name", "player__username"))
    assert (players["Isolde"], players["Bram"]) == ("player1", "player2")
    assert saltmere.count() >= 20
    assert gate.orders.waiting().count() == 4
    assert Act.objects.filter(scene=gate).exists()
    assert Character.objects.get(name="Tuppence").species.name == "Housecat"
    table = AtTable(User.objects.get(username="creator"), Scene.objects.get(title="The Gatehouse"))
    assert table.chosen("Teodeus") == ("Guard 2", "Longsword 6", "Shield 5")
    assert table.chosen("Guard 1") == ()
    assert len(table.press("Roll round 2").page.select(".attacks tbody tr")) == 9
    assert Viewer(User.objects.get(username="stranger")).roles == {}
    assert Viewer(User.objects.get(username="creator2")).creator_of

    tab = Tab(None, "/").submit("Enter as Player: Isolde").get("/lands/saltmere/")
    assert "About Isolde’s mother" in tab.follow("Table talk").text
    assert "Announcement" in tab.follow("Playing from wherever you are").text
    assert "<entry>" in tab.follow("Story").follow("Atom feed").html
    tab.get(gate.get_absolute_url())
    foreign = [one.get_text() for one in tab.page.select(".say .foreign")]
    assert ("Land on the chain" in foreign[0], foreign[1]) == (True, "[something in Cat]")
    tab.submit("Send order", body="She lands.")
    assert gate.orders.waiting().count() == 5

    path = demo("--long-scene", 100)
    scene = Scene.objects.get(public_id=path.split("/")[2])
    secrets = Passage.objects.filter(post__scene=scene, is_private=True)
    assert (scene.posts.count(), secrets.count(), secrets.exclude(audience=None).count()) == (
        100,
        10,
        10,
    )
    assert Order.objects.filter(scene=scene, status="answered").count() == 66
    assert len(tab.get(f"{path}?page=last").page.select(".posts .post")) == 25


def test_a_real_site_has_no_demo_and_no_way_in_without_a_password(cast):
    with pytest.raises(CommandError, match="only in demo mode"):
        demo()
    assert "/demo/enter/" not in Tab(None, "/").html
