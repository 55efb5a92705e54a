import random
from contextlib import suppress
from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction

from acts.care.hiding import hide_post, restore_post
from acts.scenes import writes
from acts.scenes.models import Post, Scene
from acts.turns.waiting import turn_in
from acts.turns.writes import nudge, set_deadline
from characters.sheets.writes import create_character
from kh_site import clock
from kh_site.accounts.models import User
from kh_site.lands.viewer import Viewer
from kh_site.lands.writes import remove_member
from tests.support.tab import Tab


def awaited(user, scene):
    return [status.character.name for status in turn_in(Viewer(user), scene).awaited]


def npc_line(cast, body="“Halt!”", orders=(), scene=None):
    reeve = cast.land.characters.filter(name="Reeve").first() or create_character(
        actor=cast.creator, land=cast.land, name="Reeve"
    )
    return writes.publish_result(
        actor=cast.creator, scene=scene or cast.scene, body=body, orders=orders, speaker=reeve
    )


def foot(user, scene):
    found = Tab(user, scene.get_absolute_url()).page.select_one("#turn")
    return " ".join(found.get_text(" ").split()) if found else ""


def test_the_scene_says_who_is_in_who_is_not_and_since_when(cast, travel):
    travel(hours=20)
    cast.order(cast.isolde)
    travel(hours=11)
    assert "Waiting on B Bram for 31 h I Isolde ✓ wrote 11 h ago" in foot(cast.player2, cast.scene)
    assert foot(cast.stranger, cast.scene) == foot(None, cast.scene) == ""


def test_a_result_starts_a_new_turn_but_a_waiting_order_stays_in(cast):
    hers, _ = cast.order(cast.isolde), cast.order(cast.bram)
    assert awaited(cast.creator, cast.scene) == []
    result = cast.result(orders=[hers])
    assert awaited(cast.creator, cast.scene) == awaited(cast.player2, cast.scene) == ["Isolde"]
    writes.retract_result(actor=cast.creator, result=result)
    assert awaited(cast.creator, cast.scene) == []


def test_a_private_order_is_in_only_for_those_who_know_of_it(cast):
    cast.order(cast.isolde, "[private]I slip away.[/private]")
    assert awaited(cast.creator, cast.scene) == awaited(cast.player1, cast.scene) == ["Bram"]
    assert awaited(cast.player2, cast.scene) == ["Bram", "Isolde"]


def test_a_returned_or_withdrawn_order_is_owed_again(cast):
    writes.return_order(actor=cast.creator, order=cast.order(cast.isolde), note="Which?")
    writes.withdraw_order(actor=cast.player2, order=cast.order(cast.bram))
    assert awaited(cast.player1, cast.scene) == ["Bram", "Isolde"]
    assert awaited(cast.player2, cast.scene) == ["Bram"]


def test_nobody_waits_on_one_who_has_left_or_in_a_closed_scene(cast):
    remove_member(actor=cast.creator, membership=cast.player2.memberships.get())
    assert awaited(cast.creator, cast.scene) == ["Isolde"]
    writes.close_scene(actor=cast.creator, scene=cast.scene)
    assert awaited(cast.creator, cast.scene) == []


def test_a_private_scene_tells_nothing_of_before_one_came_or_after_one_left(cast, travel):
    crypt = cast.private_scene(cast.isolde)
    set_deadline(actor=cast.creator, result=crypt.posts.get(), due_at=clock.now() + timedelta(9))
    cast.order(cast.isolde, scene=crypt)
    assert turn_in(Viewer(cast.player2), crypt).statuses == []
    travel(days=1)
    came = clock.now()
    writes.move_in(actor=cast.creator, scene=crypt, character=cast.bram)
    statuses = turn_in(Viewer(cast.player2), crypt).statuses
    assert [(h.is_in, h.since >= came, h.due_at) for h in statuses] == [(False, True, None)] * 2
    assert awaited(cast.player2, crypt) == []
    writes.move_out(actor=cast.creator, scene=crypt, character=cast.bram)
    assert turn_in(Viewer(cast.player2), crypt).statuses == []


