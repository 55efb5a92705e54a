"""Hand-over, removal, return, suspension and deletion: what each settles, and who is told."""

import pytest
from django.core.exceptions import ValidationError
from django.db import transaction

from acts.care.models import Report
from acts.care.pauses import ask_for_pause
from acts.care.reports import report_post
from acts.chronicle.edition import Edition
from acts.chronicle.templatetags.chronicle import standing
from acts.leaving.deleting import delete_account
from acts.notices.models import Notice
from acts.notices.sending import notify
from acts.preparing.writes import save_prepared
from acts.scenes.models import Post
from acts.scenes.writes import move_in, pin_summary
from characters.concepts.models import Concept
from characters.concepts.writes import submit_concept
from characters.sheets.models import Note
from characters.sheets.writes import hand_over_character
from kh_site.accounts.models import Policy, User
from kh_site.drafts.models import Draft
from kh_site.drafts.slots import Slot
from kh_site.drafts.writes import save_slot
from kh_site.lands.models import Land
from kh_site.lands.viewer import Role, Viewer
from kh_site.lands.writes import accept_invitation, hand_over_land, invite, remove_member
from kh_site.moderation.writes import restore_account, suspend_account
from tests.support.cast import make_user
from tests.support.desk import at_desk
from tests.support.signing_in import is_signed_in, sign_in
from tests.support.tab import Tab

SECRET = "The gate opens.\n\n[private=Bram]The abbot is the traitor.[/private]"


@pytest.fixture
def host(cast):
    return make_user("host", is_administrator=True)


def join(cast, user, role):
    accept_invitation(actor=user, invitation=invite(actor=cast.creator, land=cast.land, role=role))


def remove(cast, user, by=None):
    remove_member(actor=by or cast.creator, membership=cast.land.memberships.get(user=user))


def inbox(user):
    return Tab(user, "/inbox/").text


def test_both_players_hear_of_a_hand_over_and_the_last_is_no_longer_reminded(cast):
    kind = Notice.Kind.REMINDER
    notify(to=[cast.player1], title="Your turn", url="/", scene=cast.scene, kind=kind)
    hand_over_character(actor=cast.creator, character=cast.isolde, player=cast.player2)
    assert not cast.player1.notices.unread().filter(kind=kind).exists()
    assert "Isolde is now played by player2" in inbox(cast.player1)
    assert "You now play Isolde in Saltmere" in inbox(cast.player2)


def test_a_removed_player_and_the_other_creators_are_told(cast):
    join(cast, cast.creator2, Role.CREATOR)
    cast.order(cast.isolde)
    remove(cast, cast.player1)
    assert "You have been removed from Saltmere" in inbox(cast.player1)
    told = inbox(cast.creator2)
    assert "creator removed player1 from Saltmere" in told
    assert "You can retire Isolde" in told
    assert "still waits at the desk" in told


def test_the_creators_hear_that_a_player_has_left(cast):
    remove(cast, cast.player1, by=cast.player1)
    assert "player1 has left Saltmere" in inbox(cast.creator)
    assert "removed" not in inbox(cast.player1)


def test_the_members_hear_who_now_keeps_the_land(cast):
    join(cast, cast.creator2, Role.CREATOR)
    hand_over_land(actor=cast.creator, land=cast.land, heir=cast.creator2)
    assert "Saltmere has been left to you" in inbox(cast.creator2)
    assert "creator2 now keeps Saltmere" in inbox(cast.player1)


def test_a_change_that_is_undone_tells_nobody(cast):
    with transaction.atomic():
        remove(cast, cast.player1)
        transaction.set_rollback(True)
    assert "removed" not in inbox(cast.player1)


@pytest.mark.parametrize("how", ["removed", "suspended", "deleted"])
def test_no_roster_says_that_someone_who_is_gone_still_plays(cast, host, how):
    if how == "removed":
        remove(cast, cast.player1)
    elif how == "suspended":
        suspend_account(actor=host, account=cast.player1, reason="Spam")
    else:
        delete_account(actor=cast.player1, heirs={})
    gone = f"Last played by {cast.player1}"
    roster = Tab(cast.creator, "/lands/saltmere/characters/").text
    assert gone in roster
    assert "Played by player2" in roster
    assert gone in Tab(cast.creator, cast.isolde.get_absolute_url()).text
    book = Edition(Viewer(cast.creator), cast.land)
    assert [standing(one) for one in book.cast] == ["Played by player2", gone]


