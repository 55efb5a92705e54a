import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from acts.scenes.listing import lines_of, with_news
from acts.scenes.models import Post, Scene
from acts.scenes.thread import PAGE_SIZE, to_cursor
from acts.scenes.writes import post_talk
from kh_site.accounts.models import User
from kh_site.lands.viewer import Viewer
from tests.support.tab import Tab


def fill(cast, count, secret_every=None):
    """Adds numbered results, with a wholly private post after every so many."""
    posts = []
    for number in range(1, count + 1):
        posts.append(cast.result(f"Post {number}."))
        if secret_every and number % secret_every == 0:
            cast.result(f"[private=Isolde]Secret {number}.[/private]")
    return posts


def texts(tab):
    return [post.text.strip() for post in tab.page.select(".posts .post > .prose")]


def line_for(user, scene):
    [line] = lines_of(with_news(Viewer(user), Scene.objects.filter(pk=scene.pk)))
    return line


def poll(tab):
    return tab.client.get(tab.page.select_one("#poll")["hx-get"], headers={"HX-Request": "true"})


def test_pages_are_full_for_a_reader_from_whom_posts_are_hidden(cast):
    fill(cast, 59, secret_every=4)
    everything = ["The gate is shut.", *(f"Post {number}." for number in range(1, 60))]
    tab = Tab(cast.player2, cast.scene.get_absolute_url())
    pages = [texts(tab), texts(tab.follow("Later ›")), texts(tab.follow("Later ›"))]
    assert pages == [everything[:25], everything[25:50], everything[50:]]
    assert not tab.page.select("[rel=next]")
    assert texts(tab.follow("‹ Earlier")) == everything[25:50]
    assert texts(tab.follow("Latest »")) == everything[-25:]


def test_a_hidden_post_past_a_full_page_makes_no_further_page(cast):
    fill(cast, PAGE_SIZE - 1, secret_every=PAGE_SIZE - 1)
    assert Tab(cast.player1, cast.scene.get_absolute_url()).page.select("[rel=next]")
    assert not Tab(cast.player2, cast.scene.get_absolute_url()).page.select(".pager")


def test_every_posts_link_leads_to_a_page_that_holds_it(cast):
    tab = Tab(cast.player2)
    for post in fill(cast, 30, secret_every=7):
        assert tab.get(post.get_absolute_url()).page.find(id=f"post-{post.public_id}")


@pytest.mark.parametrize("query", ["after=x", "after=" + "9" * 40, "before=1", "after=" + "9" * 17])
def test_a_mangled_cursor_still_shows_the_scene(cast, query):
    assert texts(Tab(None, f"{cast.scene.get_absolute_url()}?{query}")) == ["The gate is shut."]


def test_a_secret_leaves_no_seam_for_other_readers(cast):
    cast.result("She smiles. [private=Isolde]She lies.[/private] She goes.\n\nRain.")
    cast.result("She smiles. She goes.\n\nRain.")
    page = Tab(cast.player2, cast.scene.get_absolute_url()).page
    with_secret, without = page.select(".post > .prose")[-2:]
    assert str(with_secret) == str(without)
    hers = Tab(cast.player1, cast.scene.get_absolute_url()).page.select(".post > .prose")[-2]
    assert hers.p.get_text() == "She smiles. [Private to Isolde: She lies.] She goes."


def test_first_unread_is_right_at_the_end_of_a_page(cast):
    posts = fill(cast, 60, secret_every=PAGE_SIZE - 1)
    tab = Tab(cast.player2, cast.scene.get_absolute_url())
    assert line_for(cast.player2, cast.scene).unread == 36
    tab.get(tab.url).follow("First unread")
    assert tab.url.endswith(f"#post-{posts[PAGE_SIZE - 1].public_id}")
    assert "Post 25." in tab.page.select_one(".new-mark + .post").text


def test_a_wholly_private_post_is_not_unread_or_last_for_others(cast):
    for player in (cast.player1, cast.player2):
        Tab(player, cast.scene.get_absolute_url())
    opening, secret = cast.scene.posts.get(), cast.result("[private=Isolde]Psst.[/private]")
    isolde, bram = line_for(cast.player1, cast.scene), line_for(cast.player2, cast.scene)
    assert (isolde.unread, isolde.last_post.public_id) == (1, secret.public_id)
    assert (bram.unread, bram.last_post.public_id) == (0, opening.public_id)


