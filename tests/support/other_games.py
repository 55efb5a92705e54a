"""A Land of Krendel and one of VI·VIII·X, for the shared cast's people."""

from dataclasses import dataclass

from acts.games.krendel.models import Action, Item, Sheet
from acts.games.krendel.plan import Plan
from acts.games.krendel.writes import sheets as krendel_sheets
from acts.games.krendel.writes.playing import roll_test
from acts.games.viviiix import models as viviiix
from acts.games.viviiix.check import Check, Side
from acts.games.viviiix.writes import sheets as viviiix_sheets
from acts.games.viviiix.writes.checks import call_check
from acts.rules.viviiix.stats import KNOWN_ABOVE, STATS
from acts.scenes.models import Scene
from acts.scenes.writes import open_scene, submit_order
from characters.sheets.models import Character
from characters.sheets.writes import create_character
from kh_site.accounts.models import User
from kh_site.lands.models import Land
from kh_site.lands.writes import admit_player, found_land
from tests.support.tab import Tab


@dataclass
class Table:
    """`player1` plays the hero, Hild, and `player2` the friend, Finn. Anyone may read it."""

    creator: User
    land: Land
    scene: Scene
    hero: Character
    friend: Character
    first: Character
    second: Character

    @classmethod
    def set(cls, cast, name, game):
        creator = cast.creator
        land = found_land(actor=creator, name=name, game=game, is_public=True)
        for player in (cast.player1, cast.player2):
            admit_player(actor=creator, land=land, user=player)
        players = {"Hild": cast.player1, "Finn": cast.player2, "Wight": None, "Ghast": None}
        four = [
            create_character(actor=creator, land=land, name=n, player=p) for n, p in players.items()
        ]
        scene = open_scene(actor=creator, land=land, title="The Mound", body="Fog.", cast=four)
        return cls(creator, land, scene, *four)

    def order(self, body="She swings at it.", character=None):
        who = character or self.hero
        return submit_order(actor=who.player, scene=self.scene, character=who, body=body)

    def desk_path(self, order=None):
        in_hand = order.post.public_id if order else "none"
        return f"/desk/scenes/{self.scene.public_id}/?order={in_hand}"

    def desk(self, order=None):
        return Tab(self.creator, self.desk_path(order))

    def in_scene(self, user):
        return Tab(user, self.scene.get_absolute_url())


class KrendelTable(Table):
    def sheet(self, character):
        return Sheet.objects.get(character=character)

    def give(self, character, **numbers):
        krendel_sheets.set_sheet(actor=self.creator, character=character, **numbers)

    def attack(self, character, target, *faces, order=None, scene=None, **plan):
        loaded, fresh = iter(faces), Character.objects.get(pk=character.pk)
        action, weapon = Action.objects.of(self.land)[0], fresh.krendel_items.first()
        return roll_test(
            actor=self.creator,
            scene=scene or self.scene,
            order=order,
            plan=Plan(fresh, action, "Melee", weapon, target, **plan),
            die=lambda sides: next(loaded),
        )


def krendel_table(cast):
    """The worked fight: the hero has Melee 3 and an axe, and two undead have skill 2."""
    table = KrendelTable.set(cast, "Barrowmoor", "krendel")
    table.give(table.hero, skills={"Melee": 3, "Acrobatics": 1})
    table.give(table.friend, skills={"Lore": 2})
    axe = Item(character=table.hero)
    krendel_sheets.save_item(actor=table.creator, item=axe, name="Axe", base_damage=2)
    for undead in (table.first, table.second):
        table.give(undead, other_skills=2, full_health=12)
    return table


class ViViiiXTable(Table):
    def give(self, character, control, accuracy, level, others=1):
        viviiix_sheets.set_sheet(
            actor=self.creator,
            character=character,
            known=dict.fromkeys(STATS, 5) | {"control": control},
            unknown=dict.fromkeys(KNOWN_ABOVE, others) | {"accuracy": accuracy},
            skills=[{"name": "Swordplay", "level": level, "stat": "accuracy"}],
        )

    def unknown(self, character):
        return viviiix.Unknown.objects.get(pk=character.pk)

    def check(self, threshold=10, **options):
        sheet = viviiix.Sheet.objects.get(character=self.hero)
        side = Side.of(sheet, viviiix.HouseRules.of(self.land), "skill:Swordplay")
        check = Check([side], threshold=threshold)
        return call_check(actor=self.creator, scene=self.scene, check=check, **options)


def viviiix_table(cast):
    """The hero and the first NPC have the stats of the two worked examples."""
    table = ViViiiXTable.set(cast, "Veil", "viviiix")
    table.give(table.hero, control=7, accuracy=4, level=4)
    table.give(table.friend, control=5, accuracy=5, level=0)
    table.give(table.first, control=6, accuracy=5, level=3)
    return table
