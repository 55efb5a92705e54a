"""A post is read once it has been on the reader's page, and never because a later one was."""

import random
import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from acts.care.hiding import hide_post, restore_post
from acts.notices.models import Notice
from acts.scenes import unread, writes
from acts.scenes.access import scene_with_read_mark
from acts.scenes.models import Post, ReadGap, ReadMark, read_mark
from acts.scenes.thread import to_cursor
from kh_site.ids import create_all, new_public_id
from kh_site.lands.viewer import Viewer
from tests.acts.scenes.test_reading import fill, line_for, poll, texts
from tests.support.jobs import run_jobs
from tests.support.tab import Tab


@pytest.fixture
def bram(cast):
    """A tab of his, in which he has read the scene's opening."""
    return Tab(cast.player2, cast.scene.get_absolute_url())


def count(cast, user=None, scene=None):
    return line_for(user or cast.player2, scene or cast.scene).unread


def leads_to(tab, post):
    return tab.url.endswith(f"#post-{post.public_id}")


def test_first_unread_on_the_first_page_is_the_first_of_the_sixty(cast, bram):
    posts = fill(cast, 60)
    bram.get(cast.scene.get_absolute_url())
    assert "Post 1." in bram.page.select_one(".new-mark + .post").text
    assert leads_to(bram.follow("First unread"), posts[0])
    assert count(cast) == 36


def test_first_unread_on_a_first_visit_is_the_first_post(cast):
    opening = cast.scene.posts.get()
    fill(cast, 26)
    tab = Tab(cast.player2, cast.scene.get_absolute_url())
    assert leads_to(tab.follow("First unread"), opening)


@pytest.mark.parametrize("way", ["notice", "search", "quote", "reply"])
def test_jumping_to_a_late_post_leaves_those_never_shown_unread(cast, bram, way):
    posts = fill(cast, 60)
    if way == "notice":
        run_jobs()
        bram.get(cast.player2.notices.get(post=posts[-1]).get_absolute_url())
        still = cast.player2.notices.unread().values_list("post", flat=True)
        assert sorted(still) == [post.pk for post in posts[:35]]
    elif way == "search":
        bram.get('/search/?q="Post 60"').follow("The Tide Gate")
    elif way == "quote":
        bram.get(f"/posts/{posts[-1].public_id}/quote/")
    else:
        assert "Not sent yet" in bram.submit("Send order", body="He waits.").text
    assert count(cast) == 35
    assert leads_to(bram.follow("First unread"), posts[0])
    assert count(cast) == 10
    assert "Post 26." in bram.follow("Later ›").page.select_one(".new-mark + .post").text
    assert (count(cast), ReadGap.objects.count()) == (0, 0)


def test_first_unread_does_not_skip_this_page_when_an_earlier_post_has_gone(cast, bram):
    posts = fill(cast, 26)
    bram.get(posts[-1].get_absolute_url())
    writes.retract_result(actor=cast.creator, result=posts[0])
    assert leads_to(bram.follow("First unread"), posts[1])


def test_a_notice_made_after_the_reader_jumped_past_its_post_is_unread(cast, bram):
    posts = fill(cast, 26)
    bram.get(posts[-1].get_absolute_url())
    run_jobs()
    assert Notice.objects.unread().get(user=cast.player2).post == posts[0]


def test_the_poll_reads_only_what_it_brings(cast, bram):
    fill(cast, 30)
    bram.get(f"{cast.scene.get_absolute_url()}?page=last")
    cast.result("One more.")
    assert "One more." in poll(bram).text
    assert count(cast) == 5


def test_a_page_that_leaves_words_out_or_has_no_body_reads_nothing(cast, bram):
    writes.post_talk(actor=cast.player1, scene=cast.scene, body="Back on Monday.")
    cast.result()
    bram.get(f"{cast.scene.get_absolute_url()}?story")
    bram.client.head(cast.scene.get_absolute_url())
    assert count(cast) == 2


@pytest.mark.parametrize(("button", "left"), [("This post", 1), ("This and all after it", 2)])
def test_a_post_can_be_marked_unread_until_it_is_shown_again(cast, bram, button, left):
    posts = fill(cast, 3)
    bram.get(cast.scene.get_absolute_url())
    bram.get(bram.page.select_one(f"#post-{posts[1].public_id} [href$='/unread/']")["href"])
    bram.submit(button).follow(f"{left} new")
    assert "Post 2." in bram.page.select_one(".new-mark + .post").text
    assert count(cast) == 0


def test_marking_all_read_spares_what_came_since(cast, bram):
    fill(cast, 3)
    bram.follow("Mark all as read")
    cast.result("One more.")
    assert "1 new" in bram.submit("Mark all as read").text


def test_publishing_reads_the_answered_orders_and_nothing_between_them(cast):
    hers = cast.order(cast.isolde)
    talk = writes.post_talk(actor=cast.player1, scene=cast.scene, body="Is it barred?")
    result = cast.result(orders=[hers, cast.order(cast.bram)])
    unread.mark_answered(Viewer(cast.creator), result)
    assert count(cast, cast.creator) == 1
    assert leads_to(Tab(cast.creator, cast.scene.first_unread_url), talk)


