from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from acts.scenes.views import replying
from acts.scenes.writes import edit_post
from kh_site import clock
from kh_site.drafts import writes
from kh_site.drafts.middleware import keep_draft
from kh_site.drafts.models import Draft
from kh_site.drafts.slots import Slot
from kh_site.drafts.tasks import forget_emptied_drafts
from kh_site.lands.viewer import Viewer
from tests.support.tab import Tab


@pytest.fixture
def open_tab(cast):
    return lambda user=cast.player1, url=None: Tab(user, url or cast.scene.get_absolute_url())


def autosave_fields(tab):
    names = [field["name"] for field in tab.page.select("[name^=draft_]")]
    fields = {name: tab.value(name) for name in [*names, "csrfmiddlewaretoken"]}
    return fields | {"owner": tab.page.select_one(".composer")["data-owner"]}


def autosave(tab, text, stamp, fields=None):
    """Do as the composer's script does."""
    fields = (fields or autosave_fields(tab)) | {"text": text, "stamp": stamp}
    return tab.client.post("/drafts/save/", fields).json()


def others(tab):
    return [one.get_text() for one in tab.page.select(".other-draft .draft-text")]


def unsent(user):
    return [draft.text for draft in Draft.objects.visible_to(Viewer(user))]


def test_a_draft_follows_its_writer_to_another_device_and_nobody_else(cast, open_tab):
    text = "\nÞórunn 🐎 </textarea> waits."
    assert autosave(open_tab(), text, 1)["state"] == "saved"
    assert open_tab().value("body") == text
    assert open_tab(cast.player2).value("body") == open_tab(cast.creator).value("body") == ""
    assert not Draft.objects.visible_to(Viewer(cast.player1, borrowed=True))


def test_going_on_elsewhere_leaves_one_draft(cast, open_tab):
    autosave(open_tab(), "She waits.", 1)
    assert not autosave(open_tab(), "She leaps.", 1)["others"]
    assert unsent(cast.player1) == ["She leaps."]


def test_two_tabs_never_write_over_each_other_and_are_told(cast, open_tab):
    laptop = open_tab()
    autosave(laptop, "She waits.", 1)
    phone = open_tab()
    autosave(laptop, "She waits, and prays.", 2)
    assert "She waits, and prays." in autosave(phone, "She runs.", 1)["others"]
    assert "She runs." in autosave(laptop, "She waits, and prays.", 0)["others"]
    later = open_tab()
    assert (later.value("body"), others(later)) == ("She runs.", ["She waits, and prays."])
    phone.submit("Send order", body="She runs.")
    assert unsent(cast.player1) == ["She waits, and prays."]


def test_saves_that_arrive_out_of_order_keep_the_newer_text(cast, open_tab):
    tab = open_tab()
    autosave(tab, "Newer", 2)
    assert autosave(tab, "Older", 1)["state"] == "overtaken"
    assert unsent(cast.player1) == ["Newer"]


def test_a_late_save_does_not_bring_back_what_was_sent(cast, open_tab):
    first = open_tab()
    autosave(first, "She waits.", 5)
    second = open_tab()
    late = autosave_fields(second)
    second.submit("Send order", body="She leaps.")
    assert autosave(second, "She lea", 9, late)["state"] == "sent"
    assert autosave(first, "She waits.", 5)["state"] == "overtaken"
    assert open_tab().value("body") == ""


@pytest.mark.parametrize(
    ("button", "text"),
    [("Preview", "She leaps."), ("Send order", "[private]Unclosed"), ("Send order", "a" * 50_001)],
    ids=["previewed", "refused", "too long"],
)
def test_without_javascript_a_form_that_comes_back_is_a_draft(cast, open_tab, button, text):
    tab = open_tab().submit(button, body="First try.[/note]").submit(button, body=text)
    assert unsent(cast.player1) == [text]
    tab.submit("Send order", body="Mended.")
    assert unsent(cast.player1) == []


def test_a_form_from_another_site_plants_no_draft(cast, open_tab):
    tab = open_tab()
    method, url, data = tab.fill("Preview", body="Planted.")
    assert tab.send(method, url, data | {"csrfmiddlewaretoken": ""}).status == 403
    assert unsent(cast.player1) == []


