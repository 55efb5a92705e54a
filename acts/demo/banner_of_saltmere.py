"""Saltmere's banner. It is drawn here, so that the demo ships no files."""

import io
import math
import random

from PIL import Image, ImageDraw, ImageOps

from acts.demo.stage import Stage
from kh_site.banners.writes import set_banner
from kh_site.pictures.writes import store_picture

WIDTH, HEIGHT, SHORE = 1600, 400, 290
NIGHT, DUSK, GLOW, MOON = "#27354f", "#8a7486", "#f0bd8a", "#fbf0d2"
HILL, TOWN, LAMP, SHALLOWS, DEEP = "#454763", "#22263a", "#f6c66b", "#77788c", "#26344b"


def add(stage: Stage) -> None:
    creator, land = stage.accounts["creator"], stage.lands["saltmere"]
    alt = "Saltmere at dusk: a bell tower on a hill, low roofs, and the Tide Gate under the moon."
    picture = store_picture(actor=creator, land=land, file=_drawn(), alt=alt)
    set_banner(actor=creator, land=land, picture=picture)


def _drawn() -> io.BytesIO:
    image = Image.new("RGB", (WIDTH, HEIGHT))
    fade = Image.linear_gradient("L")
    image.paste(ImageOps.colorize(fade.resize((WIDTH, SHORE)), NIGHT, GLOW, DUSK))
    sea = ImageOps.colorize(fade.resize((WIDTH, HEIGHT - SHORE)), SHALLOWS, DEEP)
    image.paste(sea, (0, SHORE))
    pen, chance = ImageDraw.Draw(image), random.Random("Saltmere")
    _moon(pen, chance)
    _hill(pen)
    _houses(pen, chance)
    _gate(pen)
    file = io.BytesIO()
    image.save(file, "BMP")
    return file


def _moon(pen: ImageDraw.ImageDraw, chance: random.Random) -> None:
    for _ in range(50):
        pen.circle((chance.randrange(WIDTH), chance.randrange(110)), 1, MOON)
    pen.circle((1390, 120), 42, MOON)
    for y in range(SHORE + 8, HEIGHT, 11):
        x, half = 1390 + chance.randint(-22, 22), chance.randint(14, 52)
        pen.line([(x - half, y), (x + half, y)], GLOW, 2)


def _hill(pen: ImageDraw.ImageDraw) -> None:
    slope = [(x, SHORE - 130 * math.exp(-(((x - 240) / 260) ** 2))) for x in range(0, 900, 6)]
    pen.polygon([*slope, (0, SHORE)], HILL)
    pen.rectangle((218, 84, 262, 170), TOWN)
    pen.polygon([(210, 84), (240, 40), (270, 84)], TOWN)
    pen.rounded_rectangle((230, 94, 250, 124), 10, LAMP, corners=(True, True, False, False))


def _houses(pen: ImageDraw.ImageDraw, chance: random.Random) -> None:
    x = 330
    while x < 960:
        width, eaves = chance.randint(40, 66), SHORE - chance.randint(34, 76)
        pen.rectangle((x, eaves, x + width, SHORE), TOWN)
        pen.polygon([(x - 4, eaves), (x + width / 2, eaves - 28), (x + width + 4, eaves)], TOWN)
        if chance.random() < 0.7:
            pen.rectangle((x + 14, eaves + 10, x + 21, eaves + 21), LAMP)
        x += width


def _gate(pen: ImageDraw.ImageDraw) -> None:
    pen.rectangle((0, SHORE - 6, 1090, SHORE + 8), TOWN)
    pen.rectangle((960, SHORE - 40, 1090, SHORE), TOWN)
    pen.rectangle((1090, 196, 1200, 216), TOWN)
    for x in range(1110, 1190, 14):
        pen.line([(x, 216), (x, SHORE + 6)], TOWN, 4)
    for x in (1056, 1190):
        pen.rectangle((x, 166, x + 46, SHORE + 8), TOWN)
        pen.rectangle((x + 19, 186, x + 26, 200), LAMP)
        for merlon in range(x, x + 46, 18):
            pen.rectangle((merlon, 154, merlon + 10, 166), TOWN)
