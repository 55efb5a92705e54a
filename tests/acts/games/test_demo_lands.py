import pytest

from acts.demo import krendel_land, viviiix_land
from acts.demo.stage import Stage
from tests.support.tab import Tab


@pytest.mark.parametrize(
    ("part", "game", "account", "button"),
    [
        (krendel_land, "Krendel", "player1", "Spend them"),
        (viviiix_land, "VI·VIII·X", "player2", "Toss the d6"),
    ],
)
def test_anyone_reads_the_demo_land_and_a_player_can_play_on(cast, part, game, account, button):
    with Stage() as stage:
        stage.accounts = vars(cast)
        stage.go_back(days=14)
        part.add(stage)
    (land,) = stage.lands.values()
    scene = land.scenes.in_play().get()
    assert game in Tab(None, land.get_absolute_url()).text
    assert len(Tab(None, scene.get_absolute_url()).page.select(".prose")) >= 6
    assert scene.acts.exclude(waiting_on="").count() == 1
    Tab(getattr(cast, account), scene.get_absolute_url()).submit(button)
    assert not scene.acts.exclude(waiting_on="").exists()
