import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from acts.care.reports import report_post
from acts.links.models import Link
from acts.scenes import writes
from acts.scenes.models import Passage
from acts.scenes.writes.redrawing import redraw_some
from characters.sheets.writes import (
    create_character,
    hand_over_character,
    revise_character,
    write_note,
)
from kh_site import prose
from kh_site.prose import tokens
from tests.support.tab import Tab


def npc(cast, name, is_known=False):
    return create_character(actor=cast.creator, land=cast.land, name=name, is_known=is_known)


def revise(cast, character, name, is_known=True):
    who = {"actor": cast.creator, "character": character, "species": character.species}
    revise_character(**who, name=name, is_known=is_known)


def lore(cast, title, body="It is old.", /, **options):
    by = {"actor": cast.creator, "land": cast.land, "kind": "lore"}
    return writes.open_scene(**by, title=title, body=body, **options)


def links(user, page):
    anchors = Tab(user, page.get_absolute_url()).page.select("a.linked")
    return [(anchor.get_text(), anchor["href"]) for anchor in anchors]


def to(*pairs):
    return [(words, page.get_absolute_url()) for words, page in pairs]


def mentions(user, page):
    found = Tab(user, f"{page.get_absolute_url()}mentions/").page.select(".snippet")
    return [snippet.get_text() for snippet in found]


@pytest.mark.parametrize(
    "shape",
    [
        "{} rides.",
        '*{} rides* and "**{}**," she said. (({})) ||{}||',
        "# {}\n\n* {}\n\n> {}'s horse",
        "[see {}](https://example.com/)",
    ],
)
def test_without_its_link_a_passage_is_exactly_what_the_plain_words_give(shape):
    [linked], [plain] = (
        prose.parse(shape.replace("{}", words), {}) for words in ("[[Aldous|the man]]", "the man")
    )
    assert prose.without_links(linked.html) == plain.html
    assert (linked.source, linked.text, linked.ooc) == (plain.source, plain.text, plain.ooc)
    assert "Aldous" not in linked.html


def test_other_double_brackets_stay_as_typed_and_tries_at_a_secret_are_refused():
    kept = [
        "[[1d20+5]]",
        "[[12]]",
        "`[[Bram]]`",
        r"\[[Bram]]",
        "[[Bram",
        "[[1]](https://a.example/)",
    ]
    for typed in [*kept, "[[OOC: late]]", "[[spoiler]]the end[[/spoiler]]"]:
        assert prose.parse(typed, {})[0].links == ()
        assert not prose.parse(prose.quote("Ann", [prose.parse(typed, {})[0].source]), {})[0].links
    for typed in ["private=Ann", "privte=Ann", "private", "note=Ann", "secret|he did it", "gm|run"]:
        with pytest.raises(prose.ProseError):
            prose.parse(f"[[{typed}]] the butler", {"Ann": 1})
    opened, secret = prose.parse("[[private=Ann]]the butler[[/private]]", {"Ann": 1})
    assert "butler" not in opened.html
    assert secret.audience == {1}
    with pytest.raises(prose.ProseError, match="1000 at most"):
        prose.parse(" ".join(f"[[n{number}]]" for number in range(1001)), {})


def test_a_link_is_plain_words_until_its_target_is_known_and_outlives_renames_and_edits(cast):
    baron, body = npc(cast, "Baron Aldous"), "[[baron aldous|A rider]] nears [[The Mint]]."
    result = cast.result(body)
    assert links(cast.creator, cast.scene) == to(("A rider", baron))
    tab = Tab(cast.player1, cast.scene.get_absolute_url())
    assert "<p>A rider nears The Mint.</p>" in tab.html
    assert "No posts found" in tab.get("/search/?q=aldous").text
    assert "ldous" not in tab.get(f"/posts/{result.public_id}/quote/").html

    mint = lore(cast, "The Mint")
    revise(cast, baron, "Old Tom")
    npc(cast, "Baron Aldous", is_known=True)
    assert links(None, cast.scene) == to(("A rider", baron), ("The Mint", mint))
    writes.edit_post(actor=cast.creator, post=result, body=f"{body} Slowly.")
    writes.revise_scene(actor=cast.creator, scene=mint, title="The Old Mint", is_private=False)
    assert links(cast.player1, cast.scene) == to(("A rider", baron), ("The Mint", mint))
    assert mentions(cast.player1, baron) == ["A rider nears The Mint. Slowly."]
    report = report_post(actor=cast.player1, post=result, to="administrator", reason="Rude")
    assert "<a" not in str(report.snapshot)

    writes.edit_post(actor=cast.creator, post=result, body="A rider nears The Mint. Slowly.")
    assert baron.public_id not in tab.get(f"/posts/{result.public_id}/history/").html
    assert mentions(cast.player1, baron) == []


