from tests.access.table import ANYONE, CREATOR, PLAYER1, Route


def plant(world):
    marker = world.secret("searchsecret", CREATOR | PLAYER1)
    world.cast.result(f"A lantern swings.\n\n[private=Isolde]A lantern, {marker}.[/private]")


ROUTES = [
    Route("search", get=ANYONE),
    Route("search", get=ANYONE, query=lambda world: {"q": "lantern"}, case="hits"),
]
