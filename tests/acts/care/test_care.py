import pytest
from django.core import serializers
from django.core.exceptions import PermissionDenied, ValidationError
from django.template import Context, Template

from acts.care import pauses, reports
from acts.care.hiding import hide_post, hide_reported_post, restore_post
from acts.care.models import Pause, Report
from acts.notices.models import Notice
from acts.scenes.models import Order
from acts.scenes.writes import edit_post
from kh_site.lands.viewer import Viewer
from tests.support.cast import make_user
from tests.support.downloads import picture_markup
from tests.support.tab import Tab

CARE = "/desk/lands/saltmere/care/"
REPORTS = "/administration/reports/"


@pytest.fixture
def administrator(db):
    return make_user("administrator", is_administrator=True)


def report(user, post, reason="Unkind.", **chosen):
    tab = Tab(user, f"/posts/{post.public_id}/report/")
    return tab.submit("Send the report", reason=reason, **chosen)


def pause(user, scene, note=""):
    return Tab(user, f"/scenes/{scene.public_id}/pause/").submit("Ask for a pause", note=note)


def told(user):
    notices = Notice.objects.visible_to(Viewer(user)).unread().filter(kind=Notice.Kind.OTHER)
    return [f"{notice.title} {notice.text}".strip() for notice in notices.order_by("pk")]


def reads(user, scene, words):
    return words in Tab(user, scene.get_absolute_url()).text


def test_a_report_reaches_the_creators_and_its_answer_the_reporter(cast, administrator):
    post = cast.order(cast.bram, "Something rude.").post
    assert "has been sent" in report(cast.player1, post).text
    edit_post(actor=cast.player2, post=post, body="Something sweet.")
    assert told(cast.creator) == ["A post in The Tide Gate was reported"]
    assert told(administrator) == told(cast.player2) == []
    assert "Unkind." not in Tab(administrator, REPORTS).text
    tab = Tab(cast.creator, CARE).follow("A post by player2")
    assert "Something rude." in tab.text
    tab.submit("Close the report", answer="We spoke.")
    assert "Nothing is waiting" in tab.text
    assert "creator closed a report on a post by player2" in tab.text
    assert told(cast.creator) == []
    assert told(cast.player1) == ["The Land’s Creators looked into your report We spoke."]


def test_the_administrator_sees_what_the_reporter_saw_and_the_creator_nothing(cast, administrator):
    shown, kept = (picture_markup(cast.creator, cast.land, alt) for alt in ("Shown", "Kept"))
    scene = cast.private_scene(cast.isolde, cast.bram)
    post = cast.result(
        f"Open.[private=Isolde]Hers {shown}[/private][private=Bram]His {kept}[/private]",
        scene=scene,
    )
    report(cast.player1, post)
    assert told(administrator) == ["A post was reported to you"]
    tab = Tab(administrator, REPORTS).follow("A post by creator")
    assert "Private to Isolde: Hers" in tab.text
    assert "His" not in tab.text
    address = tab.page.select_one(".prose img")["src"]
    assert tab.client.get(address).status_code == 200
    other = f"{address.rsplit('/', 2)[0]}/{kept.split('/')[-2]}/"
    assert tab.client.get(other).status_code == 404
    assert Tab(cast.creator, tab.url).status == 404
    tab.submit("Close the report")
    assert told(cast.creator) == []
    assert "closed a report" not in Tab(cast.creator, CARE).text


def test_only_the_administrator_restores_what_they_hid(cast, administrator):
    post = cast.result("Something rude.")
    report(cast.stranger, post)
    tab = Tab(administrator, REPORTS).follow("A post by creator").submit("Hide the post")
    assert not reads(cast.player1, cast.scene, "rude")
    assert "administrator hid a post by creator" in Tab(cast.creator, CARE).text
    assert "stranger" not in Tab(cast.creator, CARE).text
    with pytest.raises(ValidationError, match="only they"):
        restore_post(actor=cast.creator, post=post)
    with pytest.raises(PermissionDenied):
        hide_reported_post(actor=cast.creator, report=Report.objects.get())
    tab.submit("Restore the post")
    assert reads(cast.player1, cast.scene, "rude")


def test_a_report_needs_a_reason_counts_once_and_is_limited(cast, monkeypatch):
    monkeypatch.setattr(reports, "REPORTS_PER_HOUR", 1)
    post = cast.order(cast.bram).post
    assert "Say in a few words" in report(cast.player1, post, "").text
    report(cast.player1, post)
    report(cast.player1, post)
    refused = report(cast.player1, post, "And another thing.")
    assert "this site’s limit" in refused.text
    assert refused.value("reason") == "And another thing."
    assert Report.objects.count() == 1