@pytest.mark.parametrize("news", ["result", "secret", "order", "summary", "read back"])
def test_a_newcomer_owes_nothing_until_there_is_something_to_read(cast, travel, news):
    writes.close_scene(actor=cast.creator, scene=cast.scene)
    crypt = cast.private_scene(cast.isolde)
    moving = {"actor": cast.creator, "scene": crypt, "character": cast.bram}
    writes.move_in(**moving)
    cast.result("[private=Isolde]Not for him.[/private]", scene=crypt)
    assert awaited(cast.creator, crypt) == awaited(cast.player1, crypt) == ["Isolde"]
    assert nudge(actor=cast.creator, scene=crypt) == [cast.isolde]
    assert "there is nothing to answer yet" in Tab(cast.player2, "/").text
    assert "Bram is now in The Crypt" in Tab(cast.player2, "/inbox/").text
    travel(days=2)
    {
        "result": lambda: cast.result(scene=crypt),
        "secret": lambda: cast.result("[private=Bram]For him.[/private]", scene=crypt),
        "order": lambda: cast.order(cast.isolde, scene=crypt),
        "summary": lambda: writes.pin_summary(actor=cast.creator, scene=crypt, body="So far."),
        "read back": lambda: writes.move_in(**moving, reads_back=True),
    }[news]()
    assert "Bram" in awaited(cast.creator, crypt)
    assert "Bram" in awaited(cast.player2, crypt)
    assert ("Bram" in awaited(cast.player1, crypt)) == (news != "secret")
    assert nudge(**moving) == [cast.bram]
    writes.move_out(**moving)
    assert "Bram" not in awaited(cast.creator, crypt)
    assert not cast.player2.notices.unread().exists()


TEXTS = ["Aloud {}", "[private=Isolde]Psst {}[/private]", "[private]Psst {}[/private]"]
MOVES = ["order", "order", "own order", "result", "result", "return", "withdraw", "retract"]
MOVES += ["hide", "restore", "edit", "leave", "forget", "enter", "read back"]
MOVES += ["line", "line", "line with deadline", "answering line", "answering line"]


def make_move(cast, scene, move, body, pick):
    """Isolde writes, and Bram comes and goes. A move that cannot be made is passed over."""
    creator, posts = cast.creator, list(scene.posts.order_by("-posted_at"))
    post, waiting = posts[pick % len(posts)], scene.orders.waiting()
    hers = list(waiting.filter(post__character=cast.isolde))
    with suppress(PermissionDenied, ValidationError):
        if move.endswith("order"):
            cast.order(cast.bram if move == "own order" else cast.isolde, body, scene)
        elif move == "result":
            result = cast.result(body, hers[:pick], scene)
            set_deadline(actor=creator, result=result, due_at=result.posted_at + timedelta(1))
        elif "line" in move:
            orders = list(waiting)[: pick + 1] if move == "answering line" else []
            line = npc_line(cast, body, orders, scene)
            if move == "line with deadline":
                set_deadline(actor=creator, result=line, due_at=line.posted_at + timedelta(2))
        elif move == "return" and hers:
            writes.return_order(actor=creator, order=hers[-1], note="No.")
        elif move == "withdraw" and hers:
            writes.withdraw_order(actor=cast.player1, order=hers[-1])
        elif move == "retract":
            writes.retract_result(actor=creator, result=post)
        elif move in ("hide", "restore"):
            (hide_post if move == "hide" else restore_post)(actor=creator, post=post, reason="So.")
        elif move == "edit":
            writes.edit_post(actor=post.author, post=post, body=body)
        elif move in ("leave", "forget"):
            writes.move_out(
                actor=creator, scene=scene, character=cast.bram, forgets=move != "leave"
            )
        elif move in ("enter", "read back"):
            back = move == "read back"
            writes.move_in(actor=creator, scene=scene, character=cast.bram, reads_back=back)


def assert_follows_from_readable_posts(cast, scene):
    viewer = Viewer(cast.player2)
    hers = [one for one in turn_in(viewer, scene).statuses if one.character == cast.isolde]
    stay = scene.presences.filter(character=cast.bram, left_at=None).first()
    if scene.is_private and not stay:
        assert hers == []
        return
    entered_at = scene.presences.get(character=cast.isolde).entered_at
    readable = Post.objects.visible_to(viewer).standing().filter(scene=scene).order_by("posted_at")
    opens = scene.posts.standing().filter(kind="result", is_open=True).order_by("-posted_at")
    known_orders = readable.filter(kind="order")
    if scene.is_private:
        known_orders = known_orders.filter(posted_at__gte=stay.reads_from)
    known_orders = known_orders.filter(is_open=True)

    def begins_a_turn(result):
        return not result.character or result.answers.filter(post__in=known_orders).exists()

    asked = next(filter(begins_a_turn, readable.filter(kind="result").reverse()), None)
    last_open = next(filter(begins_a_turn, opens), None)
    dated = opens.filter(posted_at__gte=last_open.posted_at) if last_open else opens
    dated = dated.exclude(deadline=None).first()
    if asked != last_open:
        # He was away for the latest result, so he is told nothing of an older turn's either.
        asked = None
    began = last_open.posted_at if last_open else entered_at
    open_orders = scene.posts.standing().filter(character=cast.isolde, is_open=True)
    latest = open_orders.filter(posted_at__gt=began).order_by("posted_at").last()
    answer = latest if latest in readable else None
    known = [entered_at, asked and asked.posted_at, scene.is_private and stay.reads_from]
    to_read = readable.filter(is_open=True)
    first = (
        to_read.filter(posted_at__gte=stay.reads_from) if scene.is_private else to_read
    ).first()
    known.append(first and first.posted_at)
    assert [(one.is_in, one.is_owed, one.since, one.due_at, one.is_returned) for one in hers] == [
        (
            bool(answer),
            bool(first) and not answer,
            answer.posted_at if answer else max(filter(None, known)),
            dated.deadline.due_at if dated in readable else None,
            False,
        )
    ]


