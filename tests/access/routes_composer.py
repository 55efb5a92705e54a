from kh_site import prose
from kh_site.drafts.writes import save
from kh_site.pictures.writes import store_picture
from tests.access.table import ANYONE, CREATOR, MEMBERS, PLAYER1, SIGNED_IN, Route
from tests.support.pictures import picture_file


def plant(world):
    def upload(actor, alt):
        return store_picture(actor=actor, land=world.land, file=picture_file(), alt=alt)

    def markup(picture):
        return prose.picture_markup(picture.public_id, picture.alt)

    world.open_picture = upload(world.creator, "The gate")
    world.private_picture = upload(world.creator, world.secret("cryptmapword", CREATOR | PLAYER1))
    world.unposted_picture = upload(world.player1, world.secret("unpostedmapword", PLAYER1))
    world.secret(world.private_picture.public_id, CREATOR | PLAYER1)
    world.cast.result(
        f"{markup(world.open_picture)} [private=Isolde]{markup(world.private_picture)}[/private]"
    )
    draft = world.secret("unsentdraftword", PLAYER1)
    save(actor=world.player1, key=f"reply:{world.scene.public_id}", text=draft)
    world.composer_scene = world.cast.private_scene(world.isolde, title="The Map Room")


def land(world):
    return [world.land.slug]


def a_draft(world):
    slot = {"key": f"reply:{world.scene.public_id}", "tab": "a", "origin": "", "base": ""}
    return {f"draft_{name}": value for name, value in (slot | {"field": "body"}).items()}


ROUTES = [
    Route("names", land, get=MEMBERS, is_page=False),
    Route(
        "names",
        land,
        get=CREATOR | PLAYER1,
        query=lambda world: {"scene": world.composer_scene.public_id},
        case="private scene",
        is_page=False,
    ),
    Route("add_picture", land, get=MEMBERS, post=MEMBERS),
    Route("picture", lambda w: [w.open_picture.public_id], get=ANYONE, is_page=False),
    Route(
        "picture",
        lambda world: [world.unposted_picture.public_id],
        get=PLAYER1,
        case="unposted",
        is_page=False,
    ),
    Route("drafts", get=SIGNED_IN),
    Route("save_draft", post=SIGNED_IN, data=lambda world: a_draft(world) | {"stamp": 0}),
    Route("discard_draft", post=SIGNED_IN),
]
