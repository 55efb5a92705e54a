"""Saltmere and Highfell share their lists and a species, and disagree here and there."""

from dataclasses import replace

from acts.demo.stage import Stage
from acts.difficulty.lists import show_to_players, start_list
from acts.difficulty.ruling import Ruling
from acts.difficulty.writes import add_entry, edit_entry, home_list
from characters.species.tree import Tree
from characters.species.writes import add_trait, create_species
from kh_site.lands.models import Land
from kh_site.sharing.models import Audience
from kh_site.sharing.writes import follow, share

HUNTING = [
    Ruling("Bow shot at range", -1, 10, "yards", 30, "Fighting", "arrow shoot"),
    Ruling("Target behind cover", -3, category="Fighting", keywords="barricade"),
    Ruling("Attacking from behind", 3, category="Fighting", keywords="ambush"),
]


def add(stage: Stage) -> None:
    saltmere, highfell = stage.lands["saltmere"], stage.lands["highfell"]
    creator, creator2 = saltmere.keeper, highfell.keeper
    stage.go_back(days=5)
    town = home_list(saltmere)
    hunting = start_list(
        actor=creator2, land=highfell, name="Bows and ambushes", description="For the hunt."
    )
    for ruling in HUNTING:
        add_entry(actor=creator2, into=hunting, ruling=ruling)
    for each in (town, *highfell.difficulty_lists.all()):
        share(actor=each.land.keeper, work=each, audience=Audience.ALL)
    show_to_players(actor=creator, of=town, is_shown=True)

    followed = follow(actor=creator, land=saltmere, source=hunting)
    stage.wait(30)
    cover = followed.entries.get(situation="Target behind cover")
    edit_entry(actor=creator, entry=cover, ruling=replace(cover.ruling, modifier=-2))
    bow = hunting.entries.get(situation="Bow shot at range")
    edit_entry(actor=creator2, entry=bow, ruling=replace(bow.ruling, notes="Halve it uphill"))

    tree = Tree(saltmere)
    agility = next(trait for trait in tree.traits.values() if trait.name == "Agility")
    add_trait(actor=creator, land=saltmere, name="Swimming", parent=agility)
    otter = {"Body": 6, "Agility": 11, "Swimming": 18, "Mind": 6, "Perception": 12, "Psyche": 7}
    _share_species(saltmere, "Otter", "Quick in the water, and never where you left it.", otter)
    goat = {"Body": 9, "Endurance": 14, "Gracefulness": 16, "Mind": 5, "Psyche": 9}
    _share_species(highfell, "Fell goat", "Can stand on anything, and usually is.", goat)


def _share_species(land: Land, name: str, description: str, dice: dict[str, int]) -> None:
    sides = {pk: dice[t.name] for pk, t in Tree(land).traits.items() if t.name in dice}
    species = create_species(
        actor=land.keeper, land=land, name=name, description=description, sides=sides
    )
    share(actor=land.keeper, work=species, audience=Audience.ALL)
