"""The one cast that tests share."""

from dataclasses import dataclass

from django.apps import apps

from acts.scenes.models import Scene
from acts.scenes.writes import open_scene, publish_result, submit_order
from characters.sheets.models import Character, Skill
from characters.sheets.writes import create_character
from characters.species import built_in
from characters.species.models import Species, Trait
from kh_site.accounts.models import User
from kh_site.lands.models import Land
from kh_site.lands.writes import admit_player, found_land

PASSWORD = "a long enough password"


@dataclass
class Cast:
    """`creator` runs Saltmere, which anyone may read, and `creator2` runs Highfell.

    `player1` plays Isolde (Jumping 4, Climbing 2) and `player2` plays Bram (Dagger 3, Parry 6),
    together in the open `scene`. `stranger` is in no Land.
    """

    creator: User
    player1: User
    player2: User
    creator2: User
    stranger: User
    land: Land
    other_land: Land
    isolde: Character
    bram: Character
    scene: Scene

    def order(self, character, body="She leaps the gap.", scene=None):
        return submit_order(
            actor=character.player, scene=scene or self.scene, character=character, body=body
        )

    def result(self, body="The tide turns.", orders=(), scene=None):
        return publish_result(
            actor=self.creator, scene=scene or self.scene, body=body, orders=orders
        )

    def private_scene(self, *cast, title="The Crypt", body="It is dark down here."):
        return open_scene(
            actor=self.creator, land=self.land, title=title, body=body, cast=cast, is_private=True
        )


def make_user(name, **fields):
    return User.objects.create_user(name, f"{name}@example.com", PASSWORD, **fields)


def trait(name):
    return Trait.objects.get(land=None, name=name)


def make_cast():
    # A test that commits leaves the tables empty behind it.
    if not Species.objects.exists():
        built_in.install(apps)
    people = [make_user(n) for n in ("creator", "player1", "player2", "creator2", "stranger")]
    creator, player1, player2, creator2, _ = people
    land = found_land(actor=creator, name="Saltmere", is_public=True)
    other_land = found_land(actor=creator2, name="Highfell")
    characters = []
    for player, name, skills in [
        (player1, "Isolde", [("Jumping", 4, "Gracefulness"), ("Climbing", 2, "Might")]),
        (player2, "Bram", [("Dagger", 3, "Precision"), ("Parry", 6, "Agility")]),
    ]:
        admit_player(actor=creator, land=land, user=player)
        character = create_character(actor=creator, land=land, name=name, player=player)
        # Not through `set_skill`, which would double the time that every test takes to start.
        Skill.objects.bulk_create(
            Skill(character=character, name=skill, rank=rank, trait=trait(of))
            for skill, rank, of in skills
        )
        characters.append(character)
    scene = open_scene(
        actor=creator, land=land, title="The Tide Gate", body="The gate is shut.", cast=characters
    )
    return Cast(*people, land, other_land, *characters, scene)
