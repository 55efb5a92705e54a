from acts.desk.writes import stage_change
from acts.games.kingdoms.attempt import Attempt
from acts.games.kingdoms.writes import roll_contest
from acts.preparing.writes import save_prepared
from characters.sheets.writes import create_character
from tests.support.chromium import PHONE
from tests.support.desk import desk_path


def test_look(visit, cast):
    for n in range(30):
        g = create_character(actor=cast.creator, land=cast.land, name=f"Guard {n}")
    for n in range(5):
        save_prepared(
            actor=cast.creator,
            land=cast.land,
            title=f"The crypt of saint {n}",
            body="It is dark. " * 40,
            adventure="The Bell" if n > 2 else "",
        )
    a = cast.order(
        cast.isolde,
        "She ducks under the halberd and goes for the gap between the plates. “Not today,” she says. "
        * 3,
    )
    b = cast.order(
        cast.bram, "He takes the two on the left, and keeps the wall at his back. ((Is it barred?))"
    )
    roll_contest(
        actor=cast.creator,
        scene=cast.scene,
        first=Attempt(character=cast.bram, order=b, skills=list(cast.bram.skills.all())),
        second=Attempt(character=g),
    )
    stage_change(actor=cast.creator, scene=cast.scene, character=g, kind="note", name="Down")
    stage_change(
        actor=cast.creator,
        scene=cast.scene,
        character=cast.bram,
        kind="note",
        name="Cracked ribs",
        difficulty=-2,
    )
    page = visit(cast.creator, desk_path(cast))

    def shot(n, p=page, **k):
        p.wait_for_timeout(700)
        p.screenshot(path=f"/tmp/shots/{n}.png", **k)

    shot("a")
    page.keyboard.press("r")
    page.wait_for_timeout(800)
    page.keyboard.press("e")
    page.keyboard.type("The halberd comes down. " * 12)
    page.get_by_text("Give an NPC a line").click()
    shot("b0")
    page.get_by_role("button", name="Guard 1", exact=True).click()
    page.keyboard.type("“Halt!”")
    shot("b")
    print(page.locator("#result [name=body]").bounding_box())
    page.get_by_label("More ways to publish").click()
    page.get_by_text("Split the party…").click()
    shot("c")
    page.locator("#drawer").get_by_label("Bram").check()
    page.get_by_label("The new scene’s title").fill("The Cellar")
    page.get_by_label("Its opening post").fill("Drip.")
    page.get_by_role("button", name="Open it with").click()
    shot("d")
    p = visit(cast.creator, desk_path(cast), size=PHONE, color_scheme="dark")
    shot("e", p, full_page=True)
