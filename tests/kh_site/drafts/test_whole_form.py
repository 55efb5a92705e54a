"""A draft brings back the whole form, and is never more public than it was."""

import json
from datetime import timedelta

import pytest
from django import forms
from django.http import QueryDict
from django.template import engines
from django.test import RequestFactory

from acts.scenes.models import Order, Scene
from acts.scenes.writes import edit_post, move_in, move_out, pin_summary, revise_scene
from characters.sheets.writes import create_character
from kh_site import clock
from kh_site.drafts.models import Draft
from kh_site.drafts.slots import Slot, digest
from kh_site.drafts.writes import save, save_slot
from kh_site.lands.viewer import Viewer
from kh_site.web.versions import VersionedForm
from tests.kh_site.drafts.test_drafts import autosave, autosave_fields
from tests.support.other_games import krendel_table
from tests.support.tab import Tab

NEW_SCENE = "/lands/saltmere/scenes/new/"
LOST = "Part of this draft could not be restored"


def second_character(cast, name="Wren"):
    one = create_character(actor=cast.creator, land=cast.land, name=name, player=cast.player1)
    move_in(actor=cast.creator, scene=cast.scene, character=one)
    return one


def in_scene(cast, query=""):
    return Tab(cast.player1, cast.scene.get_absolute_url() + query)


def test_a_private_scene_comes_back_private_with_its_title_and_cast(cast):
    chosen = {"title": "The Crypt", "is_private": "cast", "cast": [cast.bram.public_id]}
    Tab(cast.creator, NEW_SCENE).submit("Preview", body="It was the abbot.", **chosen)
    back = Tab(cast.creator, NEW_SCENE)
    assert LOST not in back.text
    back.submit("Open the scene")
    scene = Scene.objects.get(title="The Crypt")
    assert (scene.is_private, list(scene.cast())) == (True, [cast.bram])
    assert not Draft.objects.exclude(fields=None)


def test_a_draft_with_only_its_text_comes_back_private_and_says_so(cast):
    save(actor=cast.creator, key="open:saltmere:story", text="It was the abbot.")
    back = Tab(cast.creator, NEW_SCENE)
    assert (back.value("is_private"), back.value("cast")) == ("cast", None)
    assert f"{LOST}. Check before you send: Title · Who may read it? · Characters" in back.text


def test_a_reply_with_only_its_text_asks_who_speaks_only_if_there_is_a_choice(cast):
    save(actor=cast.player1, key=f"reply:{cast.scene.public_id}", text="She waits.")
    assert LOST not in in_scene(cast).text
    second_character(cast)
    back = in_scene(cast)
    assert LOST in back.text
    assert "Choose which of your Characters acts" in back.submit("Send order").text


def test_a_reply_keeps_its_speaker_and_rests_on_the_fresh_page(cast):
    wren = second_character(cast)
    in_scene(cast).submit("Preview", body="She sings.", character=wren.public_id)
    cast.result()
    in_scene(cast).submit("Send order")
    assert Order.objects.get().post.character == wren


@pytest.mark.parametrize("has_a_choice", [True, False])
def test_a_speaker_who_has_gone_is_not_silently_replaced(cast, has_a_choice):
    wren = second_character(cast)
    if has_a_choice:
        second_character(cast, "Ash")
    in_scene(cast).submit("Preview", body="She sings.", character=wren.public_id)
    move_out(actor=cast.creator, scene=cast.scene, character=wren)
    back = in_scene(cast)
    assert "Check before you send: Write as" in back.text
    assert back.value("character") == (None if has_a_choice else cast.isolde.public_id)


def test_krendels_standing_choices_come_back(cast):
    table = krendel_table(cast)
    choice = {"standing-karma_to_hit": "2"}
    table.in_scene(cast.player1).submit("Preview", body="She swings.", **choice)
    assert table.in_scene(cast.player1).value("standing-karma_to_hit") == "2"


def test_a_result_keeps_its_speaker_and_deadline(cast):
    abbot = create_character(actor=cast.creator, land=cast.land, name="Abbot")
    desk, chosen = f"/desk/scenes/{cast.scene.public_id}/", (abbot.public_id, "2099-05-03T20:00")
    Tab(cast.creator, desk).submit("Preview", body="Kneel.", speaker=chosen[0], deadline=chosen[1])
    back = Tab(cast.creator, desk)
    assert (back.value("speaker"), back.value("deadline")) == chosen


def test_a_refused_absence_is_a_draft_until_it_is_saved(cast):
    order = f"order_{cast.isolde.public_id}"
    Tab(cast.player1, "/away/").submit("Save", first_day="2099-05-03", **{order: "Guard it."})
    back = Tab(cast.player1, "/away/")
    assert (back.value(order), back.value("first_day")) == ("Guard it.", "2099-05-03")
    soon = (clock.now() + timedelta(days=3)).date().isoformat()
    back.submit("Save", first_day=soon, last_day=soon)
    assert cast.player1.absences.get().standing_orders.get().text == "Guard it."
    assert not Draft.objects.exclude(text="")


def test_a_quotation_is_added_once_however_often_the_page_is_loaded(cast):
    wren = second_character(cast)
    in_scene(cast).submit("Preview", body="Mine.", character=wren.public_id)
    quoting = f"?page=last&quote={cast.result('The tide turns.').public_id}"
    tab = in_scene(cast, quoting)
    trimmed = tab.value("body").replace("tide ", "") + "So it does."
    tab.submit("Preview", body=trimmed)
    back = in_scene(cast, quoting)
    assert (back.value("body"), back.value("character")) == (trimmed, wren.public_id)


