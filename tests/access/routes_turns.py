from datetime import timedelta

from acts.turns.writes import go_away
from kh_site import clock
from tests.access.table import CREATOR, PLAYER2, SIGNED_IN, Route

VERSIONED = {None: "mark_away"}


def plant(world):
    today = clock.now().date()
    world.absence = go_away(
        actor=world.player2,
        first_day=today,
        last_day=today + timedelta(days=3),
        standing_orders={world.bram: world.secret("zzstandingorder", CREATOR | PLAYER2)},
    )


def scene(world):
    return [world.scene.public_id]


def absence(world):
    return [world.absence.public_id]


ROUTES = [
    Route("away", get=SIGNED_IN, post=SIGNED_IN),
    Route("change_absence", absence, get=PLAYER2, post=PLAYER2),
    Route("come_back", absence, post=PLAYER2),
    Route("nudge", scene, post=CREATOR),
    Route("deadline", scene, get=CREATOR, post=CREATOR),
    Route("mark_away", lambda world: [world.bram.public_id], get=CREATOR, post=CREATOR),
    Route("pulse", lambda world: [world.land.slug], get=CREATOR),
]
