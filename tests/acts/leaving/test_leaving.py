import json
from io import BytesIO
from zipfile import ZipFile

import pytest
from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from django.apps import apps
from django.contrib.sessions.models import Session
from django.core import serializers
from django.core.exceptions import ValidationError
from django.core.mail import send_mail

from acts.care.reports import report_post
from acts.chronicle.edition import Edition
from acts.chronicle.models import Export
from acts.chronicle.writes import build, request_export
from acts.leaving import views
from acts.leaving.deleting import delete_account
from acts.leaving.personal_data import PersonalData
from acts.leaving.user_fields import LINKS
from acts.scenes.writes import edit_post
from characters.sheets.models import Note
from kh_site import clock
from kh_site.accounts.models import User
from kh_site.drafts import writes as drafts
from kh_site.lands.models import Membership
from kh_site.lands.viewer import Role, Viewer
from kh_site.lands.writes import remove_member
from tests.support.cast import PASSWORD, make_user
from tests.support.downloads import picture_markup, text_of
from tests.support.jobs import mailbox, run_jobs  # noqa: F401
from tests.support.tab import Tab


def download(user):
    return Tab(user, "/accounts/data/").follow("Download my data").response.getvalue()


def delete(user, password=PASSWORD, **chosen):
    tab = Tab(user, "/accounts/delete/")
    return tab.submit("Delete my account for good", password=password, **chosen)


def whole_database():
    rows = (row for model in apps.get_models() for row in model._base_manager.all())
    return serializers.serialize("json", rows)


def make_creator(cast, user):
    Membership.objects.update_or_create(land=cast.land, user=user, defaults={"role": Role.CREATOR})


@pytest.fixture
def traces(cast):
    """What player1 leaves about the site in a few weeks of play."""
    user = cast.player1
    User.objects.filter(pk=user.pk).update(time_zone="Atlantic/Reykjavik")
    EmailAddress.objects.create(user=user, email="second@example.com")
    Authenticator.objects.create(user=user, type="totp", data={"secret": "Totpsecret"})
    drafts.save(actor=user, key="reply", text="Unsent words")
    Note.objects.create(character=cast.isolde, owner=user, source="Private jottings")
    post = cast.order(cast.isolde, "Þórunn 🐎 [private]creeps[/private]").post
    edit_post(actor=user, post=post, body=f"She leaps. {picture_markup(user, cast.land, 'Gap')}")
    report_post(actor=user, post=cast.scene.posts.first(), to="creators", reason="Too wet")
    build(request_export(edition=Edition(Viewer(user), cast.land), format="md"))
    run_jobs()


def test_every_link_to_a_user_is_in_the_ledger():
    links = User._meta.get_fields(include_hidden=True)
    found = {
        f"{link.related_model._meta.label}.{link.field.name}" for link in links if _is_in(link)
    }
    assert found == {link.path for link in LINKS}, (
        "say in acts/leaving/user_fields.py what becomes of it"
    )


def _is_in(link):
    return link.auto_created and not link.concrete


def test_every_file_in_the_ledger_has_a_way_to_be_written():
    for link in LINKS:
        assert not link.file or bool(link.columns) != hasattr(PersonalData, link.file), link


def test_a_download_holds_all_that_is_theirs(cast, traces):
    file = download(cast.player1)
    archive = ZipFile(BytesIO(file))
    read = {n: json.loads(archive.read(n)) for n in archive.namelist() if n.endswith(".json")}
    first, second = read["posts.json"]
    assert (first["text"], first["character"]) == ("Þórunn 🐎 [private]creeps[/private]", "Isolde")
    assert (second["version"], second["scene"]) == (2, "The Tide Gate")
    assert read["account.json"][0]["time_zone"] == "Atlantic/Reykjavik"
    assert set(read["characters.json"][0]["skills"]) == {"Jumping", "Climbing"}
    assert archive.read(f"pictures/{read['pictures.json'][0]['public_id']}.webp")[8:12] == b"WEBP"
    assert "Þórunn 🐎" in archive.read("posts.txt").decode()
    for words in ("Unsent words", "Private jottings", "second@example.com", "Too wet", "totp"):
        assert words in text_of(file)
        assert words not in text_of(download(cast.player2))
    assert "Totpsecret" not in text_of(file)
    assert cast.player1.password not in text_of(file)


