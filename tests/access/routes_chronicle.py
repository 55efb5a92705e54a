from acts.chronicle.edition import Edition
from acts.chronicle.writes import build, request_export
from kh_site.lands.viewer import Viewer
from tests.access.table import ANYONE, CREATOR, CREATOR2, PLAYER1, Route

EVERYTHING = {"format": "md", "ooc": "on", "acts": "on", "pictures": "on"}


def plant(world):
    world.unchronicled = world.cast.private_scene(
        world.isolde, title="The Ossuary", body=world.secret("chroniclesecret", CREATOR | PLAYER1)
    )
    world.export = request_export(edition=Edition(Viewer(world.player1), world.land), format="md")
    build(world.export)


def rows(name, args, readers, case):
    def everything(world):
        return EVERYTHING

    return [
        Route(name, args, get=readers, post=readers, data=everything, case=case),
        Route(
            name,
            args,
            get=readers,
            post=readers,
            query=everything,
            case=f"{case}-md",
            is_page=False,
        ),
    ]


ROUTES = [
    *rows("land_chronicle", lambda world: [world.land.slug], ANYONE, "public"),
    *rows("land_chronicle", lambda world: [world.other_land.slug], CREATOR2, "closed"),
    *rows("scene_chronicle", lambda world: [world.scene.public_id], ANYONE, "open"),
    *rows("scene_chronicle", lambda w: [w.unchronicled.public_id], CREATOR | PLAYER1, "private"),
    Route("export", lambda world: [world.export.public_id], get=PLAYER1),
    Route("export_file", lambda world: [world.export.public_id], get=PLAYER1, is_page=False),
]
