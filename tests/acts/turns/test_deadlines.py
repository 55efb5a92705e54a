"""What ends a turn and its deadline, and what Players are told of it."""

from datetime import timedelta

import pytest
from bs4 import BeautifulSoup

from acts.notices.models import Notice
from acts.scenes import writes
from acts.turns.reminders import remind_of_deadlines
from acts.turns.waiting import turn_in
from acts.turns.writes import come_back, go_away, nudge, set_deadline, set_turn_deadline
from kh_site import clock
from kh_site.lands.viewer import Viewer
from tests.acts.turns.test_away_and_nudges import leave, reminders
from tests.acts.turns.test_waiting import awaited, foot, npc_line
from tests.support.jobs import run_jobs
from tests.support.tab import Tab


@pytest.fixture
def due(cast):
    due_at = clock.now() + timedelta(days=3)
    set_turn_deadline(actor=cast.creator, scene=cast.scene, due_at=due_at)
    return due_at


def views(cast, scene=None):
    readers = (cast.creator, cast.player1, cast.player2)
    return [turn_in(Viewer(one), scene or cast.scene).statuses for one in readers]


def deadline_page(cast):
    return Tab(cast.creator, f"/desk/scenes/{cast.scene.public_id}/deadline/")


def in_days(days):
    return f"{clock.now().date() + timedelta(days)}T20:00"


def test_an_npcs_line_that_answers_nobody_ends_neither_the_turn_nor_its_deadline(cast, due):
    cast.order(cast.isolde)
    before = views(cast)
    npc_line(cast)
    assert views(cast) == before
    for reader in (cast.creator, cast.player1, cast.player2):
        assert awaited(reader, cast.scene) == ["Bram"]
        assert "Due by" in foot(reader, cast.scene)
    deadline_page(cast).submit("Lift the deadline")
    assert "Due by" not in foot(cast.player2, cast.scene)


def test_an_npcs_line_that_answers_an_open_order_begins_a_turn_for_all(cast, due):
    npc_line(cast, orders=[cast.order(cast.isolde)])
    assert {(one.is_in, one.due_at) for view in views(cast) for one in view} == {(False, None)}


def test_an_npcs_line_does_not_betray_the_private_order_that_it_answers(cast, due):
    before = views(cast)[2]
    line = npc_line(cast, orders=[cast.order(cast.isolde, "[private]She signs.[/private]")])
    creators, hers, his = views(cast)
    assert his == before
    assert creators == hers
    assert [one.since == line.posted_at for one in hers] == [False, True]


def test_an_npcs_line_does_not_betray_an_order_from_before_one_came(cast):
    crypt = cast.private_scene(cast.isolde)
    order = cast.order(cast.isolde, scene=crypt)
    writes.move_in(actor=cast.creator, scene=crypt, character=cast.bram)
    writes.post_talk(actor=cast.creator, scene=crypt, body="Welcome down.")
    before = views(cast, crypt)[2]
    npc_line(cast, orders=[order], scene=crypt)
    assert views(cast, crypt)[2] == before


def test_an_npcs_line_can_bring_a_new_deadline_to_the_same_turn(cast, due):
    cast.order(cast.isolde)
    line, later = npc_line(cast), due + timedelta(days=1)
    set_deadline(actor=cast.creator, result=line, due_at=later)
    turn = turn_in(Viewer(cast.player2), cast.scene)
    assert (len(turn.answered), turn.due_at) == (1, later)
    assert deadline_page(cast).value("deadline") == f"{later:%Y-%m-%dT%H:%M}"
    writes.retract_result(actor=cast.creator, result=line)
    assert turn_in(Viewer(cast.player2), cast.scene).due_at == due


def test_a_nudge_names_the_deadline_and_does_not_cancel_its_reminder(cast, due, travel):
    travel(hours=54)
    nudge(actor=cast.creator, scene=cast.scene)
    assert f"Orders are due by {due:%A at %H:%M}" in reminders(cast.player2).get().text
    remind_of_deadlines()
    remind_of_deadlines()
    assert reminders(cast.player2).count() == 2


