from acts.preparing import writes
from acts.scenes.models import Scene
from acts.scenes.writes import open_scene
from characters.sheets.writes import create_character
from kh_site.pictures.writes import store_picture
from tests.access.table import CREATOR, PLAYER1, Route
from tests.support.pictures import picture_file

VERSIONED = {
    None: "edit_prepared delete_prepared",
    "prepared": "open_prepared",
}
WITHOUT = {
    "It adds something new, and overwrites nothing.": "prepare_scene copy_prepared",
    "It adds or removes the items that it names, and leaves the rest as they are.": """
        scene_pins prepared_pins adventures lore_groups npc_groups
    """,
}


def plant(world):
    making = {"actor": world.creator, "land": world.land}

    def hidden(word):
        return world.secret(f"zzprepared{word}", CREATOR)

    npc = create_character(**making, name="The Sexton")
    writes.group_npcs(**making, npcs=[npc], name=hidden("cabal"))
    world.prepared = writes.save_prepared(
        **making,
        **{field: hidden(field) for field in ("title", "body", "notes", "adventure")},
        cast=[world.isolde, npc],
        modifiers=[(hidden("fog"), -1)],
    )
    picture = store_picture(**making, file=picture_file(), alt=hidden("map"))
    writes.pin(actor=world.creator, to=world.prepared, handout=picture)
    hers = {
        field: world.secret(f"zzpinned{field}", CREATOR | PLAYER1)
        for field in ("title", "body", "group")
    }
    letter = open_scene(
        **making, **hers, kind=Scene.Kind.LORE, cast=[world.isolde], is_private=True
    )
    writes.pin(actor=world.creator, to=world.scene, handout=letter)


def land(world):
    return [world.land.slug]


def prepared(world):
    return [world.prepared.public_id]


ROUTES = [
    Route("prepare_scene", land, get=CREATOR, post=CREATOR),
    Route("prepared", prepared, get=CREATOR),
    Route("edit_prepared", prepared, get=CREATOR, post=CREATOR),
    Route("open_prepared", prepared, post=CREATOR),
    Route("copy_prepared", prepared, post=CREATOR),
    Route("delete_prepared", prepared, get=CREATOR, post=CREATOR),
    Route("prepared_pins", prepared, get=CREATOR, post=CREATOR),
    Route("scene_pins", lambda world: [world.scene.public_id], get=CREATOR, post=CREATOR),
    Route("desk_pinned", lambda world: [world.scene.public_id], get=CREATOR),
    Route("adventures", land, get=CREATOR, post=CREATOR),
    Route("lore_groups", land, get=CREATOR, post=CREATOR),
    Route("npc_groups", land, get=CREATOR, post=CREATOR),
]
