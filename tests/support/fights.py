"""Shorthand for tests of fights."""

from acts.fights.models import fight_url
from acts.fights.writes import add_npcs, begin_fight
from characters.sheets.writes import create_character, set_skill
from kh_site.lands.writes import admit_player
from tests.support.cast import make_user, trait
from tests.support.tab import Tab

PEACEFUL = "Bargaining Cooking Etiquette Fishing Herbs Knots Riding Singing Swimming Tracking"


def veteran(cast, name, **fighting):
    """A Player's Character of twelve Skills, ten of them of no use in a fight."""
    player = make_user(name.lower())
    admit_player(actor=cast.creator, land=cast.land, user=player)
    character = create_character(actor=cast.creator, land=cast.land, name=name, player=player)
    body, peaceful = trait("Body"), {s: 1 + n % 7 for n, s in enumerate(PEACEFUL.split())}
    for skill, rank in (peaceful | fighting).items():
        set_skill(actor=cast.creator, character=character, name=skill, rank=rank, trait=body)
    return character


def fight_with(cast, line="3 × Guard, Halberd 3", scene=None):
    scene = scene or cast.scene
    party = list(scene.cast().order_by("pk"))
    npcs = add_npcs(actor=cast.creator, scene=scene, line=line)
    return begin_fight(actor=cast.creator, scene=scene, characters=party + npcs)


class AtTable(Tab):
    """The fight's table, with its fields reached by the fighter's name."""

    def __init__(self, user, scene):
        self.scene = scene
        super().__init__(user, f"{fight_url(scene)}?table=1")

    def again(self):
        return self.get(f"{fight_url(self.scene)}?table=1")

    def row(self, name):
        return self.page.select_one(f".fighter[aria-label='{name}']")

    def chosen(self, name):
        """Their target, attack and defence, as the page words them."""
        menus = self.row(name).select(".fighter > div > select")
        return tuple(menu.select_one("[selected]").text for menu in menus)

    def press(self, label, choices=(), **typed):
        """`choices` maps a fighter's name to values by field. A menu takes an option's words."""
        for name, values in dict(choices).items():
            for short, value in values.items():
                field = self.row(name).select_one(f"[name$='-{short}']")
                options = {one.text: one["value"] for one in field.select("option")}
                typed[field["name"]] = options[value] if options else value
        return self.submit(label, within="#resolution", **typed)
