import pytest
from django.core.exceptions import ValidationError

from acts.scenes import writes
from acts.scenes.quoting import quote_of
from characters.sheets.writes import add_language, remove_language, revise_language
from kh_site.lands.viewer import Viewer
from tests.support.downloads import chronicle_of
from tests.support.land_files import exported, moved
from tests.support.tab import Tab

SPOKEN = 'He growls, "[language=wemic]Leave the *ford*[/language]," and turns.'
KNOWN = "He growls, “[In Wemic: Leave the ford],” and turns."
UNKNOWN = "He growls, “[something in Wemic],” and turns."


@pytest.fixture
def wemic(cast):
    return add_language(actor=cast.creator, land=cast.land, name="Wemic", speakers=[cast.isolde])


def last_words(user, scene, query=""):
    return Tab(user, scene.get_absolute_url() + query).page.select(".post > .prose")[-1].get_text()


def test_those_who_know_it_read_it_in_its_sentence_and_others_get_a_mark(cast, wemic):
    post = cast.result(SPOKEN)
    readers = [cast.creator, cast.player1, cast.player2, None]
    for query in ("", "?story"):
        read = [last_words(user, cast.scene, query) for user in readers]
        assert read == [KNOWN, KNOWN, UNKNOWN, UNKNOWN]
    assert "ford" not in quote_of(Viewer(cast.player1), post)
    assert ["ford" in Tab(user, "/search/?q=leave").text for user in readers[1:3]] == [True, False]
    assert [b"ford" in chronicle_of(cast.land, user) for user in readers[1:3]] == [True, False]


def test_its_readers_are_those_who_knew_it_then_even_after_an_edit(cast, wemic):
    post = cast.result(SPOKEN)
    revise_language(actor=cast.creator, language=wemic, name="Lionish", speakers=[cast.bram])
    writes.edit_post(actor=cast.creator, post=post, body=SPOKEN.replace("ford", "ford now"))
    assert "ford now" in last_words(cast.player1, cast.scene)
    assert last_words(cast.player2, cast.scene) == UNKNOWN
    assert "edited" not in Tab(cast.player2, cast.scene.get_absolute_url()).text
    remove_language(actor=cast.creator, language=wemic)
    assert "ford now" in last_words(cast.player1, cast.scene)
    assert cast.isolde.changes.first().summary == "No longer knows Lionish"


def test_a_player_writes_only_in_a_language_of_their_own(cast, wemic):
    cast.order(cast.isolde, SPOKEN)
    with pytest.raises(ValidationError, match="None of your Characters knows Wemic"):
        cast.order(cast.bram, SPOKEN)
    offered = (Tab(user, "/lands/saltmere/names/") for user in (cast.player1, cast.player2))
    assert [tab.response.json()["languages"] for tab in offered] == [["Wemic"], []]


def test_a_misspelt_language_is_refused_and_the_text_comes_back(cast, wemic):
    tab = Tab(cast.player1, cast.scene.get_absolute_url())
    tab.submit("Say", body=(typed := "[language=Wemik]Run[/language]"))
    assert "Did you mean Wemic?" in tab.text
    assert (tab.value("body"), cast.scene.posts.count()) == (typed, 1)


def test_knowing_it_lets_nobody_into_a_private_scene(cast, wemic):
    crypt = cast.private_scene(cast.bram, body=SPOKEN)
    assert Tab(cast.player1, crypt.get_absolute_url()).status == 404
    assert "ford" not in Tab(cast.player1, "/search/?q=leave").text


def test_private_words_stand_in_their_sentence_with_their_links(cast):
    cast.result("[[Isolde]] says [private=Bram]ask [[Bram]][/private] and [[Isolde|she]] waits.")
    words = Tab(cast.player2, cast.scene.get_absolute_url()).page.select(".post > .prose")[-1]
    assert words.get_text() == "Isolde says [Private to Bram: ask Bram] and she waits."
    pages = [one.get_absolute_url() for one in (cast.isolde, cast.bram, cast.isolde)]
    assert [link["href"] for link in words.select("a")] == pages
    assert last_words(cast.player1, cast.scene) == "Isolde says and she waits."


def test_a_creator_keeps_the_languages_on_one_page(cast):
    tab = Tab(cast.creator, "/lands/saltmere/characters/").follow("Languages")
    tab.submit("Add it", name="Wemic", speakers=[cast.isolde.public_id])
    assert "This Land has Wemic already" in tab.submit("Add it", name="wémic").text
    stale = Tab(cast.creator, "/lands/saltmere/languages/").follow("Wemic")
    tab.follow("Wemic").submit("Save", speakers=[cast.bram.public_id])
    stale.submit("Save", name="High Wemic")
    assert "High Wemic" in Tab(cast.player2, cast.bram.get_absolute_url()).text
    assert "Wemic" not in Tab(cast.player1, cast.bram.get_absolute_url()).text


def test_a_land_file_carries_languages_says_and_private_threads(cast, wemic):
    cast.result(SPOKEN)
    writes.turn_into_say(actor=cast.player2, post=cast.order(cast.bram, "Well met.").post)
    writes.make_announcement(actor=cast.creator, land=cast.land, title="Dates", body="None.")
    writes.open_private_thread(actor=cast.player2, land=cast.land, title="Psst", body="A word.")
    land = moved(exported(cast.land), cast.creator)
    assert [str(one) for one in land.languages.get().speakers.all()] == ["Isolde"]
    for user in (cast.player1, cast.player2):
        ours, theirs = (chronicle_of(one, user) for one in (cast.land, land))
        for words in (b"In Wemic", b"something in Wemic", b"Well met", b"A word"):
            assert (words in ours) == (words in theirs)
    assert land.scenes.get(title="Psst").members.count() == 2
