"""Forms sent from a page that has been open while something changed."""

from acts.scenes.models import Order, Post, Scene
from acts.scenes.writes import revise_scene
from tests.support.tab import Tab


def test_sending_again_after_a_lost_answer_is_stopped_once(cast):
    tab = Tab(cast.player1, cast.scene.get_absolute_url())
    tab.client.post(*tab.fill("Send order", body="She leaps.")[1:])
    tab.submit("Send order", body="She leaps far.")
    assert "what you sent before has arrived" in tab.text
    assert (tab.value("body"), Order.objects.count()) == ("She leaps far.", 1)
    tab.submit("Send order")
    assert Order.objects.count() == 2


def test_the_writers_own_post_of_another_kind_stops_nothing(cast):
    tab = Tab(cast.player1, cast.scene.get_absolute_url())
    cast.order(cast.isolde)
    tab.submit("Post out of character", body="How wide is it?")
    assert Post.objects.filter(kind=Post.Kind.TALK).count() == 1


def test_opening_a_scene_again_after_a_lost_answer_is_stopped_once(cast):
    tab = Tab(cast.creator, "/lands/saltmere/scenes/new/")
    tab.client.post(*tab.fill("Open the scene", title="Ford", body="Rain.")[1:])
    tab.submit("Preview", title="Ford", body="Cold rain.").submit("Open the scene")
    assert "you have just opened one with this title" in tab.text
    assert Scene.objects.filter(title="Ford").count() == 1
    tab.submit("Open the scene")
    assert Scene.objects.filter(title="Ford").count() == 2


def test_a_stale_manage_page_does_not_make_a_private_scene_public(cast):
    tab = Tab(cast.creator, f"/scenes/{cast.scene.public_id}/manage/")
    revise_scene(actor=cast.creator, scene=cast.scene, title=cast.scene.title, is_private=True)
    tab.submit("Save", title="The Sea Gate")
    cast.scene.refresh_from_db()
    assert (cast.scene.title, cast.scene.is_private) == ("The Sea Gate", True)


def test_two_new_titles_are_compared_before_one_replaces_the_other(cast):
    tab = Tab(cast.creator, f"/scenes/{cast.scene.public_id}/manage/")
    revise_scene(actor=cast.creator, scene=cast.scene, title="Theirs", is_private=False)
    assert tab.submit("Save", title="Mine").page.select_one(".changed-to").text == "Theirs"
    tab.submit("Save")
    assert Scene.objects.get().title == "Mine"
