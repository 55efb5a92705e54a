import pytest
from django.core.exceptions import PermissionDenied

from acts.scenes.reading import entries, newest_first
from acts.scenes.writes import edit_post
from kh_site.lands.viewer import Viewer
from kh_site.prose import to_text
from tests.support.tab import Tab


def versions(user, post):
    found = list(newest_first(Viewer(user), post))[::-1]
    return [" ".join(to_text(part.html) for part in version.passages) for version in found]


def is_edited(user, post):
    return entries(Viewer(user), [post])[0].is_edited


def test_an_edit_shows_with_its_history(cast):
    post = cast.order(cast.isolde, "She leeps.").post
    Tab(cast.player1, f"/posts/{post.public_id}/edit/").submit("Save", body="She leaps.")
    tab = Tab(cast.player2, cast.scene.get_absolute_url())
    assert "She leeps." not in tab.text
    assert "She leeps." in tab.follow("edited").text


def test_a_creator_cannot_put_words_in_a_players_mouth(cast):
    with pytest.raises(PermissionDenied):
        edit_post(actor=cast.creator, post=cast.order(cast.isolde).post, body="She gives up.")


def test_an_edit_to_a_secret_is_no_edit_to_other_readers(cast):
    post = cast.result("The door. [private=Isolde]The abbot.[/private]")
    edit_post(actor=cast.creator, post=post, body="The door. [private=Isolde]The prior.[/private]")
    assert (is_edited(cast.player1, post), is_edited(cast.player2, post)) == (True, False)
    assert versions(cast.player1, post) == [
        "The door. [Private to Isolde: The abbot.]",
        "The door. [Private to Isolde: The prior.]",
    ]
    assert versions(cast.player2, post) == ["The door."]


@pytest.mark.parametrize("slip", ["Hush. Abbot.", "Hush. [private=Bram]Abbot.[/private]"])
def test_a_secret_that_was_let_out_and_then_hidden_is_not_in_the_history(cast, slip):
    post = cast.result(slip)
    edit_post(actor=cast.creator, post=post, body="Hush. [private=Isolde]Abbot.[/private]")
    assert versions(cast.player2, post) == ["Hush."]
    assert len(list(newest_first(Viewer(cast.creator), post))) == 2


def test_an_editor_can_keep_earlier_versions_from_other_readers(cast):
    post = cast.order(cast.isolde, "My address is 4 Samphire Row.").post
    tab = Tab(cast.player1, f"/posts/{post.public_id}/edit/")
    tab.submit("Save", body="She waits.", seal_history="on")
    post.refresh_from_db()
    assert versions(cast.player2, post) == ["She waits."]
    assert len(versions(cast.player1, post)) == 2


def test_two_editors_never_overwrite_each_other_unawares(cast):
    post = cast.result("First.")
    tab = Tab(cast.creator, f"/posts/{post.public_id}/edit/")
    edit_post(actor=cast.creator, post=post, body="Theirs.")
    tab.submit("Save", body="Mine.")
    assert "edited while you wrote" in tab.text
    assert ("Theirs." in tab.text, tab.value("body")) == (True, "Mine.")
    tab.submit("Save")
    post.refresh_from_db()
    assert versions(cast.creator, post) == ["First.", "Theirs.", "Mine."]


def test_the_story_so_far_is_pinned_above_the_thread_and_rewritten_in_place(cast):
    tab = Tab(cast.creator, cast.scene.get_absolute_url())
    for body in ("A bell was stolen.", "A gate is open."):
        tab.follow("Write the story so far").submit("Save", body=body)
    page = Tab(cast.player1, cast.scene.get_absolute_url()).page
    assert [pinned.text.strip() for pinned in page.select(".so-far > .prose")] == [
        "A gate is open."
    ]
    assert len(page.select(".posts .post")) == 1
