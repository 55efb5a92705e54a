from kh_site.lands.viewer import Role
from kh_site.lands.writes import accept_invitation, invite
from tests.access.table import ANYONE, CREATOR, CREATOR2, PLAYER2, SIGNED_IN, Route
from tests.support.cast import make_user


def plant(w):
    w.unshared_link = invite(actor=w.creator, land=w.land, role=Role.CREATOR)
    w.secret(w.unshared_link.token, CREATOR)
    w.shared_link = invite(actor=w.creator, land=w.land, role=Role.PLAYER)
    link = invite(actor=w.creator2, land=w.other_land, role=Role.CREATOR)
    w.heir = accept_invitation(actor=make_user("heir"), invitation=link)


def land(w):
    return [w.land.slug]


ROUTES = [
    Route(
        "found_land",
        get=SIGNED_IN,
        post=SIGNED_IN,
        data=lambda w: {"name": "Elsewhere", "game": "kingdoms", "is_public": "members"},
    ),
    Route("land_settings", land, get=CREATOR, post=CREATOR),
    Route("members", land, get=ANYONE),
    Route("members", lambda w: [w.other_land.slug], get=CREATOR2, case="members-only"),
    Route("invite", land, post=CREATOR),
    Route("revoke_invitation", lambda w: [*land(w), w.shared_link.public_id], post=CREATOR),
    Route("invitation", lambda w: [w.shared_link.token], get=ANYONE, post=SIGNED_IN),
    Route(
        "remove_member",
        lambda w: [*land(w), w.land.memberships.get(user=w.player2).public_id],
        get=CREATOR | PLAYER2,
        post=CREATOR | PLAYER2,
    ),
    Route(
        "hand_over_land",
        lambda w: [w.other_land.slug, w.heir.public_id],
        get=CREATOR2,
        post=CREATOR2,
    ),
]
