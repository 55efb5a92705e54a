"""The tabs across the top of a Land."""

from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer

READERS = [
    ("story", "Story", "/lands/{}/"),
    ("characters", "Characters", "/lands/{}/characters/"),
    ("lore", "Lore", "/lands/{}/lore/"),
    ("talk", "Table talk", "/lands/{}/talk/"),
    ("members", "Members", "/lands/{}/members/"),
]
DIFFICULTY = ("difficulty", "Difficulty", "/lands/{}/difficulty/")
CREATORS = [
    DIFFICULTY,
    ("species", "Species", "/lands/{}/species/"),
    ("record", "Record", "/desk/lands/{}/record/"),
    ("pulse", "Pulse", "/desk/lands/{}/pulse/"),
    ("care", "Care", "/desk/lands/{}/care/"),
    ("settings", "Settings", "/lands/{}/settings/"),
]


def tabs_for(viewer: Viewer, land: Land) -> list[tuple[str, str, str]]:
    """Each tab's key, label and address."""
    tabs = READERS
    if viewer.runs(land):
        tabs = READERS + [tab for tab in CREATORS if tab[0] != "species" or land.rules.has_species]
    elif land.shows_difficulty and viewer.belongs_to(land):
        tabs = [*READERS, DIFFICULTY]
    return [(key, label, path.format(land.slug)) for key, label, path in tabs]
