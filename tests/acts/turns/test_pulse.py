from datetime import timedelta

from acts.turns.pulse import pulse_of
from acts.turns.writes import go_away
from kh_site import clock
from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer
from kh_site.lands.writes import admit_player
from tests.support.tab import Tab


def warnings(cast):
    page = Tab(cast.creator, "/desk/lands/saltmere/pulse/").page
    return [" ".join(p.text.split()) for p in page.select(".callout.warning")]


def test_turns_and_waits_are_counted_by_the_week(cast, travel):
    for number, (hours, rest) in enumerate([(10, 1), (20, 1), (60, 8), (4, 1)]):
        order = cast.order(cast.isolde, f"Order {number}.")
        travel(hours=hours)
        cast.result(f"Result {number}.", orders=[order])
        travel(days=rest, hours=-4 * (rest == 1))
    pulse = pulse_of(Viewer(cast.creator), cast.land)
    hers, his = ([bar.label for bar in player.chart.bars] for player in pulse.players)
    assert (hers[-3:], his) == (["1", "2", "1"], ["–"] * 5 + ["0"] * 3)
    assert [bar.label for bar in pulse.answer_chart.bars][-3:] == ["10", "40", "4"]
    assert round(pulse.answer_hours) == 15


def test_a_quiet_scene_and_player_are_named_after_two_turns(cast, travel):
    cast.order(cast.isolde)
    travel(days=3)
    assert warnings(cast) == []
    travel(days=2)
    assert warnings(cast) == [
        "The Tide Gate has been quiet for 5 days. Orders are waiting for a result.",
        "player2 has gone quiet, and has owed an order for 5 days. Mark them away",
    ]
    Land.objects.update(turns_per_week=1)
    assert warnings(cast) == []


def test_time_away_is_not_silence_and_a_player_left_out_is_noticed(cast, travel):
    admit_player(actor=cast.creator, land=cast.land, user=cast.stranger)
    today = clock.now().date()
    for player in (cast.player1, cast.player2):
        go_away(actor=player, first_day=today, last_day=today + timedelta(days=4))
    travel(days=6)
    assert warnings(cast)[1:] == [
        "stranger has no Character in any scene, and so nothing to answer."
    ]
