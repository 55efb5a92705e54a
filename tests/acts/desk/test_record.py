from datetime import timedelta

import pytest
from django.db.models import RestrictedError

from acts.desk import record
from acts.desk.models import Act
from acts.desk.writes import reveal_act
from acts.difficulty.uses import Pick
from acts.rules.kingdoms.modifiers import Item
from acts.scenes.writes import move_in
from characters.sheets.writes import create_character
from kh_site import clock
from kh_site.lands.viewer import Viewer
from tests.support.desk import at_desk, roll
from tests.support.tab import Tab

RECORD = "/desk/lands/saltmere/record/"


def questions(tab):
    return [one.text for one in tab.page.select(".record header i")]


def readers(cast, act):
    reveal_act(actor=cast.creator, act=act)
    everyone = ["player1", "player2", "stranger"]
    return [who for who in everyone if act in Act.objects.visible_to(Viewer(getattr(cast, who)))]


def test_the_record_is_filtered_by_character_and_skill_across_its_pages(cast, monkeypatch):
    monkeypatch.setattr(record, "PAGE", 2)
    for name in ("A", "B", "C"):
        roll(cast, (5, 6), skills=["Jumping"], question=f"Jump {name}")
        roll(cast, (5, 6), cast.bram, skills=["Dagger"], question=f"Stab {name}")
    roll(cast, (5, 6), skills=["Climbing"], question="Climb")
    tab = Tab(cast.creator, RECORD)
    assert questions(tab) == ["Climb", "Stab C"]
    assert questions(tab.submit("Filter", character=cast.isolde.public_id)) == ["Climb", "Jump C"]
    assert questions(tab.submit("Filter", skill="Jumping")) == ["Jump C", "Jump B"]
    tab.url = RECORD
    assert questions(tab.follow("Earlier Acts")) == ["Jump A"]


def test_no_roll_can_be_deleted(cast):
    act = roll(cast, (5,), order=cast.order(cast.isolde))
    for doomed in (act, Act.objects.all()):
        with pytest.raises(TypeError, match="No roll"):
            doomed.delete()
    for holder in (act.order.post, act.character, act.scene):
        with pytest.raises(RestrictedError):
            holder.delete()
    assert Act.objects.count() == 1


def test_an_acts_page_names_those_rolled_with_it(cast, script_dice):
    script_dice(9, 3)
    at_desk(cast, "none", mode="party").submit("Roll")
    page = Tab(cast.creator, cast.isolde.acts.get().get_absolute_url()).page
    assert page.select_one(".page-head .help").text.endswith(", together with Bram.")


def test_one_act_is_revealed_to_the_players_and_can_be_hidden_again(cast):
    act = roll(cast, (5, 6), skills=["Jumping"], question="Does she clear it?")
    roll(cast, (2,), question="Is she followed?")
    tab = Tab(cast.creator, act.get_absolute_url()).submit("Reveal to the Players")
    seen = Tab(cast.player2, cast.scene.get_absolute_url()).text
    assert "15, positive (2d10 showing 5 and 6; Jumping +4)" in seen
    assert "Is she followed?" not in seen
    assert readers(cast, act) == ["player1", "player2"]

    tab.submit("Hide it again")
    assert "Does she clear it?" not in Tab(cast.player2, cast.scene.get_absolute_url()).text


def test_acts_of_one_moment_are_shown_in_the_order_that_they_were_rolled(cast):
    acts = [roll(cast, (face,)) for face in (3, 4, 5)]
    for act in (acts[1], acts[2], acts[0]):
        reveal_act(actor=cast.creator, act=act)
        Act.objects.filter(pk=act.pk).update(rolled_at=acts[2].rolled_at)
    shown = Tab(cast.player1, cast.scene.get_absolute_url()).page.select("[id^=act-]")
    assert [one["id"] for one in shown] == [f"act-{act.public_id}" for act in acts]


def test_a_revealed_act_reaches_only_those_who_may_read_its_order_and_its_scene(cast):
    whisper = cast.order(cast.isolde, "[private]She steals it.[/private]")
    assert readers(cast, roll(cast, (5,), order=whisper)) == ["player1"]

    crypt = cast.private_scene(cast.isolde)
    before = roll(cast, (5,), scene=crypt)
    move_in(actor=cast.creator, scene=crypt, character=cast.bram)
    assert readers(cast, before) == ["player1"]
    assert readers(cast, roll(cast, (5,), scene=crypt)) == ["player1", "player2"]


def test_a_revealed_act_does_not_name_an_npc_that_the_players_have_not_met(cast):
    spy = create_character(actor=cast.creator, land=cast.land, name="The Spy", is_known=False)
    act = roll(cast, (5,), spy)
    reveal_act(actor=cast.creator, act=act)
    seen = Tab(cast.player1, cast.scene.get_absolute_url())
    assert "Someone" in seen.text
    assert "Spy" not in seen.html + act.line_for(Viewer(cast.player1))


def test_the_fairness_chart_averages_each_players_marks_and_counts_an_order_once(cast):
    series = cast.order(cast.isolde)
    roll(cast, (5,), order=series, writing=3, strategies=[Item("", 3)])
    roll(cast, (5,), order=series, conditions=[Item("Wounded", -9)])
    roll(cast, (5,), order=cast.order(cast.isolde, "Again."), writing=0)
    roll(cast, (5,), order=cast.order(cast.bram), writing=-1, difficulties=[Pick("Fog", -4)])
    rows = Tab(cast.creator, RECORD).page.select(".fairness tr")
    assert [row.get_text(" ").split() for row in rows] == [
        ["Player", "Strategy", "Writing", "Creativity", "Difficulty"],
        ["player1", "3", "Acts", "+1.0", "+1.5", "0.0", "0.0"],
        ["player2", "1", "Act", "0.0", "−1.0", "0.0", "−4.0"],
    ]


def test_a_revealed_act_is_folded_away_once_the_story_has_had_time_to_move_on(cast):
    reveal_act(actor=cast.creator, act=roll(cast, (5,), question="Does she clear it?"))
    for days, is_open in [(1, True), (3, False)]:
        with clock.set_to(clock.now() + timedelta(days=days)):
            page = Tab(cast.player1, cast.scene.get_absolute_url()).page
        assert page.select_one("details:has([id^=act-])").has_attr("open") == is_open
