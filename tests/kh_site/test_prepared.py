"""A prepared queryset gives what the plain one gives, for everyone."""

from datetime import timedelta
from types import SimpleNamespace

import pytest

from acts.scenes.models import Passage, Post, Scene
from kh_site import clock
from kh_site.lands.viewer import Viewer
from kh_site.prepared import MOST_VALUES, prepared
from tests.support.prepared import comparing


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
        builds.append(isinstance(scene, Scene))
        return Post.objects.filter(scene=scene)

    assert len(count_from(cast.scene)) == 1
    cast.result()
    assert (len(count_from(cast.scene)), builds.count(False)) == (2, 1)


LOOKS = {
    "a string compared": lambda given: given.kind == "public",
    "a string compared the other way": lambda given: "public" != given.kind,  # noqa: SIM300
    "a string's truth": lambda given: bool(given.kind),
    "a string among others": lambda given: given.kind in ("public", "open"),
    "a string in a set": lambda given: given.kind in {"public"},
    "a string's method": lambda given: given.kind.startswith("p"),
    "a string in text": lambda given: f"{given.kind}" == "public",
    "a string's repr": lambda given: "public" in repr(given.kind),
    "a number's truth": lambda given: not given.number,
    "a number ordered": lambda given: given.number > 0,
    "a time ordered": lambda given: given.moment < clock.now(),
    "a model's field": lambda given: given.scene.is_private,
    "a model's field, with a default": lambda given: getattr(given.scene, "is_private", False),
    "a model's id": lambda given: given.scene.pk == 1,
    "models compared": lambda given: given.viewer.user == given.viewer.owner,
    "a list searched": lambda given: given.number in given.viewer.member_of,
    "a list walked": lambda given: any(True for _ in given.viewer.member_of),
    "a viewer's roles": lambda given: hasattr(given.viewer, "roles"),
}


@pytest.mark.parametrize("look", LOOKS)
def test_a_branch_on_an_argument_raises(cast, look):
    def posts_if(**given):
        return Post.objects.all() if LOOKS[look](SimpleNamespace(**given)) else Post.objects.none()

    given = {"kind": "public", "number": 0, "moment": clock.now(), "scene": cast.scene}
    given["viewer"] = Viewer(cast.player1)
    posts_if(**given)
    with pytest.raises(TypeError, match=r"not look at it|'_Argument'"):
        prepared(posts_if)(**given)


def test_an_unsaved_model_is_not_taken_for_none(db):
    with pytest.raises(TypeError):
        prepared(lambda scene: Post.objects.filter(scene=scene))(Scene())


def test_none_in_a_list_is_refused_since_sql_would_match_nothing_against_it(db):
    with pytest.raises(TypeError):
        prepared(lambda ids: Post.objects.exclude(pk__in=ids))([1, None])


def test_the_comparison_notices_what_cannot_be_refused(cast):
    @prepared
    def open_if_text(kind):
        return Post.objects.filter(is_open=True) if isinstance(kind, str) else Post.objects.all()

    with comparing() as wrong:
        open_if_text("public")
        assert wrong == []
        cast.result("[private]Psst.[/private]")
        open_if_text("public")
    assert [name.rpartition(".")[2] for name in wrong] == ["open_if_text"]


def test_a_statement_with_a_vast_list_is_not_kept(cast):
    builds = []

    @prepared
    def among(ids):
        builds.append(ids)
        return Scene.objects.filter(pk__in=ids)

    ids = list(range(cast.scene.pk, cast.scene.pk + MOST_VALUES + 1))
    assert among(ids) == among(ids) == [cast.scene]
    assert {type(given) for given in builds} == {list}


def test_only_so_many_shapes_are_kept(cast):
    builds = []

    def among(ids):
        builds.append(ids)
        return Scene.objects.filter(pk__in=ids)

    quick = prepared(among, kept=2)
    for length in (1, 2, 1, 3, 2):
        assert quick([cast.scene.pk] * length) == [cast.scene]
    assert sum(type(given) is not list for given in builds) == 4
