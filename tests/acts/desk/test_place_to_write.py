import re

from acts.games.kingdoms.attempt import Attempt
from acts.games.kingdoms.writes import roll_contest
from acts.scenes.writes import edit_post
from characters.sheets.writes import create_character
from tests.support.desk import at_desk, poll, roll


def accounts(page):
    return {
        one.h3.text: [re.match(r"\D*\d+", line.get_text(" ", True))[0] for line in one.select("li")]
        for one in page.select("#happened article")
    }


def test_every_order_stands_in_full_with_its_acts_and_those_against_it(cast):
    guard = create_character(actor=cast.creator, land=cast.land, name="Guard")
    leap, stab = cast.order(cast.isolde, "She leaps. " * 200), cast.order(cast.bram, "He stabs.")
    faces = iter([7, 4])
    roll_contest(
        actor=cast.creator,
        scene=cast.scene,
        first=Attempt(character=cast.bram, order=stab),
        second=Attempt(character=guard),
        die=lambda sides: next(faces),
    )
    rat = create_character(actor=cast.creator, land=cast.land, name="Rat")
    roll(cast, (9,), character=rat, question="Flees?")
    assert not at_desk(cast).page.select("#happened")

    desk = at_desk(cast).follow("A place to write")
    assert accounts(desk.page) == {
        "Isolde": [],
        "Bram": ["→ Guard 7", "← Guard 4"],
        "Rat": ["Flees? 9"],
    }
    assert desk.page.select_one("#happened").text.count("She leaps.") == 200
    assert "Not judged yet" in desk.text

    edit_post(actor=cast.player1, post=leap.post, body="She thinks again.", version=1)
    assert "She thinks again." in poll(desk).content.decode()
    assert desk.follow("Back to the orders").submit("No Act").page.select("#happened")
