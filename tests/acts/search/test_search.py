from unittest.mock import Mock
from urllib.parse import urlencode

import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from hypothesis import given, settings
from hypothesis import strategies as st

from acts.scenes.models import Scene
from acts.scenes.writes import edit_post, open_scene, post_talk, retract_result
from acts.search import finding
from acts.search.models import Wording
from acts.search.query import read_query
from characters.sheets.writes import create_character, describe_character
from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer
from tests.support.prepared import set_limit
from tests.support.tab import Tab


def search(user, q, **more):
    return Tab(user, f"/search/?{urlencode({'q': q, **more})}")


def found(user, q, **more):
    return hits(search(user, q, **more))


def hits(tab):
    assert tab.status == 200
    return [link["href"] for link in tab.page.select(".search-hits h3 a")]


def addresses(*posts):
    return [post.get_absolute_url() for post in posts]


@pytest.mark.parametrize(
    ("text", "finds", "misses"),
    [
        ("The baron’s horse.", ["baron's", "Baron’s", "baron", "barons"], ["bar", "baroness"]),
        ("The baron's horse.", ['"baron’s horse"', "horse baron"], ['"baron horse"']),
        ("A half-elf waits.", ["half-elf", "elf", '"half elf"'], ["elf-half"]),
        ("Half an elf.", ["half elf"], ["half-elf"]),
        ("José bows.", ["jose", "JOSÉ", "Jose\u0301"], ["joseph"]),
        ("Jose bows.", ["José"], []),
        ("To be or not to be.", ['"to be or not"', "“not to be”", "or", "NOT"], ['"be to"']),
        ("She was climbing.", ["climb", "climbed", '"climbing"'], ['"climb"']),
        ("Þórunn 🐎 said “naïve—no”", ["Þórunn", "thorunn", "🐎", "naive", "no"], ["🐴"]),
        ("Well done👍🏽! ⚔️ 🇮🇸", ["👍", "done", "⚔", "🇮🇸"], ["🇸🇮"]),
        ("Барон пришёл. Ο Οδυσσεύς.", ["БАРОН", "пришел", "οδυσσευσ"], ["бар"]),
        ("彼は東京の城へ行った。", ["東京", "城", "東京 行った"], ["京東"]),
        ("राजा की किताब, الْمَلِك", ["किताब", "الملك"], ["कातिब"]),
        ("An un**believ**able Straße, 1347.", ["unbelievable", "strasse", "1347"], ["able"]),
        ("Salt & iron <3", ["salt & iron", "<3"], ["amp", "lt"]),
    ],
)
def test_a_search_finds_what_a_reader_would_call_the_same_words(cast, text, finds, misses):
    post = cast.result(text)
    for query in finds:
        tab = search(None, query)
        assert hits(tab) == addresses(post), query
        assert tab.page.select(".snippet mark"), query
    for query in misses:
        assert found(None, query) == [], query


def test_a_phrase_is_found_at_the_end_of_the_longest_post(cast):
    post = cast.result("a b " * 12_000 + "a last b " + "x" * 1_500)
    assert found(None, '"a last b"') == found(None, "x" * 70) == addresses(post)
    assert found(None, '"b last"') == []


@pytest.mark.parametrize(
    "query", ["gate*", "(gate", 'gate"', "-gate", "^gate", "gate:*", "gate\\", "gate\x00", "%gate_"]
)
def test_what_a_database_would_take_for_syntax_is_text(cast, query):
    assert found(None, query) == addresses(cast.scene.posts.get())


@settings(max_examples=30)
@given(st.text(max_size=20))
def test_any_text_is_found_by_itself(cast, text):
    terms = read_query(f'"{text}"')
    words = [word for term in terms for word in term.words]
    assert all(word.isalnum() or not word.isascii() for word in words)
    assert search(None, text).status == 200
    for term in terms:
        Wording.objects.update(stems=" ".join(term.stems), words=f" {' '.join(term.words)} ")
        assert Wording.objects.indexed_under(term).holding(term).count() == 1


def test_a_secret_is_found_by_its_audience_and_counted_for_nobody_else(cast):
    post = cast.result("The bell rings.\n\n[private=Isolde]The abbot rang it.[/private]")
    cast.result("[private=Isolde]Another bell.[/private]")
    for user in (cast.creator, cast.player1):
        assert found(user, "bell abbot") == addresses(post)
        assert "Private to Isolde The abbot rang it." in search(user, "abbot").text
        assert "2 posts" in search(user, "bell").text
    for user in (cast.player2, cast.stranger, None):
        assert found(user, "abbot") == found(user, "bell abbot") == []
        assert "1 post " in search(user, "bell").text
        assert "abbot" not in search(user, "bell").html