def test_a_line_names_its_last_writer_as_the_post_does(cast):
    def names():
        post = cast.scene.posts.latest("posted_at")
        return {line_for(cast.creator, cast.scene).last_post.byline, post.byline}

    assert names() == {cast.creator.username}
    User.objects.filter(pk=cast.creator.pk).update(guest_name="Wren")
    assert names() == {"Wren (guest)"}
    cast.scene.posts.update(narrator="The Tide")
    assert names() == {"The Tide"}
    cast.scene.posts.update(character=cast.isolde)
    assert names() == {cast.isolde.name}


def test_reading_a_page_again_writes_nothing(cast):
    tab = Tab(cast.player1, cast.scene.get_absolute_url())
    with CaptureQueriesContext(connection) as queries:
        tab.get(tab.url)
    assert not [query for query in queries if re.search("INSERT|UPDATE|DELETE", query["sql"])]


def test_the_poll_is_quiet_until_there_is_something_for_this_reader(cast):
    isolde, bram = (Tab(p, cast.scene.get_absolute_url()) for p in (cast.player1, cast.player2))
    assert poll(isolde).status_code == 204
    cast.result("[private=Isolde]Psst.[/private]")
    assert "Psst." in poll(isolde).text
    assert poll(bram).status_code == 204


def test_the_story_only_view_drops_talk_out_of_character(cast):
    cast.order(cast.isolde, "She leaps. ((Sorry, late!))")
    cast.order(cast.bram, "((Nothing from me.))")
    post_talk(actor=cast.player2, scene=cast.scene, body="Good luck.")
    tab = Tab(cast.player2, cast.scene.get_absolute_url()).follow("Story only")
    assert texts(tab) == ["The gate is shut.", "She leaps."]


@pytest.mark.parametrize("reader", ["player1", "player2", "creator"])
def test_a_quotation_holds_no_secret_whoever_makes_it(cast, reader):
    post = cast.result("The door opens. [private=Isolde]The abbot.[/private]")
    tab = Tab(getattr(cast, reader), f"/posts/{post.public_id}/quote/")
    assert "The door opens." in tab.value("body")
    assert "abbot" not in tab.value("body")


def test_times_show_in_the_readers_zone(cast):
    cast.scene.posts.update(posted_at="2026-07-01T23:30Z")
    cast.player1.time_zone = "Pacific/Auckland"
    cast.player1.save()
    assert "2 Jul 2026, 11:30" in Tab(cast.player1, cast.scene.get_absolute_url()).text
    assert "1 Jul 2026, 23:30" in Tab(cast.player2, cast.scene.get_absolute_url()).text


def test_a_characters_posts_are_those_that_the_reader_may_see(cast):
    cast.order(cast.isolde, "In the open.")
    cast.order(cast.isolde, "In the dark.", scene=cast.private_scene(cast.isolde))
    path = f"/characters/{cast.isolde.public_id}/posts/"
    assert texts(Tab(cast.player1, path)) == ["In the dark.", "In the open."]
    assert texts(Tab(cast.player2, path)) == ["In the open."]


def test_a_characters_pages_skip_no_post_that_shares_its_time_with_another(cast):
    twins = [cast.order(cast.isolde, "One.").post]
    twins.append(cast.order(cast.isolde, "Two.", scene=cast.private_scene(cast.isolde)).post)
    Post.objects.filter(pk=twins[0].pk).update(posted_at=twins[1].posted_at)
    later = [cast.order(cast.isolde, f"Later {n}.").post for n in range(PAGE_SIZE - 1)]
    path = f"/characters/{cast.isolde.public_id}/posts/"
    tab = Tab(cast.player1, path)
    assert {texts(tab)[-1], *texts(tab.follow("Older ›"))} == {"One.", "Two."}
    by_time_alone = tab.get(f"{path}?before={to_cursor(later[0].posted_at)}")
    assert sorted(texts(by_time_alone)) == ["One.", "Two."]
