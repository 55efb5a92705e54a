"""A guest writer is shown by name, and is nobody's account."""

import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import connection
from django.test.utils import CaptureQueriesContext

from acts.guests import writes
from acts.guests.inviting import invite_guest
from acts.guests.models import Guest
from acts.guests.writes import add_guest, forget_placeholders, guests_named, remove_unused_guests
from acts.notices.models import Notice
from acts.preparing.writes import save_prepared
from acts.scenes.writes import move_in
from kh_site.accounts.models import User
from kh_site.lands.models import Invitation
from kh_site.lands.viewer import Role
from tests.support.cast import PASSWORD, make_user
from tests.support.guests import guest_playing, guest_post
from tests.support.jobs import run_jobs
from tests.support.tab import Tab


@pytest.fixture
def mira(cast):
    guest, cast.joselle = guest_playing(cast.land, "Mira", "Joselle")
    return guest


def test_pages_show_the_guests_own_name_and_never_the_placeholders(cast, mira):
    post = guest_post(mira, cast.scene, "The ferry is late.")
    tab = Tab(cast.creator)
    for path in [
        cast.scene.get_absolute_url(),
        f"{post.get_absolute_url()}history/",
        cast.joselle.get_absolute_url(),
        f"{cast.joselle.get_absolute_url()}history/",
        "/lands/saltmere/",
        "/lands/saltmere/characters/",
        "/search/?q=ferry",
    ]:
        assert "Mira (guest)" in tab.get(path).text, path
        assert mira.user.username not in tab.html, path
    chronicle = tab.client.get("/lands/saltmere/chronicle/?format=md&ooc=on", follow=True)
    text = chronicle.getvalue().decode()
    assert ("guest" in text, mira.user.username in text) == (True, False)


def test_guests_cost_a_scenes_page_no_query(cast):
    def queries():
        tab.get(cast.scene.get_absolute_url())
        with CaptureQueriesContext(connection) as made:
            tab.get(cast.scene.get_absolute_url())
        return len(made)

    tab = Tab(cast.player1)
    cast.result()
    before = queries()
    for name in ("Mira", "Oswin", "Tam"):
        guest_post(add_guest(actor=cast.creator, land=cast.land, name=name), cast.scene, "Hello.")
    assert queries() == before
    assert "Tam (guest)" in tab.text


def test_the_members_page_costs_the_same_for_many_guests(cast, mira):
    def queries():
        with CaptureQueriesContext(connection) as made:
            tab.get("/lands/saltmere/members/")
        return len(made)

    tab = Tab(cast.creator, "/lands/saltmere/members/")
    before = queries()
    for name in ("Oswin", "Tam"):
        invite_guest(actor=cast.creator, guest=guest_playing(cast.land, name, name)[0])
    assert queries() == before


def test_only_creators_see_the_list_of_guests(cast, mira):
    assert "Mira" in Tab(cast.creator, "/lands/saltmere/members/").text
    assert "Mira" not in Tab(cast.player1, "/lands/saltmere/members/").text


def test_a_guest_takes_nobodys_name_and_is_no_account(cast, mira):
    tab = Tab(url="/accounts/signup/")
    tab.submit("Sign up", username="Mira", password1=PASSWORD, password2=PASSWORD)
    assert User.objects.get(username="Mira").is_active
    assert Guest.objects.get().user == mira.user
    tab = Tab(url="/accounts/login/").submit("Sign in", login=mira.user.username, password=PASSWORD)
    assert "do not match" in tab.text
    assert (mira.user.has_usable_password(), mira.user.email) == (False, "")
    tab = Tab(make_user("host", is_administrator=True), "/administration/accounts/")
    assert ("player1" in tab.text, "guest" in tab.text.lower()) == (True, False)
    assert tab.get(f"/administration/accounts/{mira.user.username}/").status == 404


def test_a_guest_is_never_awaited_or_mailed(cast, mira, mailbox):
    move_in(actor=cast.creator, scene=cast.scene, character=cast.joselle)
    cast.result("The gate opens. [private=Joselle]It is a trap.[/private]")
    run_jobs()
    page = Tab(cast.creator, cast.scene.get_absolute_url()).page
    waiting = page.select_one("#turn").text
    assert ("Isolde" in waiting, "Joselle" in waiting) == (True, False)
    assert not cast.joselle.is_npc
    assert not Notice.objects.filter(user=mira.user).exists()


def test_a_prepared_scene_may_hold_a_secret_for_a_guests_character(cast, mira):
    body = "Dawn. [private=Joselle]You know this road.[/private]"
    prepared = save_prepared(actor=cast.creator, land=cast.land, title="The Road", body=body)
    assert prepared.readers == [{cast.joselle.public_id: "Joselle"}]


def test_asking_for_a_name_again_gives_the_same_guest_and_never_an_account(cast):
    roles = {"player1": Role.PLAYER, " Old\nTom\x00": Role.CREATOR, "x" * 500: "", "": ""}
    first = guests_named(actor=cast.creator, land=cast.land, roles=roles)
    assert [one.name for one in first.values()] == ["player1", "Old Tom", "x" * 80, "Unknown"]
    assert first["player1"].user != cast.player1
    assert guests_named(actor=cast.creator, land=cast.land, roles=roles) == first
    elsewhere = guests_named(actor=cast.creator2, land=cast.other_land, roles=roles)
    assert not set(elsewhere.values()) & set(first.values())
    with pytest.raises(PermissionDenied):
        guests_named(actor=cast.player1, land=cast.land, roles=roles)


def test_a_land_holds_only_so_many_guests(cast, mira, monkeypatch):
    monkeypatch.setattr(writes, "GUEST_LIMIT", 1)
    with pytest.raises(ValidationError, match="1 guest writers at most"):
        add_guest(actor=cast.creator, land=cast.land, name="Oswin")


def test_only_guests_with_nothing_left_are_removed_and_their_links_go_too(cast, mira):
    wrote, unused = (add_guest(actor=cast.creator, land=cast.land, name=n) for n in "ab")
    guest_post(wrote, cast.scene, "Hello.")
    invite_guest(actor=cast.creator, guest=unused)
    assert remove_unused_guests(actor=cast.creator, land=cast.land) == 1
    assert set(Guest.objects.all()) == {mira, wrote}
    assert not User.objects.filter(pk=unused.user_id).exists()
    assert not Invitation.objects.exists()


def test_a_deleted_land_leaves_no_placeholder(cast, mira):
    gone, _ = guest_playing(cast.other_land, "Oswin", "Oswin")
    invite_guest(actor=cast.creator2, guest=gone)
    cast.other_land.delete()
    forget_placeholders()
    assert list(User.objects.exclude(guest_name="")) == [mira.user]


def test_view_as_a_guests_character_shows_what_their_claimant_will_read(cast, mira):
    body = "Dawn. [private=Joselle]Hers.[/private] [private=Bram]His.[/private]"
    desk = Tab(cast.creator, f"/desk/scenes/{cast.scene.public_id}/")
    desk.submit("Preview", within="form:has(#publish)", body=body, view_as=cast.joselle.public_id)
    seen = desk.page.select_one("#as-seen").text
    assert ("Hers." in seen, "His." in seen) == (True, False)
