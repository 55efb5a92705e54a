from tests.support.tab import Tab

LORE = "/lands/saltmere/lore/"


def test_a_handout_is_not_published_to_everyone_when_characters_are_ticked(cast):
    tab = Tab(cast.creator, f"{LORE}new/")
    tab.submit("Publish", title="The letter", body="Burn this.", cast=cast.isolde.public_id)
    assert "You chose Characters, but also that everyone reads it." in tab.text
    assert tab.value("body") == "Burn this."
    assert "The letter" not in Tab(cast.player2, LORE).text
    tab.submit("Publish", is_private="cast")
    assert "The letter" in Tab(cast.player1, LORE).text
    assert "The letter" not in Tab(cast.player2, LORE).text


def test_lore_with_nobody_ticked_is_for_everyone(cast):
    Tab(cast.creator, f"{LORE}new/").submit("Publish", title="The coast", body="It is long.")
    assert "The coast" in Tab(cast.player2, LORE).text