def test_a_restored_edit_keeps_the_version_that_it_rested_on(cast):
    path = f"/scenes/{cast.scene.public_id}/summary/"
    post = pin_summary(actor=cast.creator, scene=cast.scene, body="So far.")
    Tab(cast.creator, path).submit("Preview", body="Mine.")
    for body in ("Theirs.", "So far."):
        edit_post(actor=cast.creator, post=post, body=body)
    back = Tab(cast.creator, path).submit("Save")
    assert "As it stands now" in back.text
    back.submit("Save")
    post.refresh_from_db()
    assert post.source() == "Mine."


class Settings(VersionedForm):
    body = forms.CharField()
    name = forms.CharField()
    is_public = forms.BooleanField(required=False)


def test_a_restored_form_takes_back_only_what_its_writer_changed(cast):
    def sent(form):
        page = (
            "{% load composer %}{% restore_draft 'key' form.body as kept %}"
            "{% include 'kh_site/drafts/_draft.html' %}{{ form }}"
        )
        context = {
            "form": form,
            "viewer": Viewer(cast.creator),
            "request": RequestFactory().get(""),
        }
        tab = Tab()
        tab.html = f"<form>{engines['django'].from_string(page).render(context)}<button>Go"
        return tab.fill("Go")[2]

    was = {"body": "Old", "name": "Old", "is_public": True}
    fields = sent(Settings(initial=was)) | {"name": ["Mine"]}
    save(actor=cast.creator, key="key", text="New")
    Draft.objects.update(fields=fields, base=digest("Old"))
    now = was | {"name": "Theirs", "is_public": False}
    data = QueryDict(mutable=True)
    for name, values in sent(Settings(initial=now)).items():
        data.setlist(name, values)
    assert (data["body"], data["name"], data.get("is_public")) == ("New", "Mine", None)
    assert list(Settings(data, initial=now).errors) == ["name"]


@pytest.mark.parametrize("fields", ["", "[]", '{"a": 1}', '{"a": [1]}', "[" * 9_999])
def test_fields_that_make_no_sense_do_not_cost_the_text(cast, fields):
    tab = in_scene(cast)
    autosave(tab, "She waits.", 1, autosave_fields(tab) | {"fields": fields})
    assert list(Draft.objects.values_list("text", "fields")) == [("She waits.", None)]


def test_fields_are_made_storable_and_have_a_limit(cast):
    def saved(value, stamp):
        fields = {"fields": json.dumps({"title": [value], "csrfmiddlewaretoken": ["no"]})}
        return autosave(tab, "She waits.", stamp, autosave_fields(tab) | fields)

    tab = in_scene(cast)
    saved("a\0\ud800", 1)
    assert "250,000" in saved("a" * 250_000, 2)["cause"]
    assert Draft.objects.get().fields == {"title": ["a?"]}


def test_a_tab_that_only_restored_a_draft_hears_when_it_is_replaced(cast):
    autosave(in_scene(cast), "Plan A", 1)
    first = in_scene(cast)
    assert autosave(first, "Plan A", 0)["state"] == "saved"
    autosave(in_scene(cast), "Plan B", 1)
    assert autosave(first, "Plan A", 0)["state"] == "overtaken"


def test_choices_made_before_any_text_come_back_and_are_not_listed(cast):
    tab = Tab(cast.creator, NEW_SCENE)
    chosen = json.dumps({"title": ["The Crypt"], "is_private": ["cast"]})
    autosave(tab, "", 1, autosave_fields(tab) | {"fields": chosen})
    back = Tab(cast.creator, NEW_SCENE)
    assert (back.value("title"), back.value("is_private")) == ("The Crypt", "cast")
    assert "Nothing unsent" in Tab(cast.creator, "/drafts/").text
    back.submit("Open the scene", body="Dark.")
    assert Tab(cast.creator, NEW_SCENE).value("is_private") == "land"


def test_the_oldest_drafts_with_no_text_make_room(cast, monkeypatch):
    monkeypatch.setattr("kh_site.drafts.writes.DRAFTS_LIMIT", 2)
    for key in "abc":
        save_slot(actor=cast.creator, slot=Slot(key, "one"), text="", fields={"mark": ["2"]})
    assert sorted(Draft.objects.without_text().values_list("key", flat=True)) == ["b", "c"]


@pytest.mark.parametrize("reloads", [False, True])
@pytest.mark.parametrize("button", ["Send order", "Publish"])
def test_a_text_begun_in_a_private_scene_is_stopped_once_if_it_has_been_opened(
    cast, reloads, button
):
    crypt = cast.private_scene(cast.isolde)
    user, path = cast.player1, crypt.get_absolute_url()
    if button == "Publish":
        user, path = cast.creator, f"/desk{path}"
    tab = Tab(user, path).submit("Preview", body="It was the abbot.")
    revise_scene(actor=cast.creator, scene=crypt, title=crypt.title, is_private=False)
    if reloads:
        tab = Tab(user, path)
    assert "was private when you began" in tab.submit(button).text
    assert (tab.value("body"), crypt.posts.count()) == ("It was the abbot.", 1)
    tab.submit(button)
    assert crypt.posts.count() == 2
