import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from acts.notices.models import Needs
from acts.notices.sending import notify, notify_creators, settle
from acts.scenes import writes
from kh_site.jobs.outbox import enqueue
from kh_site.lands.writes import admit_player, remove_member
from tests.support.jobs import run_jobs
from tests.support.tab import Tab


def inbox(user, query=""):
    run_jobs()
    return Tab(user, f"/inbox/{query}")


def titles(user, query=""):
    return [a.text.removeprefix("Unread: ") for a in inbox(user, query).page.select(".notices a")]


def badge(user):
    found = inbox(user).page.select_one("header a[href='/inbox/'] .badge")
    return int(found.text.split()[0]) if found else 0


def test_an_order_is_news_to_the_creator_until_it_is_answered(table):
    order = table.order(table.isolde)
    assert titles(table.creator) == ["Isolde sent an order in The Tide Gate"]
    assert (badge(table.creator), titles(table.player1), titles(table.player2)) == (1, [], [])
    table.result(orders=[order])
    assert (badge(table.creator), badge(table.player1), badge(table.player2)) == (0, 1, 1)


def test_a_result_shows_each_reader_their_own_words(table):
    table.result("[private=Isolde]zzhers[/private]\n\nAll see [spoiler]zzfolded[/spoiler]")
    assert "(Private to Isolde) zzhers" in inbox(table.player1).text
    theirs = inbox(table.player2)
    assert "All see [Spoiler]" in theirs.text
    assert "zzhers" not in theirs.html


def test_a_wholly_private_result_is_no_news_to_others(table):
    table.result("[private=Isolde]Psst, @Bram is lying.[/private]")
    table.private_scene(table.isolde, body="Where is @Bram?")
    assert (badge(table.player1), badge(table.player2), titles(table.player2)) == (2, 0, [])


def test_a_player_outside_the_scene_hears_only_of_its_opening(table):
    admit_player(actor=table.creator, land=table.land, user=table.stranger)
    table.result()
    writes.open_scene(
        actor=table.creator, land=table.land, title="The Fair", body="Hark.", cast=[table.bram]
    )
    assert titles(table.stranger) == ["A new scene: The Fair"]


def test_a_scene_is_new_at_the_first_post_that_the_reader_may_see(table):
    fair = writes.open_scene(
        actor=table.creator,
        land=table.land,
        title="The Fair",
        body="[private=Isolde]Psst.[/private]",
        cast=[table.isolde, table.bram],
    )
    table.result(scene=fair)
    assert titles(table.player1) == ["A new result in The Fair", "A new scene: The Fair"]
    assert titles(table.player2) == ["A new scene: The Fair"]


def test_a_mention_counts_only_where_it_can_be_read_and_only_once(table):
    table.order(table.isolde, "I wave. [private]I rob @Bram.[/private]")
    assert titles(table.player2) == []
    post = table.order(table.isolde, "I call to @Bram.").post
    for body in ("I shout to @Bram.", "I bellow at @Bram."):
        writes.edit_post(actor=table.player1, post=post, body=body)
        assert titles(table.player2) == ["Isolde mentioned you in The Tide Gate"]
    writes.edit_post(actor=table.player1, post=post, body="I wait. [private]@Bram[/private]")
    assert (titles(table.player2), badge(table.player2)) == ([], 0)


def test_a_returned_order_is_news_to_its_player_and_again_when_resent(table):
    order = table.order(table.isolde)
    run_jobs()
    writes.return_order(actor=table.creator, order=order, note="Which gap?")
    assert "was returned Which gap?" in inbox(table.player1).text
    assert (badge(table.creator), titles(table.player2)) == (0, [])
    writes.edit_post(actor=table.player1, post=order.post, body="The north gap.")
    assert (badge(table.creator), badge(table.player1)) == (1, 0)


def test_a_player_is_told_of_an_order_written_for_them(table):
    writes.submit_order(actor=table.creator, scene=table.scene, character=table.bram, body="Wait.")
    assert titles(table.player2) == ["creator wrote an order for Bram in The Tide Gate"]


def test_what_is_taken_back_leaves_the_inbox_and_its_count(table):
    order, result = table.order(table.isolde), table.result()
    assert (badge(table.creator), badge(table.player2)) == (1, 1)
    writes.withdraw_order(actor=table.player1, order=order)
    writes.retract_result(actor=table.creator, result=result)
    for user in (table.creator, table.player2):
        assert (titles(user), badge(user)) == ([], 0)


def test_someone_removed_keeps_only_their_personal_notices(table):
    table.result()
    notify(to=[table.player1], title="Toss a die", url="/", scene=table.scene)
    notify(to=[table.player1], title="Your download is ready", url="/")
    assert badge(table.player1) == 3
    remove_member(actor=table.creator, membership=table.player1.memberships.get())
    personal = ["You have been removed from Saltmere", "Your download is ready"]
    assert (titles(table.player1), badge(table.player1)) == (personal, 2)


def test_a_notice_is_shown_only_to_one_who_is_what_it_needs(table):
    crypt = table.private_scene(table.isolde)
    to = [table.player2]
    notify(to=to, title="Creators", url="/", land=table.land, needs=Needs.CREATOR)
    notify(to=to, title="Administrators", url="/", needs=Needs.ADMINISTRATOR)
    notify(to=to, title="Crypt", url="/", scene=crypt)
    notify(to=to, title="<b>Members</b>", url="/", land=table.land)
    assert titles(table.player2) == ["<b>Members</b>"]


def test_a_lower_layer_sends_and_settles_by_named_jobs(table):
    concept = {"land": table.land.pk, "title": "A Concept", "url": "/", "key": "concept:1"}
    enqueue("acts.notices.tasks.send_notice_to_creators", concept)
    enqueue(
        "acts.notices.tasks.send_notice", {"to": [table.stranger.pk], "title": "No", "url": "/"}
    )
    assert (badge(table.creator), badge(table.player1), badge(table.stranger)) == (1, 0, 1)
    enqueue("acts.notices.tasks.settle_notices", {"key": "concept:1"})
    settle("")
    assert (badge(table.creator), badge(table.stranger)) == (0, 1)


def test_a_notice_cannot_link_off_the_site(table):
    with pytest.raises(ValueError, match="this site"):
        notify_creators(land=table.land, title="Look", url="//example.com/")


def test_opening_a_notice_or_reading_its_scene_reads_it(table):
    table.result("The first.")
    assert "The first." in inbox(table.player1).follow("Unread: A new result in The Tide Gate").text
    run_jobs()
    Tab(table.player2, table.scene.get_absolute_url())
    assert (badge(table.player1), badge(table.player2)) == (0, 0)


def test_marking_all_read_spares_what_came_since(table):
    table.result("One.")
    tab = inbox(table.player1)
    notify(to=[table.player1], title="Since", url="/")
    tab.submit("Mark all as read")
    assert titles(table.player1, "?show=unread") == ["Since"]


def test_a_long_inbox_is_paged_at_a_steady_cost(table):
    def queries():
        tab = inbox(table.creator)
        with CaptureQueriesContext(connection) as made:
            tab.get("/inbox/")
        return len(made)

    table.order(table.isolde, "Order 0.")
    few = queries()
    for number in range(1, 32):
        table.order(table.isolde, f"Order {number}.")
    assert queries() == few
    older = inbox(table.creator).follow("Older").page.select(".excerpt")
    assert [p.text for p in older] == ["Order 1.", "Order 0."]
    assert len(titles(table.creator, "?after=%00")) == 30
