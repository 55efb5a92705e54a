from tests.access.table import ANYONE, CREATOR, CREATOR2, Route
from tests.support.banners import give_banner

VERSIONED = {None: "change_banner"}


def plant(w):
    give_banner(w.creator, w.land)
    give_banner(w.creator2, w.other_land, alt=w.secret("bannerofmembers", CREATOR2))


ROUTES = [
    Route("banner", lambda w: [w.land.slug], get=ANYONE, is_page=False),
    Route("banner", lambda w: [w.other_land.slug], get=CREATOR2, is_page=False, case="members"),
    Route(
        "change_banner",
        lambda w: [w.land.slug],
        get=CREATOR,
        post=CREATOR,
        data=lambda w: {"alt": "Roofs at dawn"},
    ),
]
