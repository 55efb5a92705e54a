from acts.guests.inviting import invite_guest, invite_to_play, offer_guest
from acts.guests.writes import add_guest
from characters.sheets.writes import create_character
from kh_site.lands.viewer import Role
from tests.access.table import ANYONE, CREATOR, PLAYER2, Route
from tests.support.guests import guest_playing

WITHOUT = {
    "It adds something new, and overwrites nothing.": "invite_guest offer_guest invite_to_play",
    "The write checks under its lock that it is still allowed and not yet done.": """
        claim_guest personal_invitation
    """,
}


def plant(w):
    w.guest, joselle = guest_playing(w.land, "Mira", "Joselle Vane")
    w.guest_link = invite_to_play(actor=w.creator, character=joselle, guest=w.guest)
    w.guest_offer = offer_guest(actor=w.creator, guest=w.guest, member=w.player2)
    unseen = add_guest(actor=w.creator, land=w.land, name=w.secret("Unseenguest", CREATOR))
    w.secret(invite_guest(actor=w.creator, guest=unseen).token, CREATOR)
    w.old_narrator = add_guest(actor=w.creator, land=w.land, name="Old Tom", role=Role.CREATOR)
    w.unplayed = create_character(actor=w.creator, land=w.land, name="Teodeus Crane")


def guest(w):
    return [w.land.slug, w.guest.public_id]


ROUTES = [
    Route("guest", guest, get=CREATOR),
    Route("guest", lambda w: [w.land.slug, w.old_narrator.public_id], get=CREATOR, case="creator"),
    Route("invite_guest", guest, post=CREATOR),
    Route("offer_guest", guest, post=CREATOR, data=lambda w: {"member": "player1"}),
    Route("claim_guest", guest, post=CREATOR),
    Route("invite_to_play", lambda w: [w.unplayed.public_id], get=CREATOR, post=CREATOR),
    Route(
        "personal_invitation",
        lambda w: [w.guest_link.token],
        get=ANYONE,
        post=ANYONE,
        data=lambda w: {"sign_up": "1"},
    ),
    Route(
        "personal_invitation",
        lambda w: [w.guest_offer.token],
        get=PLAYER2,
        post=PLAYER2,
        case="offer",
    ),
]
