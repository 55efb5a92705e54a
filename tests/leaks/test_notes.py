"""Search and the binder find a note for exactly those who may read it."""

import re

from acts.desk.writes import save_notes
from acts.preparing.writes import save_prepared
from characters.sheets.writes import create_character, revise_character, write_note
from kh_site.lands.models import Membership
from kh_site.lands.writes import admit_player, remove_member
from tests.support.cast import make_user
from tests.support.tab import Tab

MARKER = re.compile(r"\b(\w+)marker")


def test_each_reader_finds_their_own_notes_and_nothing_tells_of_the_others(cast):
    partner, administrator = cast.stranger, make_user("administrator", is_administrator=True)
    admit_player(actor=cast.creator, land=cast.land, user=partner)
    Membership.objects.filter(user=partner).update(role="creator")
    readers = [
        cast.creator,
        partner,
        cast.player1,
        cast.player2,
        cast.creator2,
        administrator,
        None,
    ]

    def page(user, query="ledger&land=saltmere"):
        return str(Tab(user, f"/search/?q={query}").page.main)

    def found(user):
        return set(MARKER.findall(page(user)))

    spy = create_character(actor=cast.creator, land=cast.land, name="The Spy")
    outsiders_before = [page(user) for user in readers[3:]]
    write_note(actor=cast.creator, character=spy, body="ledger sharedmarker", for_creators=True)
    write_note(actor=cast.creator, character=spy, body="ledger keepersmarker")
    write_note(actor=cast.player1, character=spy, body="ledger spymarker")
    write_note(actor=cast.player1, character=cast.isolde, body="ledger hersmarker")
    save_notes(actor=partner, scene=cast.scene, text="ledger scenemarker")
    save_prepared(actor=cast.creator, land=cast.land, title="Later", notes="ledger latermarker")

    own = [{"shared", "keepers", "later"}, {"shared", "scene", "later"}, {"spy", "hers"}]
    assert [found(user) for user in readers[:3]] == own
    assert [page(user) for user in readers[3:]] == outsiders_before
    assert "No posts found</h2>" in page(cast.player1, "sharedmarker")
    assert MARKER.findall(page(cast.player1, f"ledger&character={spy.public_id}")) == ["spy"]
    binder = f"/desk/scenes/{cast.scene.public_id}/binder/"
    shown = [f"?show=character:{spy.public_id}", f"?show=notes:{cast.scene.public_id}"]
    for user, markers in zip(readers[:2], own, strict=False):
        pages = "".join(Tab(user, binder + query).html for query in ["", "?q=ledg", *shown])
        assert set(MARKER.findall(pages)) == markers

    revise_character(
        actor=cast.creator, character=spy, name=spy.name, species=spy.species, is_known=False
    )
    assert found(cast.player1) == {"hers"}
    Membership.objects.filter(user=partner).update(role="player")
    assert found(partner) == set()
    remove_member(actor=cast.creator, membership=partner.memberships.get())
    assert found(partner) == set()
