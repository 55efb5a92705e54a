from datetime import UTC, date, datetime, timedelta

import pytest
from django.core.exceptions import PermissionDenied

from acts.care.models import Pause
from acts.notices.models import Notice
from acts.turns.reminders import remind_creators, remind_of_deadlines
from acts.turns.waiting import turn_in
from acts.turns.writes import go_away, nudge, set_deadline
from kh_site import clock
from kh_site.lands.viewer import Viewer
from tests.support.jobs import run_jobs
from tests.support.tab import Tab


def leave(user, days=3, **options):
    today = clock.now().date()
    return go_away(actor=user, first_day=today, last_day=today + timedelta(days), **options)


def reminders(user):
    return user.notices.filter(kind=Notice.Kind.REMINDER)


def desk(cast):
    return Tab(cast.creator, f"/desk/scenes/{cast.scene.public_id}/")


def test_one_click_nudges_those_who_owe_and_their_order_settles_it(cast):
    cast.order(cast.isolde)
    tab = Tab(cast.creator, cast.scene.get_absolute_url()).submit("Nudge Bram")
    assert "Nudged Bram." in tab.text
    assert reminders(cast.player2).unread().get().title == "The Tide Gate is waiting for Bram"
    assert not reminders(cast.player1)
    cast.order(cast.bram)
    run_jobs()
    assert not reminders(cast.player2).unread()


def test_a_player_is_nudged_once_a_day_in_each_scene(cast, travel):
    crypt = cast.private_scene(cast.bram)
    assert nudge(actor=cast.creator, scene=cast.scene, character=cast.bram) == [cast.bram]
    travel(hours=23)
    assert nudge(actor=cast.creator, scene=crypt) == [cast.bram]
    assert nudge(actor=cast.creator, scene=cast.scene) == [cast.isolde]
    travel(hours=2)
    assert nudge(actor=cast.creator, scene=crypt) == []
    assert nudge(actor=cast.creator, scene=cast.scene) == [cast.bram]
    with pytest.raises(PermissionDenied):
        nudge(actor=cast.player1, scene=cast.scene)


def test_nobody_is_nudged_while_away_even_by_mail_already_queued(cast, mailbox, travel):
    leave(cast.player1)
    assert nudge(actor=cast.creator, scene=cast.scene) == [cast.bram]
    leave(cast.player2)
    run_jobs(after=timedelta(minutes=6))
    assert not [message for message in mailbox if "nudge" in message.body]
    travel(days=5)
    assert len(nudge(actor=cast.creator, scene=cast.scene)) == 2


def test_a_standing_order_is_on_the_desk_in_place_of_an_order(cast):
    last_day = clock.now().date() + timedelta(days=3)
    away = Tab(cast.player2, "/away/")
    away.submit("Save", last_day=last_day, **{f"order_{cast.bram.public_id}": "Guard the stair."})
    assert f"Bram away to {last_day:%A} Standing order Guard the stair." in desk(cast).text
    fellow = Tab(cast.player1, cast.scene.get_absolute_url())
    assert f"Bram away to {last_day:%A}" in fellow.text
    assert "Guard the stair" not in fellow.html
    away.submit("I am back")
    assert "Guard the stair" not in desk(cast).text
    assert away.value(f"order_{cast.bram.public_id}") == "Guard the stair."
    assert "Saved." in away.submit("Save", last_day=last_day).text


def test_a_creator_can_be_away_and_the_public_is_not_told(cast):
    leave(cast.creator)
    assert "creator, a Creator, is away" in Tab(cast.player1, cast.scene.get_absolute_url()).text
    assert "is away" not in Tab(cast.stranger, cast.scene.get_absolute_url()).text


def test_days_away_are_whole_days_in_ones_own_zone(cast, travel):
    travel(to=datetime(2031, 5, 1, tzinfo=UTC))
    cast.player2.time_zone = "Asia/Tokyo"
    go_away(actor=cast.player2, first_day=date(2031, 5, 3), last_day=date(2031, 5, 3))
    seen = []
    for day, hour in [(2, 14), (2, 15), (3, 14), (3, 15)]:
        travel(to=datetime(2031, 5, day, hour, 30, tzinfo=UTC))
        seen.append(bool(turn_in(Viewer(cast.creator), cast.scene).statuses[0].away_to))
    assert seen == [False, True, True, False]


@pytest.mark.parametrize(
    ("first", "last", "cause"),
    [
        (9, 8, "comes before"),
        (-5, -2, "has passed"),
        (9, 400, "a year ahead"),
        (-700_000, 9, "over a year ago"),
        (3, 9, "already away"),
    ],
)
def test_impossible_days_are_refused_and_the_standing_order_is_kept(cast, first, last, cause):
    leave(cast.player2)
    today, field = clock.now().date(), f"order_{cast.bram.public_id}"
    days = {"first_day": today + timedelta(first), "last_day": today + timedelta(last)}
    tab = Tab(cast.player2, "/away/").submit("Save", **days, **{field: "Hide."})
    assert cause in tab.text
    assert (tab.value(field), cast.player2.absences.count()) == ("Hide.", 1)


def test_an_absence_can_be_changed_but_not_for_anothers_character(cast):
    absence = leave(cast.player2, standing_orders={cast.bram: "Hide."})
    later = absence.last_day + timedelta(days=2)
    Tab(cast.player2, "/away/").follow("Change").submit("Save", last_day=later)
    assert cast.player2.absences.values_list("last_day", "standing_orders__text").get() == (
        later,
        "Hide.",
    )
    with pytest.raises(PermissionDenied):
        leave(cast.player1, standing_orders={cast.bram: "Jump off."})


def test_a_creator_is_reminded_of_an_ageing_queue_once_a_turn_until_it_is_abandoned(cast, travel):
    cast.order(cast.isolde)
    counts = []
    for hours in (47, 2, 24, 25, 24 * 30):
        travel(hours=hours)
        remind_creators()
        counts.append(reminders(cast.creator).count())
    assert counts == [0, 1, 1, 2, 2]
    assert reminders(cast.creator).first().title == "1 order is waiting in Saltmere"


def test_a_creator_who_is_away_is_reminded_on_their_return(cast, travel):
    cast.order(cast.isolde)
    leave(cast.creator, days=4)
    for expected in (0, 1):
        travel(days=3)
        remind_creators()
        assert reminders(cast.creator).count() == expected


@pytest.mark.parametrize(("is_away", "expected"), [(False, [0, 1, 1]), (True, [0, 0, 0])])
def test_only_those_who_owe_are_reminded_of_a_deadline_and_once(cast, travel, is_away, expected):
    set_deadline(actor=cast.creator, result=cast.result(), due_at=clock.now() + timedelta(days=3))
    cast.order(cast.isolde)
    if is_away:
        leave(cast.player2)
    counts = []
    for hours in (47, 2, 12):
        travel(hours=hours)
        remind_of_deadlines()
        counts.append(reminders(cast.player2).count())
    assert counts == expected
    assert not reminders(cast.player1)


def test_nobody_is_hurried_where_a_pause_has_been_asked_for(cast, travel):
    set_deadline(actor=cast.creator, result=cast.result(), due_at=clock.now() + timedelta(days=3))
    cast.order(cast.isolde)
    Pause.objects.create(scene=cast.scene)
    travel(hours=60)
    for expected in (0, 2):
        remind_creators()
        remind_of_deadlines()
        assert Notice.objects.filter(kind=Notice.Kind.REMINDER).count() == expected
        Pause.objects.update(heeded_at=clock.now())
