"""A prepared queryset gives what the plain one gives, for everyone."""

from datetime import timedelta

import pytest

from acts.scenes.models import Passage, Post
from kh_site import clock
from kh_site.lands.viewer import Viewer
from kh_site.prepared import prepared


def posts(viewer, scene, after, newest_first=False):
    found = Post.objects.visible_to(viewer).filter(scene=scene).select_related("author")
    found = found.filter(posted_at__gt=after) if after else found
    return found.order_by("-posted_at" if newest_first else "posted_at")[:3]


def passages(viewer, post_ids, word):
    found = Passage.objects.visible_to(viewer).filter(post__in=post_ids).exclude(text=word)
    return found.values_list("text", "is_private", "ooc")


def test_each_reader_gets_their_own_rows_from_one_statement(cast):
    crypt = cast.private_scene(cast.bram)
    first = cast.result("Open. [private=Isolde]Hers.[/private]")
    cast.result("[private=Bram]His.[/private]")
    ids = list(Post.objects.values_list("pk", flat=True))
    quick_posts, quick_passages, seen = prepared(posts), prepared(passages), set()
    for user in (cast.player1, cast.player2, cast.creator, cast.creator2, cast.stranger, None):
        viewer = Viewer(user)
        for scene in (cast.scene, crypt):
            for after in (None, first.posted_at, clock.now() + timedelta(days=1)):
                for flip in (False, True):
                    quick = quick_posts(viewer, scene, after, newest_first=flip)
                    plain = posts(viewer, scene, after, flip)
                    assert [(p, p.author, p.posted_at) for p in quick] == [
                        (p, p.author, p.posted_at) for p in plain
                    ]
        for some in (ids, ids[:2], []):
            assert quick_passages(viewer, some, "Open.") == list(passages(viewer, some, "Open."))
        seen.add(tuple(row[0] for row in quick_passages(viewer, ids, "Open.")))
    assert len(seen) == 4


def test_a_column_that_only_orders_the_rows_is_not_in_them(cast):
    def kinds(scene):
        return Post.objects.filter(scene=scene).values_list("kind").distinct().order_by("scene")

    assert prepared(kinds)(cast.scene) == list(kinds(cast.scene)) == [("result",)]


def test_it_is_built_once_and_keeps_no_rows(cast):
    builds = []

    @prepared
    def count_from(scene):
        builds.append(scene)
        return Post.objects.filter(scene=scene)

    assert len(count_from(cast.scene)) == 1
    cast.result()
    assert (len(count_from(cast.scene)), len(builds)) == (2, 1)


def test_looking_inside_an_argument_fails_at_once(cast):
    with pytest.raises(AttributeError):
        prepared(lambda scene: Post.objects.filter(scene__land=scene.land_id))(cast.scene)