def test_a_draft_is_not_saved_for_the_next_person_who_signs_in(cast, open_tab):
    client = Client()
    client.force_login(cast.player2)
    fields = autosave_fields(open_tab()) | {"text": "Mine.", "stamp": 1}
    assert client.post("/drafts/save/", fields).json() == {"state": "foreign"}
    assert not Draft.objects.exists()


def test_an_old_draft_of_an_edit_does_not_undo_a_newer_edit(cast, open_tab):
    post = cast.result("The tide turns.")
    url = f"/posts/{post.public_id}/edit/"
    autosave(open_tab(cast.creator, url), "The tide falls.", 1)
    restored = open_tab(cast.creator, url)
    assert restored.value("body") == "The tide falls."
    assert "These are your unsent changes" in restored.text
    edit_post(actor=cast.creator, post=post, body="The moon rises.")
    tab = open_tab(cast.creator, url)
    assert (tab.value("body"), others(tab)) == ("The moon rises.", ["The tide falls."])


def test_drafts_have_limits_that_are_named(cast, open_tab, monkeypatch):
    assert "250,000 characters" in autosave(open_tab(), "a" * 250_001, 1)["cause"]
    monkeypatch.setattr(writes, "DRAFTS_LIMIT", 1)
    writes.save(actor=cast.player1, key="elsewhere", text="One.")
    assert "Discard some" in autosave(open_tab(), "Two.", 1)["cause"]


@pytest.mark.parametrize("stamp", ["", "-1", "1.5", "9" * 19, "١"])
def test_a_malformed_save_is_refused(open_tab, stamp):
    assert autosave(open_tab(), "Text", stamp)["state"] == "refused"
    assert not Draft.objects.exists()


def test_other_code_can_load_save_and_discard(cast):
    viewer, key = Viewer(cast.player1), "a long key " * 9
    for text in ("One.", "Two.\0"):
        writes.save(actor=cast.player1, key=key, text=text)
    assert (writes.load(viewer, key), writes.load(viewer, "another")) == ("Two.", "")
    writes.discard(actor=cast.player1, key=key, version=Draft.objects.get().version)
    assert writes.load(viewer, key) == ""


def test_every_draft_can_be_found_and_discarded_on_one_page(cast, open_tab):
    autosave(open_tab(), "She waits.", 1)
    tab = open_tab(url="/drafts/")
    assert "She waits." in tab.text
    assert "Nothing unsent" in tab.submit("Discard it for good").text


def test_an_unsent_draft_is_never_swept(cast, open_tab):
    open_tab().submit("Send order", body="Sent.")
    autosave(open_tab(), "Unsent.", 1)
    with clock.set_to(clock.now() + timedelta(days=900)):
        forget_emptied_drafts()
    assert [draft.text for draft in Draft.objects.all()] == ["Unsent."]


def test_sending_spends_two_queries_on_drafts(open_tab):
    tab = open_tab()
    autosave(tab, "She leaps.", 1)
    _, url, data = tab.fill("Send order", body="She leaps.")
    with CaptureQueriesContext(connection) as queries:
        assert tab.client.post(url, data).status_code == 302
    assert sum("drafts_draft" in query["sql"] for query in queries) == 2


def test_a_save_that_races_the_sending_never_wins(transactional_db, cast):
    def race(write, **more):
        start.wait()
        try:
            write(actor=cast.player1, slot=slot, text="She leaps.", **more)
        finally:
            connection.close()

    start = Barrier(2)
    with ThreadPoolExecutor(2) as pool:
        for turn in range(15):
            slot = Slot("reply", f"tab{turn}")
            saving = pool.submit(race, writes.save_slot, stamp=1)
            pool.submit(race, writes.close_slot).result()
            saving.result()
            assert unsent(cast.player1) == []


def test_a_view_can_redirect_and_still_keep_the_draft(cast, open_tab, monkeypatch):
    def only_look(request, *_):
        keep_draft(request)
        return cast.scene.posts.get(), []

    monkeypatch.setattr(replying, "write_or_preview", only_look)
    open_tab().submit("Send order", body="Not sent.")
    assert unsent(cast.player1) == ["Not sent."]