@pytest.mark.parametrize("how", ["lifted", "moved", "ended"])
def test_a_deadline_that_no_longer_holds_is_in_no_notice_or_mail(cast, due, travel, mailbox, how):
    travel(hours=54)
    remind_of_deadlines()
    nudge(actor=cast.creator, scene=cast.scene)
    if how == "lifted":
        deadline_page(cast).submit("Lift the deadline")
    elif how == "moved":
        deadline_page(cast).submit("Save", deadline=in_days(3))
    else:
        cast.result()
        remind_of_deadlines()
    run_jobs(after=timedelta(minutes=6))
    told = [Tab(cast.player2, "/inbox/").text, *(message.body for message in mailbox)]
    assert not [text for text in told if f"due by {due:%A}" in text]
    assert "A nudge" in told[0]


def test_a_nudge_in_one_scene_leaves_another_unchanged(cast):
    crypt = cast.private_scene(cast.bram)
    before = foot(cast.creator, crypt)
    Tab(cast.creator, cast.scene.get_absolute_url()).submit("Nudge both")
    assert "nudged" in foot(cast.creator, cast.scene)
    assert foot(cast.creator, crypt) == before


@pytest.mark.parametrize("kind", ["nudge", "deadline", "stored by 1.0"])
def test_a_notice_of_the_turn_leads_to_the_first_unread_or_the_reply_box(cast, due, travel, kind):
    tab = Tab(cast.player2, cast.scene.get_absolute_url())
    line = npc_line(cast)
    travel(hours=54)
    if kind == "deadline":
        remind_of_deadlines()
    else:
        nudge(actor=cast.creator, scene=cast.scene)
    if kind == "stored by 1.0":
        Notice.objects.update(url=cast.scene.get_absolute_url())
    link = reminders(cast.player2).get().get_absolute_url()
    assert tab.get(link).url.endswith(f"#post-{line.public_id}")
    assert tab.get(link).url.endswith("?page=last#end")


@pytest.mark.parametrize("button", ["Save", "Lift the deadline"])
def test_a_deadline_changed_meanwhile_is_shown_before_it_is_replaced(cast, due, button):
    tab, typed = deadline_page(cast), in_days(9)
    deadline_page(cast).submit("Save", deadline=in_days(5))
    assert "The deadline was changed" in tab.submit(button, deadline=typed).text
    assert "20:00" in tab.page.select_one(".changed-to").text
    assert tab.value("deadline") == typed
    assert tab.submit(button).url == cast.scene.get_absolute_url()


def test_a_deadline_meant_for_one_turn_is_not_given_to_the_next_unawares(cast):
    tab = deadline_page(cast)
    npc_line(cast)
    assert "The deadline is set." in tab.submit("Save", deadline=in_days(2)).text
    tab = deadline_page(cast)
    cast.result()
    assert "this is another turn" in tab.submit("Save", deadline=in_days(3)).text
    assert "The deadline is set." in tab.submit("Save").text


def save(tab, **typed):
    """Press Save on the away page, with what its form says that it showed."""
    method, url, data = tab.fill("Save", **typed)
    fields = BeautifulSoup(tab.response.context["form"].shown(), "lxml").select("input")
    return tab.send(method, url, data | {"shown": [field["value"] for field in fields]})


def test_changing_the_days_away_keeps_a_standing_order_changed_meanwhile(cast):
    absence = leave(cast.player2, standing_orders={cast.bram: "Hide."})
    tab = Tab(cast.player2, "/away/").follow("Change")
    days = {"first_day": absence.first_day, "last_day": absence.last_day}
    go_away(actor=cast.player2, absence=absence, standing_orders={cast.bram: "Run."}, **days)
    later = absence.last_day + timedelta(days=2)
    save(tab, last_day=later)
    stored = cast.player2.absences.values_list("last_day", "standing_orders__text")
    assert stored.get() == (later, "Run.")


def test_an_absence_ended_meanwhile_keeps_what_was_typed_for_it(cast):
    absence, field = leave(cast.player2), f"order_{cast.bram.public_id}"
    tab = Tab(cast.player2, "/away/").follow("Change")
    come_back(actor=cast.player2, absence=absence)
    assert "has ended" in save(tab, **{field: "Hide."}).text
    assert tab.value(field) == "Hide."
    assert "Away now Bram Hide." in save(tab).text