def test_someone_who_has_left_keeps_their_words_and_not_those_that_they_edited(cast):
    make_creator(cast, cast.stranger)
    crypt = cast.private_scene(cast.isolde, title="The Crypt", body="Abbot.")
    edit_post(actor=cast.stranger, post=crypt.posts.get(), body="Abbot!")
    cast.creator, keeper = cast.stranger, cast.creator
    cast.result("Mine own.", scene=crypt)
    words = ["Mine own.", "Abbot", "The Crypt"]
    assert all(word in text_of(download(cast.stranger)) for word in words)
    remove_member(actor=keeper, membership=cast.stranger.memberships.get())
    assert [word for word in words if word in text_of(download(cast.stranger))] == ["Mine own."]


def test_downloads_are_limited(cast, monkeypatch):
    monkeypatch.setattr(views, "DOWNLOADS_PER_HOUR", 1)
    assert download(cast.player1).startswith(b"PK")
    assert "this site’s limit" in download(cast.player1).decode()


def test_deleting_leaves_the_story_and_nothing_personal(cast, traces, mailbox):  # noqa: F811
    phone, other = Tab(cast.player1), Tab(cast.player2)
    send_mail("Hello", "Hello.", None, ["second@example.com"])
    export = Export.objects.get().file
    personal = ["player1", "second@", "Reykjavik", "Totpsecret", "Unsent", "jottings"]
    assert all(word in whole_database() for word in personal)
    assert "Your account is deleted" in delete(cast.player1).text
    assert [word for word in personal if word in whole_database()] == []
    assert [s.get_decoded()["_auth_user_id"] for s in Session.objects.all()] == [
        str(cast.player2.pk)
    ]
    run_jobs()
    assert not export.storage.exists(export.name)
    assert phone.get("/accounts/data/").url.startswith("/accounts/login/")
    story = other.get(cast.scene.get_absolute_url())
    assert all(words in story.text for words in ("She leaps.", "Isolde", "Former writer 1"))
    assert other.client.get(story.page.select_one(".prose img")["src"]).status_code == 200
    assert "Isolde’s Player has left the site" in Tab(cast.creator, "/inbox/").text
    assert make_user("player1").posts.count() == 0


def test_a_wrong_password_deletes_nothing(cast):
    assert "That is not your password." in delete(cast.player1, "a guess").text
    assert User.objects.get(username="player1").is_active


def test_a_kept_land_goes_to_the_creator_chosen(cast):
    make_creator(cast, cast.stranger)
    for heirs in ({}, {"saltmere": cast.player1}):
        with pytest.raises(ValidationError, match="Saltmere"):
            delete_account(actor=cast.creator, heirs=heirs)
    delete(cast.creator)
    assert cast.stranger.kept_lands.get() == cast.land


def test_a_lone_creator_may_leave_the_land_to_a_player(cast):
    delete(cast.creator, **{"heir-saltmere": "player2"})
    assert Viewer(cast.player2).runs(cast.player2.kept_lands.get())
    assert "Saltmere has been left to you" in Tab(cast.player2, "/inbox/").text


def test_a_land_left_to_nobody_can_still_be_read_and_keeps_its_secrets(cast):
    cast.result("Open. [private]Abbot.[/private]")
    delete(cast.creator)
    delete(cast.creator2)
    page = Tab(cast.player1, cast.scene.get_absolute_url()).text
    assert "Open." in page
    assert "Abbot" not in page
    assert "The Creator of Saltmere has left" in Tab(cast.player1, "/inbox/").text
    assert User.objects.filter(username__in=["Former writer 1", "Former writer 2"]).count() == 2


def test_the_last_administrator_must_stay(cast):
    first, second = (make_user(name, is_administrator=True) for name in ("first", "second"))
    stale = Tab(second, "/accounts/delete/")
    delete(first)
    stale.submit("Delete my account for good", password=PASSWORD)
    assert "only Administrator" in stale.text
    assert list(User.objects.filter(is_administrator=True)) == [second]


def test_the_files_of_a_download_bear_the_year_it_was_made(cast):
    members = ZipFile(BytesIO(download(cast.player1))).infolist()
    assert {member.date_time[0] for member in members} == {clock.now().year}