def assert_owes_only_with_something_to_read(cast, scene):
    viewer = Viewer(cast.player2)
    for status in turn_in(viewer, scene).statuses:
        if status.character == cast.bram and not status.is_in:
            since = scene.presences.get(character=cast.bram, left_at=None).reads_from
            readable = scene.posts.visible_to(viewer).standing().filter(posted_at__gte=since)
            assert status.is_owed == readable.exists()


def assert_the_creator_agrees_with_each_player(cast, scene):
    for status in turn_in(Viewer(cast.creator), scene).statuses:
        # Bram may have been out of a private scene for part of its turn.
        if status.character == cast.isolde or not scene.is_private:
            assert status in turn_in(Viewer(status.character.player), scene).statuses


@pytest.mark.parametrize("is_private", [False, True])
def test_a_players_view_of_another_follows_from_the_posts_they_can_read(cast, is_private):
    """`waiting.sql` chooses posts by itself, so it is held here to `Post.visible_to`."""
    chance = random.Random(int(is_private))
    for _ in range(8):
        with transaction.atomic():
            scene = cast.private_scene(cast.isolde, cast.bram) if is_private else cast.scene
            for number in range(25):
                body = chance.choice([TEXTS[0], *TEXTS]).format(number)
                make_move(cast, scene, chance.choice(MOVES), body, chance.randrange(3))
                assert_follows_from_readable_posts(cast, scene)
                assert_owes_only_with_something_to_read(cast, scene)
                assert_the_creator_agrees_with_each_player(cast, scene)
            transaction.set_rollback(True)


def test_any_scene_costs_one_query(cast, django_assert_num_queries):
    viewer, scene = Viewer(cast.creator), Scene.objects.get()
    assert viewer.creator_of
    with django_assert_num_queries(1):
        assert [status.character.monogram for status in turn_in(viewer, scene).statuses] == [
            "B",
            "I",
        ]


def test_a_deadline_is_typed_in_one_zone_and_read_in_another(cast, travel):
    User.objects.filter(pk=cast.creator.pk).update(time_zone="America/Panama")
    User.objects.filter(pk=cast.player1.pk).update(time_zone="Asia/Tokyo")
    due = clock.now().date() + timedelta(days=3)
    tab = Tab(cast.creator, cast.scene.get_absolute_url()).follow("Set a deadline")
    tab.submit("Save", deadline=f"{due}T20:00")
    there = due + timedelta(days=1)
    assert f"Due by {there:%a} {there.day} {there:%b}, 10:00 JST" in foot(cast.player1, cast.scene)
    travel(days=5)
    assert "overdue" in foot(cast.player1, cast.scene)
    tab.follow("Change the deadline").submit("Lift the deadline")
    assert "Due by" not in foot(cast.player1, cast.scene)


@pytest.mark.parametrize("typed", ["2001-01-01T10:00", "9999-12-31T23:59", "0001-01-01", "soon"])
def test_an_impossible_deadline_is_refused_beside_the_field(cast, typed):
    User.objects.filter(pk=cast.creator.pk).update(time_zone="America/Panama")
    tab = Tab(cast.creator, f"/desk/scenes/{cast.scene.public_id}/deadline/")
    assert tab.submit("Save", deadline=typed).page.select(".field .errorlist")
    assert tab.value("deadline") == typed


def test_a_scene_with_no_standing_result_says_that_it_can_have_no_deadline(cast):
    writes.retract_result(actor=cast.creator, result=cast.scene.posts.get())
    tab = Tab(cast.creator, f"/desk/scenes/{cast.scene.public_id}/deadline/")
    due = f"{clock.now().date() + timedelta(days=3)}T20:00"
    assert "Publish one first." in tab.submit("Save", deadline=due).text
