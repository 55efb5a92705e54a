from acts.chronicle.export import FORMATS
from characters.sheets.writes import create_character
from kh_site import prose
from tests.support.downloads import text_of
from tests.support.tab import Tab


def test_a_result_gives_lines_to_several_npcs_and_every_output_says_who_speaks(cast):
    baron = create_character(
        actor=cast.creator, land=cast.land, name="Baron Aldous", is_known=False
    )
    result = cast.result(
        "Dusk. [npc=Baron Aldous]“Open it.” [private=Isolde]He winks.[/private][/npc]"
        "[NPC=Guard 2]“No.”[/npc] [npc]Nobody.[/npc]\n\n"
        "[npc=Whisperer][private=Isolde]“Run.”[/private][/npc]"
    )
    his, hers = (Tab(one, cast.scene.get_absolute_url()) for one in (cast.player2, cast.player1))
    lines = [(line["class"], line.get_text("|")) for line in his.page.select(".npc-line")]
    assert lines == [
        (["npc-line", f"voice-{baron.voice}"], "Baron Aldous|“Open it.”"),
        (["npc-line"], "Guard 2|“No.”"),
    ]
    assert "[npc]Nobody.[/npc]" in his.text
    assert baron.public_id not in his.html
    wink = hers.page.select_one(".npc-line p:has(.inserted)").get_text()
    assert wink == "“Open it.” [Private to Isolde: He winks.]"
    secrets = [line.get_text("|") for line in hers.page.select(".private .npc-line")]
    assert secrets == ["Whisperer|“Run.”"]
    quoted = his.client.get(f"/posts/{result.public_id}/quote/", headers={"HX-Request": "true"})
    assert prose.parse(quoted.text, {})[0].html.count("npc-line") == 2
    assert "1 post" in his.get("/search/?q=guard").text
    for format in FORMATS:
        book = his.client.get(f"/lands/saltmere/chronicle/?format={format}", follow=True)
        assert "Guard 2" in text_of(book.getvalue())