def test_a_suspension_and_its_end_are_told_without_the_reason_and_no_old_session_revives(
    cast, host
):
    elsewhere = sign_in("player1")
    suspend_account(actor=host, account=cast.player1, reason="Rudeness")
    assert "player1 cannot sign in at present" in inbox(cast.creator)
    assert "Rudeness" not in inbox(cast.creator)
    restore_account(actor=host, account=cast.player1)
    assert "player1 is back in Saltmere" in inbox(cast.creator)
    assert not is_signed_in(elsewhere)
    assert is_signed_in(sign_in("player1"))


@pytest.mark.parametrize("gives_back", [False, True])
def test_the_creator_decides_about_the_old_character_of_an_applicant(cast, gives_back):
    remove(cast, cast.player2)
    cast.result(SECRET)
    Land.objects.update(takes_players=True)
    cast.land.refresh_from_db()
    concept = submit_concept(actor=cast.player2, land=cast.land, name="Odo", body="A monk.")
    tab = Tab(cast.creator, concept.get_absolute_url())
    assert "player2 has played here before" in tab.text
    ticked = [cast.bram.public_id] if gives_back else []
    assert "player2 plays Odo" in tab.submit("Approve and set the sheet", gives_back=ticked).text
    assert ("traitor" in Tab(cast.player2, cast.scene.get_absolute_url()).text) is gives_back
    cast.bram.refresh_from_db()
    assert cast.bram.is_npc is not gives_back


def test_coming_back_by_a_link_brings_back_no_character(cast):
    remove(cast, cast.player2)
    cast.result(SECRET)
    join(cast, cast.player2, Role.PLAYER)
    assert "traitor" not in Tab(cast.player2, cast.scene.get_absolute_url()).text
    assert "player2 is back in Saltmere, and used to play Bram" in inbox(cast.creator)
    assert "Bram is an NPC for now" in inbox(cast.player2)


@pytest.mark.parametrize("text", ["result", "summary", "prepared", "notes"])
def test_a_removed_creators_draft_keeps_their_own_words_and_loses_the_rest(cast, text):
    join(cast, cast.creator2, Role.CREATOR)
    if text == "result":
        key = f"edit:{cast.result(SECRET).public_id}"
    elif text == "summary":
        pin_summary(actor=cast.creator, scene=cast.scene, body=SECRET)
        key = f"edit:{cast.scene.public_id}"
    elif text == "prepared":
        given = {"actor": cast.creator, "land": cast.land, "title": "The Crypt", "body": SECRET}
        key = f"prepared:{save_prepared(**given).public_id}"
    else:
        Note.objects.create(character=cast.bram, source=SECRET)
        key = f"notes:creators:{cast.bram.public_id}"
    typed = SECRET.replace("opens.", "opens. Gulls *wheel* above, crying.")
    reply = Slot(f"result:{cast.scene.public_id}", "one")
    save_slot(actor=cast.creator2, slot=reply, text="All my own.", stamp=1)
    save_slot(actor=cast.creator2, slot=Slot(key, "one"), text=typed, stamp=1)
    remove(cast, cast.creator2)
    save_slot(actor=cast.creator2, slot=Slot(key, "one"), text=typed, stamp=2)
    kept = Draft.objects.unsent_by(cast.creator2).values_list("text", flat=True)
    assert sorted(kept) == ["All my own.", "Gulls *wheel* above, crying."]