def test_a_post_that_an_edit_opens_is_unread_for_its_new_readers_only(cast, bram):
    secret = cast.result("[private=Isolde]Psst.[/private]")
    cast.result()
    for player in (cast.player1, cast.player2):
        Tab(player, cast.scene.get_absolute_url())
    writes.edit_post(actor=cast.creator, post=secret, body="[private=Isolde]Hush.[/private]")
    assert not ReadGap.objects.exists()
    writes.edit_post(actor=cast.creator, post=secret, body="Aloud.")
    assert (count(cast, cast.player1), count(cast, cast.player2)) == (0, 1)


def test_what_one_is_let_read_back_is_unread(cast):
    crypt = cast.private_scene(cast.isolde)
    writes.move_in(actor=cast.creator, scene=crypt, character=cast.bram)
    cast.result(scene=crypt)
    tab = Tab(cast.player2, crypt.get_absolute_url())
    assert "First unread" not in tab.get(tab.url).text
    writes.move_in(actor=cast.creator, scene=crypt, character=cast.bram, reads_back=True)
    assert count(cast, scene=crypt) == 1
    assert leads_to(tab.get(crypt.first_unread_url), crypt.posts.earliest("posted_at"))


def test_a_mark_of_release_1_0_has_no_gaps_and_reads_on(cast):
    posts = fill(cast, 3)
    ReadMark.objects.create(user=cast.player2, scene=cast.scene, read_to=posts[0].posted_at)
    assert count(cast) == 2
    assert leads_to(Tab(cast.player2, cast.scene.first_unread_url), posts[1])


def test_rereading_beyond_a_gap_writes_nothing(cast, bram):
    fill(cast, 30)
    bram.get(f"{cast.scene.get_absolute_url()}?page=last")
    with CaptureQueriesContext(connection) as queries:
        bram.get(bram.url)
    assert not [query for query in queries if re.search("INSERT|UPDATE|DELETE", query["sql"])]


def test_past_the_limit_of_gaps_no_unread_post_is_lost(cast, bram, monkeypatch):
    monkeypatch.setattr(read_mark, "MOST_GAPS", 2)
    posts = fill(cast, 8)
    bram.get(cast.scene.get_absolute_url())
    for post in posts[::2]:
        unread.mark_unread(Viewer(cast.player2), post)
    left = scene_with_read_mark(Viewer(cast.player2), cast.scene.public_id).unread
    assert len(left.gaps) == 2
    assert all(post.posted_at in left for post in posts[::2])


def test_any_way_through_a_scene_leaves_just_the_posts_never_shown(cast):
    posts, chance = fill(cast, 70, secret_every=9), random.Random(1)
    by_text = {f"Post {number}.": post for number, post in enumerate(posts, 1)}
    by_text["The gate is shut."] = cast.scene.posts.earliest("posted_at")
    left, tab = set(by_text.values()), Tab(cast.player2)
    for step in range(30):
        post = chance.choice(posts)
        if step % 3:
            unread.mark_unread(Viewer(cast.player2), post, and_later=step % 7 == 0)
            left |= set(posts[posts.index(post) :]) if step % 7 == 0 else {post}
        else:
            cursor = f"{chance.choice(['after', 'before'])}={to_cursor(post.posted_at)}"
            tab.get(f"{cast.scene.get_absolute_url()}?{cursor}")
            left -= {by_text[text] for text in texts(tab)}
        assert count(cast) == len(left)


def work_of(action):
    """SQLite's own steps, or the rows that PostgreSQL has fetched from the table of posts."""
    if connection.vendor == "sqlite":
        steps = []
        connection.connection.set_progress_handler(lambda: steps.append(1), 100)
        action()
        connection.connection.set_progress_handler(None, 0)
        return len(steps)
    fetched = """SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_xact_user_tables
        WHERE relname = 'scenes_post'"""
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")
        [before] = cursor.execute(fetched).fetchone()
        action()
        return cursor.execute(fetched).fetchone()[0] - before


def test_the_database_does_no_more_work_in_a_longer_scene(cast):
    opening, work = cast.scene.posts.get(), []
    fields = {"scene": cast.scene, "kind": "talk", "author": cast.creator, "is_open": True}
    tab = Tab(cast.player2)

    def read():
        tab.get(f"{cast.scene.get_absolute_url()}?page=last").follow("First unread")
        assert "99+ new" in tab.get("/lands/saltmere/").text

    for first, last in [(1, 300), (300, 20_000)]:
        moments = [opening.posted_at + timedelta(seconds=n) for n in range(first, last)]
        create_all(Post, [Post(public_id=new_public_id(), posted_at=m, **fields) for m in moments])
        ReadMark.objects.all().delete()
        work.append(work_of(read))
    assert work[1] < 1.3 * work[0]


def test_a_post_edited_since_the_page_showed_it_is_not_taken_back_unseen(cast):
    result = cast.result("Rain.")
    tab = Tab(cast.creator, f"/posts/{result.public_id}/take-back/")
    writes.edit_post(actor=cast.creator, post=result, body="Snow.")
    assert "was edited after you opened" in tab.submit("Retract it").text
    assert "Snow." in tab.text
    assert "Retracted" in tab.submit("Retract it").text


def test_a_post_that_was_passed_while_hidden_is_unread_once_it_is_restored(cast, bram):
    hidden, _ = fill(cast, 2)
    hide_post(actor=cast.creator, post=hidden)
    bram.get(cast.scene.get_absolute_url())
    assert count(cast) == 0
    restore_post(actor=cast.creator, post=hidden)
    assert count(cast) == 1