def test_nobody_reports_a_post_that_they_cannot_read(cast):
    post = cast.result("[private=Isolde]Psst.[/private]")
    reports.report_post(actor=cast.player1, post=post, to="administrator", reason="Odd.")
    with pytest.raises(PermissionDenied):
        reports.report_post(actor=cast.player2, post=post, to="administrator", reason="Odd.")


def test_a_hidden_post_is_kept_for_its_writer_and_can_be_restored(cast):
    post = cast.order(cast.bram, "Something rude.").post
    page = f"/posts/{post.public_id}/hide/"
    first, second = Tab(cast.creator, page), Tab(cast.creator, page)
    first.submit("Hide the post", reason="Too far.")
    second.submit("Hide the post")
    readers = (cast.creator, cast.player2, cast.player1, None)
    assert [reads(user, cast.scene, "rude") for user in readers] == [True, True, False, False]
    assert not Order.objects.waiting().exists()
    assert told(cast.player2) == ["Your post in The Tide Gate was hidden Too far."]
    tab = Tab(cast.creator, CARE)
    assert tab.text.count("creator hid a post by player2") == 1
    tab.follow("Restore").submit("Restore the post")
    assert reads(None, cast.scene, "rude")
    assert Order.objects.waiting().exists()
    with pytest.raises(PermissionDenied):
        hide_post(actor=cast.player1, post=post)


def test_a_long_answer_and_a_long_reason_are_read_whole_in_the_inbox(cast):
    post = cast.order(cast.bram).post
    words = "We spoke <b>at length</b>. " * 40 + "\nIt is settled."
    sent = reports.report_post(actor=cast.player1, post=post, to="creators", reason="Rude.")
    reports.close_report(actor=cast.creator, report=sent, answer=words)
    hide_post(actor=cast.creator, post=post, reason=words)
    for user in (cast.player1, cast.player2):
        shown = Tab(user, "/inbox/").page.select_one(".excerpt")
        assert shown.get_text("\n") == words


def test_a_pause_is_the_same_whoever_asks(cast):
    def traces(user):
        Pause.objects.all().delete()
        Notice.objects.all().delete()
        assert "Your name was not sent" in pause(user, cast.scene, "Not the spiders.").text
        stored = serializers.serialize("python", Pause.objects.all(), fields=["scene", "note"])
        return stored[0]["fields"], told(cast.creator), Tab(cast.creator, CARE).text

    assert traces(cast.player1) == traces(cast.player2) == traces(cast.creator)
    assert told(cast.creator) == ["Someone asks you to pause The Tide Gate"]
    assert [f.name for f in Pause._meta.fields if f.is_relation] == ["scene"]
    assert not cast.player1.read_marks.exists()


def test_a_pause_warns_the_creators_until_it_is_dealt_with(cast):
    def warning(user):
        context = Context({"viewer": Viewer(user), "scene": cast.scene})
        return Template("{% load care %}{% pause_asked scene %}").render(context)

    pause(cast.player1, cast.scene, "Not the spiders.")
    assert "asked you to pause" in warning(cast.creator)
    assert warning(cast.player2) == ""
    tab = Tab(cast.creator, CARE)
    assert "Not the spiders." in tab.text
    assert "Nothing is waiting" in tab.submit("Mark as dealt with").text
    assert (warning(cast.creator), told(cast.creator)) == ("", [])


def test_a_lone_player_is_warned_that_the_creators_may_guess(cast):
    crypt = cast.private_scene(cast.isolde)
    assert "may well guess" in Tab(cast.player1, f"/scenes/{crypt.public_id}/pause/").text
    assert "may well guess" not in Tab(cast.player1, f"/scenes/{cast.scene.public_id}/pause/").text
    with pytest.raises(PermissionDenied):
        pauses.ask_for_pause(actor=cast.player2, scene=crypt)


def test_pauses_are_limited_and_the_note_is_kept(cast, monkeypatch):
    monkeypatch.setattr(pauses, "PAUSES_PER_HOUR", 1)
    pause(cast.player1, cast.scene)
    refused = pause(cast.player2, cast.scene, "Please.")
    assert "this site’s limit" in refused.text
    assert refused.value("note") == "Please."
