from acts.desk.models import Change
from acts.desk.writes import reveal_act, roll_plain, save_notes, stage_change
from acts.desk.writes.next_scenes import stage_split
from acts.difficulty.uses import Pick
from kh_site.dice import Dice
from tests.access.table import CREATOR, PLAYERS, SIGNED_IN, Route
from tests.support.desk import roll


def plant(world):
    def secret(marker):
        return world.secret(marker, CREATOR)

    cast = world.cast
    world.desk_order = cast.order(world.isolde, "She takes the stair. ((Is it lit?))")
    world.act = roll(
        cast,
        (10, 10),
        order=world.desk_order,
        skills=["Jumping"],
        question=secret("quillquestion"),
        creativity=1,
        creation=secret("quillcreation"),
        difficulties=[Pick(secret("quillruling"), -15)],
    )
    shown = roll(cast, (3,), question=world.secret("quillrevealed", CREATOR | PLAYERS))
    reveal_act(actor=world.creator, act=shown)
    save_notes(actor=world.creator, scene=world.scene, text=secret("quillnotes"))
    here = {"actor": world.creator, "scene": world.scene}
    for kind, name in [(Change.Kind.NOTE, "quillribs"), (Change.Kind.GIVE, "quillkey")]:
        stage_change(**here, character=world.isolde, kind=kind, name=secret(name))
    world.next_scene = stage_split(
        **here, title=secret("quillsplit"), body=secret("quillopening"), going=[world.isolde]
    )
    roll_plain(
        actor=world.creator, scene=world.scene, dice=Dice(1, 6), purpose=secret("quillplain")
    )


def scene(world):
    return [world.scene.public_id]


def act(world):
    return [world.act.public_id]


def isolde(world):
    return [world.scene.public_id, world.isolde.public_id]


def next_scene(world):
    return [world.scene.public_id, world.next_scene.public_id]


def splitting(world):
    return {"going": world.bram.public_id, "title": "Below", "is_private": "cast", "body": "Dark."}


def land(world):
    return [world.land.slug]


def sending(**fields):
    return lambda world: {"order": world.desk_order.post.public_id, **fields}


def in_mode(mode):
    return lambda world: sending(mode=mode, foe=world.bram.public_id)(world)


ROUTES = [
    Route("desk", get=SIGNED_IN),
    Route("desk_scene", scene, get=CREATOR, query=sending()),
    Route("desk_scene", scene, get=CREATOR, query=in_mode("contest"), case="contest"),
    Route("desk_scene", scene, get=CREATOR, query=in_mode("party"), case="party"),
    Route("desk_scene", scene, get=CREATOR, query=lambda world: {"order": "none"}, case="no-order"),
    Route("desk_scene", scene, get=CREATOR, query=lambda world: {"write": "1"}, case="writing"),
    Route("desk_poll", scene, get=CREATOR, query=sending(), is_page=False),
    Route("desk_no_act", scene, post=CREATOR, data=sending()),
    Route("desk_tick", scene, post=CREATOR, data=sending()),
    Route("desk_return", scene, post=CREATOR, data=sending(note="Which stair?")),
    Route("desk_answer", scene, post=CREATOR, data=sending(answer="It is.")),
    Route("desk_publish", scene, post=CREATOR, data=lambda world: {"body": "She climbs."}),
    Route("desk_drop_change", scene, post=CREATOR),
    Route("desk_next_scenes", scene, get=CREATOR),
    Route("desk_open_next", next_scene, get=CREATOR, post=CREATOR),
    Route("desk_split", scene, get=CREATOR, post=CREATOR, data=splitting),
    Route("desk_previous", scene, get=CREATOR),
    Route("desk_notes", scene, get=CREATOR, post=CREATOR, data=lambda world: {"notes": "Rats."}),
    Route("desk_plain_rolls", scene, get=CREATOR, post=CREATOR, data=lambda world: {"dice": "d6"}),
    Route("desk_sheet", isolde, get=CREATOR, post=CREATOR, data=lambda world: {"condition": "Wet"}),
    Route(
        "desk_stand_in", isolde, get=CREATOR, post=CREATOR, data=lambda world: {"body": "Waits."}
    ),
    Route("record", land, get=CREATOR),
    Route("plain_record", land, get=CREATOR),
    Route("act", act, get=CREATOR),
    Route("act_reveal", act, post=CREATOR),
    Route("act_tick", act, post=CREATOR),
    Route("act_set_aside", act, post=CREATOR),
    Route("kingdoms_roll", scene, post=CREATOR, data=sending()),
    Route("kingdoms_odds", scene, post=CREATOR, data=sending()),
    Route("kingdoms_throwaway", scene, get=CREATOR, post=CREATOR),
    Route("kingdoms_correct", act, get=CREATOR, post=CREATOR, data=lambda world: {"writing": "1"}),
    Route("kingdoms_natural", act, post=CREATOR, data=lambda world: {"take": "1"}),
]
