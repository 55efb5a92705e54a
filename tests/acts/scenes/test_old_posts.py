from datetime import UTC, datetime, timedelta

from acts.scenes.listing import lines_of, with_news
from acts.scenes.models import Order, Post, Scene
from acts.scenes.reading import entries
from acts.scenes.unread import mark_unread
from acts.scenes.writes.old_posts import OldPost, OldVersion, mark_read_by_all, store_old_posts
from kh_site import prose
from kh_site.jobs.models import Job
from kh_site.lands.viewer import Viewer
from kh_site.lands.writes import admit_player

THEN = datetime(2021, 3, 3, 18, tzinfo=UTC)


def old(cast, *texts, at=THEN, **fields):
    names = {"Isolde": cast.isolde.pk}
    post = Post(**{"kind": Post.Kind.RESULT, "author": cast.creator, "posted_at": at} | fields)
    return OldPost(post, [OldVersion(text, prose.parse(text, names)) for text in texts])


def old_scene(cast, *batch):
    scene = Scene.objects.create(
        land=cast.land, title="Long ago", opened_by=cast.creator, opened_at=THEN
    )
    store_old_posts(Viewer(cast.creator), scene, batch, {})
    return scene


def read(user, scene):
    viewer = Viewer(user)
    return entries(viewer, scene.posts.visible_to(viewer).order_by("posted_at"))


def unread(user, scene):
    return lines_of(with_news(Viewer(user), Scene.objects.filter(pk=scene.pk)))[0].unread


def test_posts_of_one_time_keep_their_order_across_batches(cast):
    scene = old_scene(cast, old(cast, "One."), old(cast, "Two."))
    store_old_posts(Viewer(cast.creator), scene, [old(cast, "Three.")], {})
    found = read(cast.player1, scene)
    assert [entry.text for entry in found] == ["One.", "Two.", "Three."]
    assert all(entry.post.posted_at - THEN < timedelta(seconds=1) for entry in found)


def test_an_old_post_keeps_its_versions_and_its_secrets(cast):
    scene = old_scene(cast, old(cast, "Frist.", "First. [private=Isolde]A key.[/private]"))
    [hers], [his] = read(cast.player1, scene), read(cast.player2, scene)
    assert "A key." in hers.text
    assert (his.text, his.is_edited) == ("First.", True)


def test_an_old_order_waits_for_nothing_and_tells_nobody(cast):
    Job.objects.all().delete()
    order = old(cast, "I leap.", kind=Post.Kind.ORDER, author=cast.player1, character=cast.isolde)
    scene = old_scene(cast, order)
    assert scene.orders.get().word_count == 2
    assert not Order.objects.waiting().exists()
    assert not Job.objects.exists()


def test_a_scene_read_by_all_is_read_for_a_later_member_until_someone_writes(cast):
    scene = old_scene(cast, old(cast, "One."), old(cast, "Two."))
    assert unread(cast.player1, scene) == 2
    mark_read_by_all(scene, scene.posts.latest("posted_at").posted_at)
    admit_player(actor=cast.creator, land=cast.land, user=cast.stranger)
    assert unread(cast.stranger, scene) == 0
    cast.result("Play goes on.", scene=scene)
    assert unread(cast.stranger, scene) == 1


def test_one_of_its_posts_can_be_marked_unread_alone(cast):
    scene = old_scene(cast, old(cast, "One."), old(cast, "Two."))
    mark_read_by_all(scene, scene.posts.latest("posted_at").posted_at)
    mark_unread(Viewer(cast.player1), scene.posts.earliest("posted_at"))
    later = old(cast, "Three.", at=THEN + timedelta(days=1))
    store_old_posts(Viewer(cast.creator), scene, [later], {})
    mark_read_by_all(scene, later.post.posted_at)
    assert unread(cast.player1, scene) == 1