def test_a_player_learns_nothing_by_guessing_a_name(cast):
    def answers():
        tab = Tab(cast.player1, cast.scene.get_absolute_url())
        tab.submit("Preview", body="[[Baron Aldous]] [[The Plot]] [[Baron]] [[Saltmere]]")
        names = tab.client.get("/lands/saltmere/links/").json()
        return str(tab.page.select_one(".preview .prose")), names

    town = lore(cast, "Saltmere")
    before = answers()
    baron = npc(cast, "Baron Aldous")
    npc(cast, "Saltmere")
    lore(cast, "The Plot", is_private=True)
    assert answers() == before
    assert town.public_id in before[0]

    cast.order(cast.isolde, "Is it [[Baron Aldous]]?")
    assert links(cast.creator, cast.scene) == to(("Baron Aldous", baron))
    revise(cast, baron, "Old Tom")
    assert links(cast.player1, cast.scene) == []


def test_each_reader_gets_their_own_of_two_pages_of_one_name_and_every_name_can_be_typed(cast):
    hers, his = (
        lore(cast, "A letter", is_private=True, cast=[c]) for c in (cast.isolde, cast.bram)
    )
    pages = [lore(cast, title) for title in ("Bram", "Private rooms", "Note", "A|B [c]", "1066")]
    cast.result("[[A letter]] for [[Bram]]")
    assert links(cast.player1, cast.scene) == to(("A letter", hers), ("Bram", cast.bram))
    assert links(cast.player2, cast.scene) == to(("A letter", his), ("Bram", cast.bram))
    assert mentions(cast.player2, his) == ["A letter for Bram"]
    assert mentions(cast.player2, pages[0]) == []
    offered = Tab(cast.player1).client.get("/lands/saltmere/links/").json()["targets"]
    index = lore(cast, "Index", " ".join(f"[[{one['typed']}]]" for one in offered))
    everything = [cast.isolde, cast.bram, hers, *pages]
    assert {href for _, href in links(cast.player1, index)} == {
        page.get_absolute_url() for page in everything
    }


def test_mentions_list_only_what_the_reader_may_read(cast):
    baron = npc(cast, "Baron Aldous", is_known=True)
    cast.result("Rain.\n\n[private=Isolde][[Baron Aldous]] lies.[/private]")
    cast.private_scene(cast.bram, body="Dark.\n\n[[Baron Aldous|He]] waits.")
    writes.retract_result(actor=cast.creator, result=cast.result("[[Baron Aldous]] dies."))
    by = {"actor": cast.creator2, "land": cast.other_land}
    writes.open_scene(**by, title="Elsewhere", body="Another [[Baron Aldous]].")
    assert mentions(cast.player1, baron) == ["Private to Isolde Baron Aldous lies."]
    assert mentions(cast.player2, baron) == ["He waits."]
    assert "Mentioned in" in Tab(cast.player2, baron.get_absolute_url()).text
    assert "Mentioned in" not in Tab(cast.creator2, baron.get_absolute_url()).text


def test_notes_have_links_and_so_do_the_secrets_of_an_inherited_order(cast):
    mint = lore(cast, "The Mint", is_private=True)
    for actor, for_creators in [(cast.creator, True), (cast.player1, False)]:
        write_note(actor=actor, character=cast.bram, body="[[The Mint]]", for_creators=for_creators)
    assert links(cast.creator, cast.bram) == to(("The Mint", mint))
    assert "<p>The Mint</p>" in Tab(cast.player1, cast.bram.get_absolute_url()).html
    order = cast.order(cast.isolde, "She runs. [private]To [[Bram]].[/private]")
    hand_over_character(actor=cast.creator, character=cast.isolde, player=cast.player2)
    writes.edit_post(actor=cast.player2, post=order.post, body="She walks.")
    assert links(cast.creator, cast.scene) == to(("Bram", cast.bram))


def test_links_cost_a_page_three_queries_however_many_there_are(cast):
    def queries():
        with CaptureQueriesContext(connection) as made:
            Tab(None, cast.scene.get_absolute_url())
        return len(made)

    without = queries()
    for number in range(5):
        lore(cast, f"Page {number}")
        cast.result(f"[[Page {number}]] [[Bram]] [[Nobody {number}]]")
    assert queries() == without + 3


def test_old_brackets_become_links_only_where_no_word_or_secret_is_at_stake(cast, monkeypatch):
    npc(cast, "Baron Aldous")
    kept = ["[[back soon]]", "[[Bram|Isolde]]", "[[Baron Aldous]]"]
    with monkeypatch.context() as old:
        pattern = tokens._MARKUP.pattern.replace("(?P<page_link>", "(?P<page_link>(?!)")
        old.setattr(tokens, "_MARKUP", re.compile(pattern, tokens._MARKUP.flags))
        old.setattr(prose, "RENDERER_VERSION", 1)
        for body in [*kept, "[[Bram]] nods. [private=Bram][[Isolde]] lies.[/private]"]:
            cast.result(body)
    assert not Link.objects.exists()
    for version in (2, 3):
        monkeypatch.setattr(prose, "RENDERER_VERSION", version)
        redraw_some(50)
        assert not Passage.objects.filter(renderer__lt=version).exists()
        page = Tab(cast.player1, cast.scene.get_absolute_url())
        assert all(typed in page.text for typed in kept)
        assert "lies" not in page.page.main.get_text()
        assert links(cast.player2, cast.scene) == to(("Bram", cast.bram), ("Isolde", cast.isolde))
        revise(cast, cast.bram, "Abram")
