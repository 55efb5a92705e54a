import pytest

from acts.desk.writes import save_notes
from acts.preparing.writes import save_prepared
from acts.scenes import writes
from characters.sheets.writes import create_character, write_note
from characters.sheets.writes.languages import add_language
from tests.support.downloads import picture_markup
from tests.support.tab import Tab


@pytest.fixture
def binder(cast):
    by = {"actor": cast.creator, "land": cast.land}
    baron = create_character(**by, name="Baron Aldous", is_known=False)
    write_note(
        actor=cast.creator, character=baron, body="He is *smuggling* salt.", for_creators=True
    )
    picture = picture_markup(cast.creator, cast.land, "Smugglers’ paths")
    writes.open_scene(**by, kind="lore", title="The Marsh", body=f"Smugglers love it. {picture}")
    writes.open_scene(**by, kind="lore", title="Smugglers", body="Smugglers are few.")
    save_notes(actor=cast.creator, scene=cast.scene, text="A smuggler <b>tells</b> [[Baron]].")
    save_prepared(
        **by,
        title="The Raid",
        body="[private=Bram]See [[The Marsh]].[/private]",
        notes="Smuggled wine.",
    )
    cast.result("[[Baron Aldous|A rider]] passes.\n\n[private=Isolde]He was smuggling.[/private]")
    elsewhere = {"actor": cast.creator2, "land": cast.other_land}
    writes.open_scene(**elsewhere, kind="lore", title="Smugglers of Highfell", body="Smugglers.")
    return Tab(cast.creator, f"/desk/scenes/{cast.scene.public_id}/binder/")


def listed(tab):
    return {
        section.h2.get_text(): [name.get_text() for name in section.select("b")]
        for section in tab.page.select("#binder-body > section")
    }


def test_with_nothing_typed_it_offers_what_belongs_to_the_scene(binder):
    assert listed(binder) == {
        "This scene": ["Notes"],
        "Players’ Characters": ["Bram", "Isolde"],
        "Lately linked": ["Baron Aldous"],
        "Prepared scenes": ["The Raid"],
    }


def test_half_a_word_finds_every_kind_of_thing_and_each_opens_whole(binder):
    binder.submit("Search", q="smugg")
    assert list(listed(binder).items()) == [
        ("Lore", ["Smugglers", "The Marsh"]),
        ("Maps", ["Smugglers’ paths"]),
        ("Characters", ["Baron Aldous"]),
        ("Notes", ["The Tide Gate"]),
        ("Prepared", ["The Raid"]),
        ("Posts", ["The Tide Gate"]),
    ]
    addresses = [line["href"] for line in binder.page.select("[data-item]")]
    wholes = [binder.get(address).page.select_one(".binder-whole") for address in addresses]
    words = [
        "are few",
        "love it",
        "paths",
        "He is smuggling salt",
        "<b>tells</b>",
        "to Bram",
        "He was",
    ]
    for whole, expected in zip(wholes, words, strict=True):
        assert expected in whole.get_text()
    assert [one.select_one(".linked").get_text() for one in wholes[4:]] == [
        "Baron",
        "The Marsh",
        "A rider",
    ]
    assert listed(binder.submit("Search", q="smuggli", only="post")) == {"Posts": ["The Tide Gate"]}
    assert listed(binder.submit("Search", q="bar sal", only="")) == {"Characters": ["Baron Aldous"]}


def test_an_opening_reads_as_it_will_in_the_scene(binder, cast):
    by = {"actor": cast.creator, "land": cast.land}
    add_language(**by, name="Elvish", speakers=[cast.isolde])
    body = "The door is [private=Bram]not[/private] locked.\n\n[language=Elvish]Enter.[/language]"
    key = save_prepared(**by, title="The Door", body=body).public_id
    binder.get(f"/desk/scenes/{cast.scene.public_id}/binder/?show=prepared:{key}")
    assert [one.get_text() for one in binder.page.select(".binder-whole .prose p")] == [
        "The door is [Private to Bram: not] locked.",
        "[In Elvish: Enter.]",
    ]


def test_bad_input_is_named_and_another_lands_things_are_missing(binder, cast):
    path = f"/desk/scenes/{cast.scene.public_id}/binder/"
    assert "takes 12 at most" in binder.get(f"{path}?q={'+'.join('abcdefghijklm')}").text
    assert "Nothing holds" in binder.get(f"{path}?q=zz%00z*'").text
    assert "valid choice" in binder.get(f"{path}?only=spells").text
    theirs = cast.other_land.scenes.get()
    keys = [
        f"lore:{theirs.public_id}",
        f"post:{theirs.posts.get().public_id}",
        "spell:a",
        "map:%00",
    ]
    assert {binder.client.get(f"{path}?show={key}").status_code for key in keys} == {404}
