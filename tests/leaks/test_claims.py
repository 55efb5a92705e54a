"""A claim opens one guest's secrets to one account, and nothing else to anyone."""

import re

import pytest

from acts.guests.inviting import invite_guest, offer_guest
from characters.sheets.writes import write_note
from kh_site.accounts.models import User
from tests.support.downloads import text_of
from tests.support.guests import claim_guest, guest_playing, guest_post
from tests.support.tab import Tab

MARKER = re.compile(r"(?:mira|oswin|creators)\d+x")


@pytest.fixture
def guests(cast):
    """Each has a secret that they were told, one that they wrote, and a private scene."""
    found = {}
    for name, character in [("mira", "Joselle"), ("oswin", "Teodeus")]:
        guest, played = guest_playing(cast.land, name.title(), character)
        cast.result(f"Tide. [private={character}]Tide {name}1x.[/private]")
        guest_post(guest, cast.scene, f"Tide. [private]Tide {name}2x.[/private]")
        cast.private_scene(played, title=f"Tide {name}3x", body=f"Tide {name}4x.")
        write_note(actor=cast.creator, character=played, body="creators1x", for_creators=True)
        found[name] = guest
    cast.result("Tide. [private]Tide creators2x.[/private]")
    return found


def secrets_of(name):
    return {f"{name}{number}x" for number in range(1, 5)}


def read_by(user, cast, *more):
    land = cast.land.get_absolute_url()
    paths = ["/", "/inbox/", "/accounts/data/file/", "/search/?q=tide", land, *more]
    paths += [land + page for page in ("members/", "characters/", "chronicle/?format=md&ooc=on")]
    for scene in cast.land.scenes.all():
        paths += [scene.get_absolute_url()]
        paths += [f"{post.get_absolute_url()}history/" for post in scene.posts.all()]
    for one in cast.land.characters.exclude(name__in=["Isolde", "Bram"]):
        paths += [one.get_absolute_url() + page for page in ("", "posts/", "history/", "invite/")]
    client = Tab(user).client
    pages = (text_of(client.get(path, follow=True).getvalue()) for path in paths)
    return set(MARKER.findall("".join(pages)))


@pytest.mark.parametrize("who", ["stranger", "player1"])
def test_a_claim_opens_that_guests_secrets_and_no_others(cast, guests, who):
    user = getattr(cast, who)
    links = [invite_guest(actor=cast.creator, guest=one) for one in guests.values()]
    links.append(offer_guest(actor=cast.creator, guest=guests["mira"], member=cast.player1))
    pages = [one.get_absolute_url() for one in [*links, *guests.values()]]
    assert read_by(user, cast, *pages) == read_by(None, cast, *pages) == set()
    claim_guest(guests["mira"], user)
    assert read_by(user, cast, *pages) == secrets_of("mira")
    assert read_by(cast.player2, cast) == set()
    claim_guest(guests["oswin"], user)
    assert read_by(user, cast) == secrets_of("mira") | secrets_of("oswin")


def test_signing_up_under_a_guests_name_opens_nothing(cast, guests):
    assert read_by(User.objects.create_user("Mira"), cast) == set()
    assert len(read_by(cast.creator, cast)) == 10
