import pytest

from acts.scenes.reading import entries
from acts.scenes.writes import edit_post
from acts.stories.models import HeldPart
from kh_site.jobs.models import Job
from kh_site.lands.viewer import Viewer
from tests.support.stories import imported, old_posts, read_by, row
from tests.support.tab import Tab

REVIEW = "/lands/saltmere/story/review/"
TEXT = "Rain. [private=Isolde]A key.[/private] [psst]A bell.[/psst] [private=Zed]A rope.[/private]"


def held(cast):
    imported(cast, row("Hm.", "tansy", "Isolde"), row(TEXT))
    parts = {"bell" if "bell" in one.text else "rope": one for one in HeldPart.objects.all()}
    return Tab(cast.creator, REVIEW), parts["bell"].public_id, parts["rope"].public_id


def words(user):
    text = read_by(user)[-1]
    return [word for word in ("Rain", "key", "bell", "rope") if word in text]


def test_what_is_doubtful_waits_for_the_creators_with_its_reason(cast):
    tab, _, _ = held(cast)
    assert "it is not certain who Zed is" in tab.text
    assert words(cast.creator) == ["Rain", "key", "bell", "rope"]
    assert (words(cast.player1), words(cast.player2)) == (["Rain", "key"], ["Rain"])
    assert tab.get("/lands/saltmere/").follow("Review them").url == REVIEW
    assert "Review them" not in Tab(cast.player1, "/lands/saltmere/").text


def test_one_passage_is_shown_to_everyone_and_another_to_a_character(cast):
    tab, bell, rope = held(cast)
    tab.submit("Show to everyone", parts=bell)
    assert (words(None), words(cast.player1)) == (["Rain", "bell"], ["Rain", "key", "bell"])
    tab.submit("Show to these", parts=rope, readers=cast.bram.public_id)
    assert (words(cast.player2), words(None)) == (["Rain", "bell", "rope"], ["Rain", "bell"])
    assert "No passage is waiting" in tab.text
    assert not Job.objects.exists()
    assert not entries(Viewer(cast.player2), [old_posts().last()])[0].is_edited
    assert "A bell" in Tab(cast.stranger, "/search/?q=bell").text


def test_a_whole_page_is_kept_for_the_creators(cast):
    tab, _, _ = held(cast)
    assert "Tick a passage first" in tab.submit("Keep for the Creators").text
    assert "2 passages kept" in tab.submit("Keep for the Creators", all="on").text
    assert words(cast.player1) == ["Rain", "key"]


def test_a_page_left_open_cannot_show_what_another_has_kept(cast):
    tab, bell, _ = held(cast)
    Tab(cast.creator, REVIEW).submit("Keep for the Creators", parts=bell)
    assert "has been reviewed since" in tab.submit("Show to everyone", all="on").text
    assert words(None) == ["Rain"]


def test_a_passage_that_was_reworded_since_is_not_shown(cast):
    tab, _, rope = held(cast)
    edit_post(actor=cast.creator, post=old_posts().last(), body="Rain. [private]No rope.[/private]")
    assert "has been edited since" in tab.submit("Show to everyone", parts=rope).text
    assert (words(None), HeldPart.objects.count()) == (["Rain"], 2)


def test_ticked_characters_stop_a_passage_from_going_to_everyone(cast):
    tab, _, rope = held(cast)
    tab.submit("Show to everyone", parts=rope, readers=cast.bram.public_id)
    assert words(None) == ["Rain"]


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("[pm=tansy]A voice.[/pm]", "A voice."),
        ("[whisper=Isolde]A [b]voice[/b] [sic].[/whisper]", "A voice [sic]."),
        ("[hide]A voice.\n\nA bell.[/hide]", "A voice.\n\nA bell."),
        ("<secret>A voice.</secret>", "A voice."),
        ("{gm}A voice.{/gm}", "A voice."),
        ("[whisper]A voice.", "A voice."),
        ("[pm=old_tansy][psst]A voice.[/psst][/pm]", "A voice."),
    ],
)
@pytest.mark.parametrize("to_all", [True, False])
def test_a_passage_is_shown_without_the_tags_that_hid_it(cast, typed, read, to_all):
    imported(cast, row("Hm.", "tansy", "Isolde"), row(typed))
    tab, part = Tab(cast.creator, REVIEW), HeldPart.objects.get().public_id
    if to_all:
        tab.submit("Show to everyone", parts=part)
    else:
        tab.submit("Show to these", parts=part, readers=cast.isolde.public_id)
    assert read_by(cast.player1)[-1].endswith(read)
    assert not set("[<{") & set(read_by(cast.player1)[-1].removesuffix(read))
    assert ("voice" in read_by(cast.player2)[-1]) == to_all


def test_showing_a_passage_keeps_a_mention_that_an_edit_has_added(cast):
    tab, bell, _ = held(cast)
    post = old_posts().last()
    edit_post(actor=cast.creator, post=post, body=f"@Bram looks up. {post.source()}")
    tab.get(REVIEW).submit("Show to everyone", parts=bell)
    assert "bell" in words(None)
    assert cast.bram.mentioned_in.filter(post=post, is_current=True).exists()
