"""A lore page with a picture. The map is drawn here, so that the demo ships no files."""

import io
import math
import random

from PIL import Image, ImageDraw, ImageFont

from acts.demo.stage import Stage, unwrap
from acts.scenes.models import Scene
from acts.scenes.writes import open_scene
from kh_site import prose
from kh_site.pictures.writes import store_picture

SIZE = (1600, 1000)
PARCHMENT, SEA, RIPPLE, INK, ROOF = "#efe3c6", "#b9cfcb", "#9db9b5", "#4a3b2a", "#b9805f"
STREETS = {"Eel Street": 250, "Samphire Row": 750}
PLACES = {"The Tide Gate": (1310, 510), "Old Patience": (200, 640), "Customs House": (900, 385)}


def add(stage: Stage) -> None:
    creator, land = stage.accounts["creator"], stage.lands["saltmere"]
    alt = (
        "A map of Saltmere. A channel runs from the Tide Gate, in the eastern sea wall, into the "
        "town between Eel Street and Samphire Row. The bell stands on a hill to the west."
    )
    picture = store_picture(actor=creator, land=land, file=_drawn(), alt=alt)
    caption = unwrap("""
        Everything between the hill and the wall lies lower than a spring tide. Visitors are told
        this on their second day.

        [private=Isolde]Your own door is the fourth along Samphire Row.[/private]
        """)
    open_scene(
        actor=creator,
        land=land,
        kind=Scene.Kind.LORE,
        title="A map of the town",
        body=f"{prose.picture_markup(picture.public_id, alt, SIZE)}\n\n{caption}",
    )


def _drawn() -> io.BytesIO:
    image = Image.new("RGB", SIZE, PARCHMENT)
    pen = ImageDraw.Draw(image)
    _water(pen)
    for radius in (150, 110, 70):
        pen.ellipse((200 - radius, 470 - radius, 200 + radius, 470 + radius), None, "#c9b68c", 4)
    pen.regular_polygon((200, 470, 34), 8, fill=ROOF, outline=INK, width=4)
    pen.rectangle((820, 410, 980, 450), ROOF, INK, 4)
    for name, y in STREETS.items():
        _street(pen, name, y)
    for name, place in PLACES.items():
        _label(pen, name, place)
    _label(pen, "SALTMERE", (210, 110), size=56)
    pen.rectangle((0, 0, SIZE[0] - 1, SIZE[1] - 1), None, INK, 6)
    file = io.BytesIO()
    image.save(file, "BMP")
    return file


def _water(pen: ImageDraw.ImageDraw) -> None:
    wall = [(1200 - 70 * math.cos(y / 160) ** 2, y) for y in range(0, 1001, 10)]
    pen.polygon([*wall, SIZE, (SIZE[0], 0)], SEA)
    for row, y in enumerate(range(60, SIZE[1], 80)):
        for x in range(1260 + row % 2 * 60, SIZE[0] - 60, 120):
            pen.arc((x, y, x + 44, y + 22), 20, 160, RIPPLE, 4)
    pen.line(wall, INK, 16, "curve")
    pen.rounded_rectangle((440, 465, 1200, 545), 40, SEA)
    for hinge, tip in [(460, 480), (550, 530)]:
        pen.line([(1135, hinge), (1065, tip)], INK, 12)


def _street(pen: ImageDraw.ImageDraw, name: str, y: int) -> None:
    chance = random.Random(name)
    for side in (-1, 1):
        x = 420
        while x < 1020:
            width, depth = chance.randint(38, 66), chance.randint(44, 76)
            top, bottom = sorted((y + side * 32, y + side * (32 + depth)))
            pen.rectangle((x, top, x + width, bottom), ROOF, INK, 3)
            x += width + chance.choice((0, 0, 16))
    _label(pen, name, (740, y))


def _label(pen: ImageDraw.ImageDraw, text: str, place: tuple[int, int], size: int = 34) -> None:
    pen.text(place, text, INK, ImageFont.load_default(size), "mm")
