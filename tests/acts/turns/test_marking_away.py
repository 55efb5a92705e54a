from datetime import timedelta

from acts.scenes.writes import open_scene
from acts.turns.waiting import turn_in
from acts.turns.writes import go_away, nudge
from characters.sheets.writes import create_character
from kh_site import clock
from kh_site.lands.viewer import Viewer
from kh_site.lands.writes import admit_player
from tests.support.tab import Tab


def status_of(character, user, scene):
    [found] = [one for one in turn_in(Viewer(user), scene).statuses if one.character == character]
    return found


def mark_bram(cast):
    tab = Tab(cast.creator, "/desk/lands/saltmere/pulse/").follow("Mark player2 away")
    return tab.submit("Mark them away", **{f"order_{cast.bram.public_id}": "Guards the mule."})


def test_the_player_is_told_reads_the_order_and_ends_it(cast):
    mark_bram(cast)
    assert nudge(actor=cast.creator, scene=cast.scene) == [cast.isolde]
    assert "Guards the mule." in Tab(cast.creator, f"/desk/scenes/{cast.scene.public_id}/").text
    as_others_see = status_of(cast.bram, cast.player1, cast.scene)
    assert as_others_see.away_to
    assert not as_others_see.standing_order
    assert "creator has marked you away in Saltmere" in Tab(cast.player2, "/inbox/").text
    old = Tab(cast.creator, "/desk/lands/saltmere/pulse/").follow("player2’s absence")
    tab = Tab(cast.player2, "/").follow("Back early?")
    assert "Guards the mule." in tab.text
    tab.submit("I am back")
    assert "player2 is back in Saltmere" in Tab(cast.creator, "/inbox/").text
    assert (
        "is no longer marked away"
        in old.submit("Save", **{f"order_{cast.bram.public_id}": "Naps."}).text
    )
    assert not status_of(cast.bram, cast.creator, cast.scene).away_to
    old.submit("Mark them away")
    assert status_of(cast.bram, cast.creator, cast.scene).standing_order == "Naps."


def test_it_holds_in_one_land_and_yields_to_the_players_own_order(cast):
    elsewhere = {"actor": cast.creator2, "land": cast.other_land}
    admit_player(**elsewhere, user=cast.player2)
    wenna = create_character(**elsewhere, name="Wenna", player=cast.player2)
    inn = open_scene(**elsewhere, title="The Inn", body="Snow.", cast=[wenna])
    mark_bram(cast)
    assert not status_of(wenna, cast.creator2, inn).away_to
    assert "Away to" not in Tab(cast.creator2, "/desk/lands/highfell/pulse/").text
    today = clock.now().date()
    days = {"first_day": today, "last_day": today + timedelta(days=2)}
    go_away(actor=cast.player2, **days, standing_orders={cast.bram: "Runs."})
    assert status_of(cast.bram, cast.creator, cast.scene).standing_order == "Runs."
    Tab(cast.creator, f"/desk/characters/{cast.bram.public_id}/away/").submit("They are back")
    assert status_of(cast.bram, cast.creator, cast.scene).away_to == days["last_day"]
