from acts.desk.writes import save_notes
from acts.preparing.writes import save_prepared
from characters.sheets.writes import create_character, write_note
from kh_site import prose
from kh_site.pictures.writes import store_picture
from tests.access.table import ANYONE, CREATOR, PLAYER1, Route
from tests.support.pictures import picture_file


def plant(world):
    def secret(name, readers=CREATOR):
        return f"A ledger, {world.secret(f'binder{name}word', readers)}."

    by = {"actor": world.creator, "land": world.land}
    npc = create_character(**by, name="The Clerk")
    write_note(actor=world.creator, character=npc, body=secret("creators"), for_creators=True)
    write_note(actor=world.player1, character=npc, body=secret("own", PLAYER1))
    scene = world.cast.private_scene(title="The Counting House", body="A ledger lies open.")
    save_notes(actor=world.creator, scene=scene, text=secret("scene"))
    picture = store_picture(**by, file=picture_file(), alt="A ledger")
    opening = f"{secret('opening')} {prose.picture_markup(picture.public_id, picture.alt)}"
    prepared = save_prepared(**by, title="The Audit", body=opening, notes=secret("prepared"))
    shown = {"character": npc, "map": picture, "notes": scene, "prepared": prepared}
    world.in_binder = shown | {"post": scene.posts.get()}


def scene(world):
    return [world.scene.public_id]


def showing(kind):
    def query(world):
        return {"show": f"{kind}:{world.in_binder.get(kind, world.linked_lore).public_id}"}

    return Route("binder", scene, get=CREATOR, query=query, case=kind)


ROUTES = [
    Route("binder", scene, get=CREATOR),
    Route("binder", scene, get=CREATOR, query=lambda world: {"q": "ledg"}, case="found"),
    *map(showing, ["character", "lore", "map", "notes", "prepared", "post"]),
    Route("search", get=ANYONE, query=lambda world: {"q": "ledger"}, case="notes"),
]
