"""Descriptions, notes, Trait values, a secret NPC, and Concepts at each stage."""

from io import BytesIO

from PIL import Image, ImageDraw

from acts.demo.stage import Stage, unwrap
from characters.concepts.writes import add_remark, ask_for_changes, submit_concept
from characters.sheets import writes
from characters.species.models import Trait
from kh_site.accounts.models import User
from kh_site.moderation.writes import suspend_account
from kh_site.pictures.writes import store_picture

#: A line for the roster, and a description.
LOOKS = {
    "Isolde": (
        "A lamplighter who finds the streets too slow.",
        """
        Thin, quick, and scorched about the cuffs. Isolde lights ninety lamps between dusk and
        supper, and has worked out that it can be done in half the time by never coming down.

        She knows Saltmere by its chimneys. Ask her the way to the fish market and she will
        say, "Left at the stork's nest," and be puzzled when that does not help.
        """,
    ),
    "Bram": (
        "Late of the customs house, and not by choice.",
        """
        A broad, careful man who still counts the barrels on any cart that passes. Bram was
        dismissed for finding something, and has not yet decided whether he is sorry.
        """,
    ),
    "Maren": (
        "She knows every song in town, and who paid for it.",
        "Grey plait, red boots, and a voice that carries across water whether you wish it or not.",
    ),
    "Tuppence": (
        "A cat. She was here first.",
        "Small, black, and on the wrong side of every door. Nobody’s cat, at six addresses.",
    ),
    "Odo": (
        "If it turns, he can mend it.",
        "Odo keeps the pumps, and speaks of them as other men speak of difficult relations.",
    ),
    "Reeve Aldous": (
        "Keeper of the gate, the keys and the accounts.",
        "The only man in Saltmere whose boots are always dry.",
    ),
}
ISOLDE = {"Body": 1, "Psyche": -1, "Strength": -1, "Form": 0, "Agility": 4}


def add(stage: Stage) -> None:
    _fill_in_sheets(stage)
    _audition(stage)
    stage.go_back(days=6)
    pedlar = User.objects.create_user("cheap-boots-4u")
    suspend_account(actor=stage.accounts["creator"], account=pedlar, reason="Sent advertisements.")


def _fill_in_sheets(stage: Stage) -> None:
    creator, cast = stage.accounts["creator"], stage.characters
    for name, (tagline, text) in LOOKS.items():
        writer = cast[name].player or creator
        writes.describe_character(
            actor=writer, character=cast[name], tagline=tagline, body=unwrap(text)
        )
    isolde, cat, saltmere = cast["Isolde"], cast["Tuppence"], stage.lands["saltmere"]
    traits = Trait.objects.filter(land=None, name__in=ISOLDE)
    values = {trait.pk: ISOLDE[trait.name] for trait in traits}
    writes.set_trait_values(actor=creator, character=isolde, values=values)
    writes.write_note(
        actor=stage.accounts["player1"],
        character=isolde,
        body="She cannot swim, and has told nobody. Let it out at the *worst* moment.",
    )
    writes.write_note(
        actor=creator,
        character=isolde,
        body="Give her a roof in every scene, and one day a reason to stay on the ground.",
        for_creators=True,
    )
    picture = store_picture(
        actor=creator, land=saltmere, file=_draw_cat(), alt="A black cat against the moon"
    )
    writes.set_portrait(actor=creator, character=cat, picture=picture)
    buyer = writes.create_character(
        actor=creator, land=saltmere, name="Mistress Quill", is_known=False
    )
    line = "Has been buying hilltops, very quietly."
    writes.describe_character(actor=creator, character=buyer, tagline=line, body="")


def _audition(stage: Stage) -> None:
    stage.go_back(days=3)
    saltmere, creator = stage.lands["saltmere"], stage.accounts["creator"]
    marsh_lark = User.objects.create_user("marsh-lark")
    concept = submit_concept(
        actor=marsh_lark,
        land=saltmere,
        name="Corvin",
        body="A wizard of the drowned college, who can call the tide by its true name.",
    )
    stage.wait(5)
    wish = "I love the drowned college. Saltmere has no magic that anyone can prove, though. "
    ask_for_changes(actor=creator, concept=concept, body=f"{wish}Could he only *believe* it?")
    stage.wait(9)
    add_remark(actor=marsh_lark, concept=concept, body="Oh, that is much sadder. Give me a day.")
    stage.go_back(hours=7)
    submit_concept(
        actor=User.objects.create_user("inkhorn"),
        land=saltmere,
        name="Pell",
        body=unwrap(
            """
            Pell sets eel traps in the drains under the town, which is not allowed, and so he is
            the only person who knows that the water down there has started to taste of salt.

            He is sixty, deaf in one ear, and owes money to everybody who could do something
            about it. "I'd tell the Reeve," he says, "but then he'd ask how I knew."

            He can hold his breath, pick a grating and find his way in the dark. He cannot read.
            """
        ),
    )


def _draw_cat() -> BytesIO:
    image = Image.new("RGB", (1000, 1000), "#27364a")
    pen = ImageDraw.Draw(image)
    pen.ellipse((110, 90, 890, 870), "#efe2b8")
    for shape in [(250, 330, 750, 740), (230, 640, 770, 1400)]:
        pen.ellipse(shape, "#17151a")
    for side in (-1, 1):
        pen.polygon(
            [(500 + side * 245, 500), (500 + side * 225, 200), (500 + side * 40, 360)], "#17151a"
        )
        eye = 500 + side * 105
        pen.ellipse((eye - 52, 485, eye + 52, 555), "#c9d66b")
        pen.ellipse((eye - 11, 485, eye + 11, 555), "#17151a")
    pen.polygon([(478, 595), (522, 595), (500, 622)], "#c98b8b")
    file = BytesIO()
    image.resize((400, 400), Image.Resampling.LANCZOS).save(file, "PNG")
    file.seek(0)
    return file