def test_a_phrase_does_not_tell_where_a_secret_was_cut_out(cast):
    plain = cast.result("It is red.\n\nDoor after door.")
    cut = cast.result("It is red.\n\n[private=Isolde]Run.[/private]\n\nDoor after door.")
    tab = search(cast.player2, '"red door"')
    assert hits(tab) == addresses(cut, plain)
    first, second = tab.page.select(".snippet")
    assert str(first) == str(second)


def test_a_spoiler_is_found_but_stays_folded(cast):
    post = cast.result(
        "The will. [spoiler]The butler *forged* it.[/spoiler] And ||the cook|| knew."
    )
    for query in ("will", "butler", "cook", "knew"):
        tab = search(None, query)
        assert hits(tab) == addresses(post)
        assert tab.page.select_one(".snippet").text == "The will. Spoiler And Spoiler knew."


def test_a_snippet_shows_each_word_in_its_place_and_escapes_the_rest(cast):
    cast.result("Sand. " * 100 + "A <script> heron. " + "Sand. " * 100 + "An otter.")
    first, second = search(None, "herons otter").page.select(".snippet")
    assert "A &lt;script&gt; <mark>heron</mark>. Sand" in str(first)
    assert first.text.startswith("… Sand.")
    assert first.text.endswith("Sand. …")
    assert second.text.endswith("An otter.")


def test_two_snippets_that_would_overlap_are_one(cast):
    text = "A heron. " + "Sand. " * 45 + "An otter."
    cast.result(text)
    assert [one.text for one in search(None, "heron otter").page.select(".snippet")] == [text]


def test_only_the_current_version_of_a_standing_post_is_found(cast):
    post = cast.result("A heron.")
    edit_post(actor=cast.creator, post=post, body="An otter.")
    assert found(cast.creator, "heron") == []
    assert found(cast.player1, "otter") == addresses(post)
    retract_result(actor=cast.creator, result=post)
    assert found(cast.player1, "otter") == []
    assert "Retracted" in search(cast.creator, "otter").text


def test_a_search_narrows_by_land_scene_character_and_kind(cast):
    order = cast.order(cast.isolde, "A heron.").post
    talk = post_talk(actor=cast.player2, scene=cast.scene, body="A heron?")
    birds = open_scene(
        actor=cast.creator, land=cast.land, title="Birds", body="Herons.", kind=Scene.Kind.LORE
    )
    open_scene(actor=cast.creator2, land=cast.other_land, title="Fell", body="One heron.")
    lore = birds.posts.get()
    assert len(found(cast.creator2, "heron")) == 4
    assert found(cast.creator2, "heron", land="saltmere") == addresses(lore, talk, order)
    assert found(cast.player1, "heron", order="oldest") == addresses(order, talk, lore)
    assert found(None, "heron", character=cast.isolde.public_id) == addresses(order)
    assert found(None, "heron", kind="talk") == addresses(talk)
    assert found(None, "heron", scene=birds.public_id) == addresses(lore)
    narrowed = search(None, "heron", order="oldest").follow("Search only here")
    assert hits(narrowed) == addresses(order, talk)
    assert "Search only here" not in narrowed.text
    for slug in ("highfell", "nowhere"):
        assert "There is no such Land" in search(cast.player1, "heron", land=slug).text


@pytest.mark.parametrize("common", [1, 1_000])
def test_a_scene_gives_the_same_hits_whether_a_word_is_common_or_rare(cast, monkeypatch, common):
    set_limit(monkeypatch, finding, "COMMON", common)
    both = cast.result("Grey herons.\n\n[private=Isolde]An otter.[/private]")
    secret = cast.result("Reeds.\n\n[private=Isolde]A heron.[/private]")
    retract_result(actor=cast.creator, result=cast.result("Grey herons."))
    cast.private_scene(cast.isolde, body="Grey herons.")
    for query, hers, his in [
        ("heron", [secret, both], [both]),
        ("heron otter", [both], []),
        ('"grey herons"', [both], [both]),
        ("hero", [], []),
    ]:
        assert found(cast.player1, query, scene=cast.scene.public_id) == addresses(*hers)
        assert found(cast.player2, query, scene=cast.scene.public_id) == addresses(*his)
        assert found(cast.player2, query) == addresses(*his)


