from acts.fights.writes import add_npcs, begin_fight, save_stock_npc
from acts.games.kingdoms.attempt import Attempt
from acts.games.kingdoms.writes import Strike, roll_round
from acts.scenes.writes import open_scene
from tests.access.table import CREATOR, Route

VERSIONED = {"fight-table": "fight_table"}
WITHOUT = {
    "It stores nothing.": "fight_sums",
    "The write checks under its lock that it is still allowed and not yet done.": "fight_begin",
    "The button names the state that it wants, so pressing it late or twice gives that state.": (
        "fight_down"
    ),
}


def plant(world):
    creator = world.creator
    yard = open_scene(
        actor=creator, land=world.land, title="The Yard", body="Straw.", cast=[world.bram]
    )
    kind, skill = (world.secret(word, CREATOR) for word in ("Yardguard", "Yardhalberd"))
    world.guard, other = add_npcs(actor=creator, scene=yard, line=f"2 × {kind}, {skill} 3")
    save_stock_npc(actor=creator, character=other)
    world.fight = begin_fight(
        actor=creator, scene=yard, characters=[world.bram, world.guard, other]
    )
    strike = Strike(Attempt(character=world.bram), world.guard, list(world.guard.skills.all()))
    roll_round(actor=creator, fight=world.fight, strikes=[strike], die=lambda sides: 5)


def yard(world):
    return [world.fight.scene.public_id]


def quiet(world):
    return [world.scene.public_id]


def sending(**fields):
    return lambda world: {"shown": f"fight={world.fight.public_id}", **fields}


ROUTES = [
    Route("fight", yard, get=CREATOR),
    Route("fight", yard, get=CREATOR, query=lambda world: {"table": "1"}, case="table"),
    Route("fight", quiet, get=CREATOR, case="begin"),
    Route("fight_begin", quiet, post=CREATOR, data=lambda world: {"npcs": "2 × Rat, Bite 1"}),
    Route("fight_table", yard, post=CREATOR, data=sending(do="save")),
    Route("fight_sums", yard, post=CREATOR, data=sending()),
    Route("fight_down", lambda world: [*yard(world), world.guard.public_id], post=CREATOR),
    Route(
        "fight_turn",
        yard,
        get=CREATOR,
        query=lambda world: {"order": "none", "who": world.guard.public_id},
    ),
]
