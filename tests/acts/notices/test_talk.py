"""Announcements, private threads, following, muting, and a nudge's line."""

from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied, ValidationError

from acts.notices.following import choose_level
from acts.scenes import writes
from acts.turns.writes import nudge, set_turn_deadline
from characters.sheets.writes import hand_over_character
from kh_site import clock
from kh_site.lands.writes import admit_player, remove_member
from tests.support.jobs import run_jobs
from tests.support.tab import Tab


def told(*users):
    run_jobs()
    return [list(user.notices.order_by("pk").values_list("kind", flat=True)) for user in users]


def start(user, link, **typed):
    tab = Tab(user, "/lands/saltmere/talk/").follow(link)
    return tab.submit("Start it", **{"title": "A word", "body": "About Tuesday."} | typed)


def test_an_announcement_reaches_every_member(table, mailbox):
    admit_player(actor=table.creator, land=table.land, user=table.stranger)
    assert "Announcement" in start(table.creator, "Announce").text
    run_jobs()
    run_jobs(after=timedelta(minutes=6))
    heard = sorted(one.to[0] for one in mailbox if "About Tuesday." in one.body)
    assert heard == [f"{name}@example.com" for name in ("player1", "player2", "stranger")]
    assert "creator announces: A word" in Tab(table.stranger, "/inbox/").text
    with pytest.raises(PermissionDenied):
        writes.make_announcement(actor=table.player1, land=table.land, title="A", body="B")


def test_a_member_with_no_character_writes_to_the_creators(table):
    admit_player(actor=table.creator, land=table.land, user=table.stranger)
    path = start(table.stranger, "Write in private").url
    assert told(table.creator, table.player1) == [["post"], []]
    Tab(table.creator, path).submit("Post", body="Of course.")
    assert "Of course." in Tab(table.stranger, path).text
    run_jobs()
    assert "creator wrote in private in A word" in Tab(table.stranger, "/inbox/").text
    assert [Tab(user, path).status for user in (table.player1, None)] == [404, 404]
    assert "A word" not in Tab(table.player1, "/lands/saltmere/talk/").text


def test_a_private_thread_is_its_members_and_does_not_go_with_a_character(table):
    admit_player(actor=table.creator, land=table.land, user=table.stranger)
    path = start(table.player1, "Write in private", members=["player2"]).url
    assert told(table.creator, table.player2) == [[], ["post"]]
    hand_over_character(actor=table.creator, character=table.bram, player=table.stranger)
    readers = (table.player2, table.stranger, table.creator)
    assert [Tab(user, path).status for user in readers] == [200, 404, 200]
    thread = table.land.scenes.get(title="A word")
    with pytest.raises(ValidationError, match="gains no other reader"):
        writes.revise_scene(actor=table.creator, scene=thread, title="A", is_private=False)
    with pytest.raises(ValidationError, match="gains no other reader"):
        writes.move_in(actor=table.creator, scene=thread, character=table.bram)
    Tab(table.creator, f"{path}manage/").submit("Save", title="Renamed")
    assert table.land.scenes.get(title="Renamed").is_private
    remove_member(actor=table.creator, membership=table.player2.memberships.get())
    assert Tab(table.player2, path).status == 404


def test_members_that_are_ticked_never_make_an_open_thread(table):
    tab = start(table.player1, "Start a thread", members=["player2"])
    assert "Change one or the other" in tab.text
    assert (tab.value("body"), table.land.scenes.count()) == ("About Tuesday.", 1)


def test_a_follower_hears_of_every_post_that_they_may_read(table):
    tab = Tab(table.player2, table.scene.get_absolute_url()).follow("Follow or mute")
    assert tab.submit("Save", level="follow").follow("Follow or mute").value("level") == "follow"
    table.order(table.isolde)
    table.order(table.isolde, "[private]She steals it.[/private]")
    writes.say(actor=table.player1, scene=table.scene, character=table.isolde, body="Ha.")
    table.order(table.bram)
    table.result()
    assert told(table.player2, table.player1) == [["post", "post", "result"], ["result"]]


def test_muting_lets_through_only_what_is_addressed_to_its_reader(table, mailbox):
    table.result("Before.")
    run_jobs()
    for user in (table.player2, table.creator):
        choose_level(actor=user, scene=table.scene, level="mute")
    table.result("Rain.")
    table.order(table.isolde, "She waves at @Bram.")
    nudge(actor=table.creator, scene=table.scene)
    assert told(table.creator, table.player2) == [[], ["result", "reminder", "mention"]]
    run_jobs(after=timedelta(minutes=6))
    assert not any("Before." in one.body for one in mailbox if one.to == [table.player2.email])
    choose_level(actor=table.player2, scene=table.scene, level="usual")
    table.result("Sun.")
    assert told(table.player2)[0][-1] == "result"


def test_a_nudge_carries_a_line_which_outlasts_a_new_deadline(table):
    tab = Tab(table.creator, table.scene.get_absolute_url())
    tab.submit("Nudge both", line="[private=Bram]Now![/private]")
    assert "Nobody was nudged. A private passage cannot go here" in tab.text
    assert "You wrote: [private=Bram]Now![/private]" in tab.text
    tab.submit("Nudge both", line="The <b>tide</b> won’t wait.")
    due_at = clock.now() + timedelta(days=2)
    set_turn_deadline(actor=table.creator, scene=table.scene, due_at=due_at)
    inbox = Tab(table.player1, "/inbox/").text
    assert "“The <b>tide</b> won’t wait.”" in inbox
    assert "Orders are due by" in inbox
