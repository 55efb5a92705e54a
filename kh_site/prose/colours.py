"""Any colour becomes the nearest of a few that can be read in both themes."""

import colorsys

from PIL import ImageColor

#: Each colour, with the hue in degrees at which it gives way to the next.
_HUES = {"red": 14, "orange": 42, "gold": 68, "green": 160, "teal": 192, "blue": 255}
_HUES |= {"purple": 305, "pink": 345}
#: "plain" is the colour of the text: black and white would each vanish in one theme.
COLOURS = {*_HUES, "brown", "grey", "plain"}


def nearest_colour(typed: str) -> str:
    name = typed.lower().replace(" ", "")
    if name in COLOURS:
        return name
    for spelling in (name, f"#{name}"):
        try:
            red, green, blue = (min(part, 255) / 255 for part in ImageColor.getrgb(spelling)[:3])
        except ValueError:
            continue
        hue, lightness, saturation = colorsys.rgb_to_hls(red, green, blue)
        if saturation < 0.15:
            return "grey" if 0.2 < lightness < 0.85 else "plain"
        found = next((colour for colour, end in _HUES.items() if hue * 360 < end), "red")
        return "brown" if found == "orange" and lightness < 0.42 else found
    return "plain"