def test_descriptions_are_found_by_those_who_may_read_them_with_spoilers_folded(cast):
    witch = create_character(actor=cast.creator, land=cast.land, name="Witch", is_known=False)
    for one in (witch, cast.bram):
        describe_character(actor=cast.creator, character=one, tagline="", body="Eels, ||a spy||.")
    Land.objects.update(description_html="<p>All eel and reed.</p>")

    def pages(user, query="eel", **more):
        return [one.text for one in search(user, query, **more).page.select(".search-names a")]

    assert pages(cast.creator) == ["Bram", "Witch", "Saltmere"]
    assert pages(cast.player1) == pages(None, land="saltmere") == ["Bram", "Saltmere"]
    assert (pages(cast.player1, "bram"), pages(cast.player1, land="highfell")) == (["Bram"], [])
    excerpt = search(cast.player1, "eel spy").page.select_one(".search-names .snippet")
    assert (excerpt.mark.text, "spy" in excerpt.text) == ("Eels", False)


def test_names_are_found_by_those_who_may_know_them(cast):
    create_character(actor=cast.creator, land=cast.land, name="Tide Witch", is_known=False)
    cast.private_scene(cast.isolde, title="Under the Tide")

    def names(user, query="tides"):
        return [link.text for link in search(user, query).page.select(".search-names a")]

    assert names(cast.creator) == ["Tide Witch", "Under the Tide", "The Tide Gate"]
    assert names(cast.player1) == ["Under the Tide", "The Tide Gate"]
    assert names(cast.player2) == ["The Tide Gate"]
    assert (names(cast.creator2, "highfell"), names(None, "highfell")) == (["Highfell"], [])
    assert "Witch" not in search(cast.player1, "", land="saltmere").html


def test_pages_are_full_hold_each_hit_once_and_cost_the_same(cast, monkeypatch):
    monkeypatch.setattr(finding, "PAGE", 3)
    posts, costs = [], []
    for number in range(7):
        posts.insert(0, cast.result(f"Heron {number}."))
        cast.result(f"[private]Heron {number}.[/private]")
        tab = Tab(cast.player2)
        with CaptureQueriesContext(connection) as queries:
            tab.get("/search/?q=heron")
        costs.append(len(queries))
    pages = [hits(tab), hits(tab.follow("More posts")), hits(tab.follow("More posts"))]
    assert pages == [addresses(*posts[:3]), addresses(*posts[3:6]), addresses(posts[6])]
    assert "More posts" not in tab.text
    assert costs[-1] <= costs[0]
    assert found(None, "heron", after="9" * 30) == pages[0]
    assert found(None, "heron", after="123") == pages[0]


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("x" * 301, "1 over the limit of 300"),
        (" ".join("abcdefghijklm"), "13 words"),
        ("?!", "Search finds words"),
    ],
)
def test_a_query_that_cannot_be_run_is_kept_and_the_cause_named(cast, query, cause):
    tab = search(None, query)
    assert cause in tab.text
    assert tab.value("q") == query


def test_the_database_answers_from_its_full_text_index(cast):
    if connection.vendor == "postgresql":
        connection.cursor().execute("SET LOCAL enable_seqscan = off")
    assert "search_stems" in Wording.objects.indexed_under(read_query("gate")[0]).explain()


def test_the_index_can_be_built_afresh(cast, capsys):
    post = cast.result("A heron.\n\n[private=Isolde]An otter.[/private]")
    Wording.objects.filter(post=post).delete()
    assert found(cast.player1, "heron") == []
    call_command("reindex")
    assert "Indexed 2 posts" in capsys.readouterr().out
    assert found(cast.player1, "heron otter") == addresses(post)
    assert found(cast.player2, "otter") == []


@pytest.mark.parametrize(("typed", "closes"), [("a b c d", 0), ("a b c d e", 1)])
def test_sqlite_is_made_to_drop_the_statement_of_a_long_search(cast, monkeypatch, typed, closes):
    outside_a_transaction = Mock(vendor="sqlite", in_atomic_block=False)
    monkeypatch.setattr(finding, "connection", outside_a_transaction)
    finding.find_posts(Viewer(cast.player1), finding.Search(read_query(typed)))
    assert outside_a_transaction.close.call_count == closes
