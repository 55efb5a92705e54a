"""After the parser changes, old posts are drawn again for the same readers."""

import re

import pytest

from acts.scenes import writes
from acts.scenes.models import Order, Passage
from acts.scenes.tasks import REDRAWN_AT_ONCE
from acts.scenes.writes.redrawing import redraw_some
from characters.sheets.writes import create_character, revise_character
from kh_site import prose
from kh_site.jobs.schedules import queue_scheduled
from kh_site.lands.viewer import Viewer
from kh_site.prose import drawing, passages, secrets
from tests.support.downloads import picture_markup
from tests.support.jobs import run_jobs
from tests.support.tab import Tab


@pytest.fixture
def upgrade(monkeypatch):
    """`upgrade()` installs a renderer that draws bold as underlined, and runs the schedule."""

    def run():
        monkeypatch.setattr(prose, "RENDERER_VERSION", prose.RENDERER_VERSION + 1)
        monkeypatch.setitem(drawing._ELEMENTS, "b", "u")
        queue_scheduled()
        run_jobs()
        assert not Passage.objects.filter(renderer__lt=prose.RENDERER_VERSION).exists()

    return run


def readable(cast):
    return {
        user: list(
            Passage.objects.ever_visible_to(Viewer(user)).values_list(
                "post", "version", "is_current", "text", "pictures", "mentions"
            )
        )
        for user in (cast.creator, cast.player1, cast.player2, None)
    }


def test_every_version_is_redrawn_and_keeps_its_readers_pictures_and_mentions(cast, upgrade):
    picture = picture_markup(cast.creator, cast.land, "A map")
    result = cast.result("**Dawn.** The key is in the well.")
    body = f"**Dawn.** @Bram [private=Isolde]The **key** is in the well. {picture}[/private]"
    writes.edit_post(actor=cast.creator, post=result, body=body)
    cast.order(cast.bram, "He **runs**. [private]To the inn.[/private] ((Late, sorry.))")
    before, order = readable(cast), Order.objects.values().get()
    upgrade()
    assert (readable(cast), Order.objects.values().get()) == (before, order)
    assert not Passage.objects.filter(html__contains="<strong>").exists()
    hers, his = (Tab(one, cast.scene.get_absolute_url()) for one in (cast.player1, cast.player2))
    assert "<u>key</u>" in hers.html
    assert "<u>Dawn.</u>" in his.html
    assert "key" not in his.page.main.get_text()
    assert "in the well" in hers.get("/search/?q=well").text
    assert "in the well" not in his.get("/search/?q=well").text


def test_a_secret_follows_its_character_and_not_the_name_that_was_typed(cast, upgrade):
    cast.result("Dawn. @Wight [private=Isolde]**Hers.**[/private]")
    revise_character(actor=cast.creator, character=cast.isolde, name="Maud")
    revise_character(actor=cast.creator, character=cast.bram, name="Isolde")
    create_character(actor=cast.creator, land=cast.land, name="Wight", is_known=False)
    upgrade()
    secret = Passage.objects.get(is_private=True)
    assert (secret.html, list(secret.audience.all())) == ("<p><u>Hers.</u></p>", [cast.isolde])
    assert not Passage.objects.filter(html__contains="mention").exists()


@pytest.mark.parametrize(
    "tag",
    [
        pytest.param(r"\[(?P<closes>/)?(?P<word>private)(?P<names>=\w+)?\]", id="missed"),
        pytest.param(r"\[(?P<closes>/)?(?P<word>b)(?P<names>=\w+)?\]", id="taken for another"),
    ],
)
def test_a_post_whose_secret_the_new_parser_misreads_stays_as_it_was(
    cast, upgrade, monkeypatch, tag
):
    cast.result("[b]Dawn.[/b] [note=Isolde]Hers.[/note]")
    before = list(Passage.objects.values_list("html", "audience"))
    monkeypatch.setattr(secrets, "TAG", re.compile(tag))
    upgrade()
    assert list(Passage.objects.values_list("html", "audience")) == before


def test_a_renamed_character_is_still_mentioned(cast, upgrade):
    result = cast.result("**Dawn.** @Isolde wakes.")
    revise_character(actor=cast.creator, character=cast.isolde, name="Maud")
    upgrade()
    assert list(result.passages.values_list("mentions", flat=True)) == [cast.isolde.pk]


@pytest.mark.parametrize("fault", [lambda text: text.replace("well", ""), lambda text: text[999]])
def test_a_post_that_the_new_parser_cuts_or_fails_on_stays_and_holds_up_no_other(
    cast, upgrade, monkeypatch, fault
):
    spoilt, sound = cast.result("**Down** the well."), cast.result("**Dawn.**")
    monkeypatch.setattr(passages, "clean", lambda text: fault(text) if "well" in text else text)
    upgrade()
    assert spoilt.passages.get().html == "<p><strong>Down</strong> the well.</p>"
    assert sound.passages.get().html == "<p><u>Dawn.</u></p>"


def test_a_long_story_is_redrawn_in_batches_and_then_left_alone(cast, upgrade):
    for number in range(REDRAWN_AT_ONCE + 2):
        cast.result(f"**Turn {number}.**")
    upgrade()
    assert Passage.objects.filter(html__contains="<u>").count() == REDRAWN_AT_ONCE + 2
    assert not redraw_some(1)


def test_secrets_that_stood_apart_go_back_in_their_sentence_for_the_same_readers(
    cast, upgrade, monkeypatch
):
    with monkeypatch.context() as earlier:
        earlier.setattr("kh_site.prose.arranging.find_spots", lambda *given: {})
        cast.result("[private=Isolde]@Isolde[/private] [private=Bram]@Bram[/private] and @Bram go.")
    before = readable(cast)
    upgrade()
    assert {user: set(rows) for user, rows in readable(cast).items()} == {
        user: set(rows) for user, rows in before.items()
    }
    his = Tab(cast.player2, cast.scene.get_absolute_url()).page.select(".post > .prose")[-1]
    assert his.p.get_text() == "[Private to Bram: @Bram] and @Bram go."
