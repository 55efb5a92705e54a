"""Several people after one place, at the same moment."""

from acts.guests.claiming import accept_place
from acts.guests.inviting import invite_guest, invite_to_play
from acts.guests.models import PersonalInvitation
from kh_site.lands.models import Invitation
from tests.characters.sheets.test_races import HANDS, at_once
from tests.support.cast import make_user
from tests.support.guests import guest_playing, guest_post


def test_of_those_who_race_for_a_place_one_gets_all_of_it(transactional_db, cast):
    mira, joselle = guest_playing(cast.land, "Mira", "Joselle")
    post = guest_post(mira, cast.scene, "The ferry is late.")
    links = [
        invite_guest(actor=cast.creator, guest=mira),
        invite_to_play(actor=cast.creator, character=joselle, guest=mira),
    ]
    whole = PersonalInvitation.objects.select_related("guest__user", "character")
    tries = [
        {"actor": make_user(f"racer{n}"), "invitation": whole.get(pk=links[n % 2].pk)}
        for n in range(HANDS)
    ]
    at_once(lambda: accept_place(**tries.pop()))
    winner = cast.land.memberships.get(user__username__startswith="racer").user
    assert (winner.posts.get(), winner.characters.get()) == (post, joselle)
    assert not Invitation.objects.exists()