@pytest.mark.parametrize("how", ["suspended", "deleted"])
def test_nothing_is_sent_to_the_creators_of_a_land_that_has_none(cast, host, how):
    Land.objects.update(takes_players=True)
    cast.land.refresh_from_db()
    post = cast.order(cast.isolde).post
    submit_concept(actor=cast.creator2, land=cast.land, name="Odo", body="A monk.")
    report_post(actor=cast.player2, post=post, to="creators", reason="Rude.")
    applying = Tab(cast.stranger, "/lands/saltmere/apply/")
    if how == "suspended":
        suspend_account(actor=host, account=cast.creator, reason="Spam")
    else:
        delete_account(actor=cast.creator, heirs={})
    assert "The Creator of Saltmere" in inbox(cast.player1)
    assert "Odo, waits until" in inbox(cast.creator2)
    assert "Nobody in Saltmere can read your report" in inbox(cast.player2)
    assert "Saltmere has no Creator" in inbox(host)
    assert not Tab(url="/lands/").page.select("[aria-label='Apply to Saltmere']")

    assert "A tinker." in applying.submit("Send the Concept", name="Wat", body="A tinker.").text
    proposing = Tab(cast.player1, "/lands/saltmere/apply/")
    assert "no Creator" in proposing.submit("Send the Concept", name="Wat", body="A tinker.").text
    assert Concept.objects.count() == 1
    reporting = Tab(cast.player2, f"/posts/{post.public_id}/report/")
    assert reporting.value("to") == "administrator"
    reporting.submit("Send the report", to="creators", reason="Still rude.")
    assert "Send it to the Administrator" in reporting.text
    assert (reporting.value("reason"), Report.objects.count()) == ("Still rude.", 1)
    with pytest.raises(ValidationError, match="no Creator"):
        ask_for_pause(actor=cast.player1, scene=cast.scene)


def test_a_land_takes_concepts_again_once_its_creator_is_restored(cast, host):
    suspend_account(actor=host, account=cast.creator, reason="Spam")
    restore_account(actor=host, account=cast.creator)
    assert "creator is back in Saltmere" in inbox(cast.player1)
    assert submit_concept(actor=cast.player1, land=cast.land, name="Wat", body="A tinker.").pk


def test_an_administrators_old_page_saves_only_what_was_changed_on_it(cast, host):
    for url, button, first, second in [
        ("/administration/", "Save", {"sign_up": "nobody"}, {"founding": "chosen"}),
        ("/administration/accounts/player1/", "Save rights", {"is_founder": "on"}, {}),
    ]:
        old = Tab(host, url)
        Tab(host, url).submit(button, **first)
        old.submit(button, **second)
    assert (Policy.current().sign_up, Policy.current().founding) == ("nobody", "chosen")
    assert User.objects.get(username="player1").is_founder


def test_what_comes_with_a_character_is_unread_for_their_new_player(cast):
    crypt = cast.private_scene(cast.bram)
    secret, _ = cast.result(SECRET), cast.result("A bell.")
    cast.result("[private=Isolde, Bram]Known to both.[/private]")
    move_in(actor=cast.creator, scene=crypt, character=cast.isolde, reads_back=False)
    cast.result("Isolde comes in.", scene=crypt)
    for scene in (cast.scene, crypt):
        Tab(cast.player1, scene.get_absolute_url())
    hand_over_character(actor=cast.creator, character=cast.bram, player=cast.player1)
    marks = cast.player1.read_marks
    unread = [post for post in Post.objects.order_by("pk") if not marks.covering(post)]
    assert unread == [crypt.posts.earliest("posted_at"), secret]


@pytest.mark.parametrize("loses", ["character", "land"])
def test_a_form_sent_after_its_place_was_lost_says_so_and_keeps_the_text(cast, loses):
    tab = Tab(cast.player1, f"/posts/{cast.order(cast.isolde).post.public_id}/edit/")
    if loses == "land":
        remove(cast, cast.player1)
    else:
        hand_over_character(actor=cast.creator, character=cast.isolde, player=cast.player2)
    tab.submit("Save", body="She waits.")
    assert (tab.status, tab.value("body")) == (404, "She waits.")
    assert "If a Character has changed hands, or you have been removed" in tab.text


def test_the_desk_marks_the_order_of_a_player_who_has_gone(cast):
    cast.order(cast.isolde)
    assert "Nobody plays" not in at_desk(cast).text
    remove(cast, cast.player1)
    desk = at_desk(cast)
    assert "Nobody plays Isolde at present" in desk.text
    assert "No Player" in desk.page.select_one(".queued-orders").text


def test_no_page_invites_applications_to_a_land_with_no_creator(cast, host):
    def invitations():
        paths = [
            "/",
            "/lands/saltmere/",
            "/lands/saltmere/characters/",
            cast.scene.get_absolute_url(),
        ]
        pages = [Tab(url=path) for path in paths]
        return [
            bool(tab.page.select("[href$='/apply/']")) or "Taking Players" in tab.text
            for tab in pages
        ]

    Land.objects.update(takes_players=True)
    assert all(invitations())
    suspend_account(actor=host, account=cast.creator, reason="Spam")
    assert not any(invitations())
