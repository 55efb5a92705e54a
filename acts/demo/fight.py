"""A Land with a fight in progress: one round told, and orders waiting for the second."""

from acts.demo.stage import Stage, loaded, unwrap
from acts.desk.models import Change
from acts.desk.writes import stage_change
from acts.desk.writes.publishing import publish_from_desk
from acts.difficulty.scene_modifiers import picks_of, set_scene_modifier
from acts.fights.models import Fight
from acts.fights.writes import add_npcs, begin_fight, save_choices, save_stock_npc, set_down
from acts.games.kingdoms.attempt import Attempt
from acts.games.kingdoms.writes import Strike, roll_round
from acts.scenes.models import Order, Scene
from acts.scenes.writes import open_scene
from characters.sheets.models import Character
from characters.sheets.writes import create_character, describe_character, set_skill
from characters.species.models import Trait
from kh_site.lands.models import Land
from kh_site.lands.writes import admit_player, found_land

#: Each one's Player, line for the roster, and Ranks by Trait.
PARTY: dict[str, tuple[str, str, dict[str, dict[str, int]]]] = {
    "Joselle": (
        "player1",
        "Has left three cities by night, and one by invitation.",
        {
            "Precision": {"Dagger": 5, "Knife throwing": 3},
            "Gracefulness": {"Dodging": 6, "Sneaking": 5, "Dancing": 2},
            "Manual Dexterity": {"Lockpicking": 6, "Forgery": 3, "Card sharping": 4},
            "Perception": {"Observation": 4},
            "Might": {"Climbing": 3},
            "Leadership": {"Lying": 5, "Haggling": 2},
        },
    ),
    "Teodeus": (
        "player2",
        "A knight, pending appeal.",
        {
            "Might": {"Longsword": 6, "Shield": 5, "Lance": 4, "Swimming": 1},
            "Gracefulness": {"Riding": 5},
            "Endurance": {"Marching": 3},
            "Memory": {"Heraldry": 4, "Law": 3, "Scripture": 2},
            "Reason": {"Tactics": 4},
            "Leadership": {"Command": 4, "Etiquette": 3},
        },
    ),
    "Goarga": (
        "player3",
        "Ferrywoman. Owed for eleven years of crossings.",
        {
            "Might": {"Axe": 5, "Wrestling": 4, "Rowing": 7, "Swimming": 5},
            "Endurance": {"Drinking": 4},
            "Manual Dexterity": {"Knots": 5, "Carpentry": 3, "Fishing": 4},
            "Perception": {"Weather": 4},
            "Memory": {"River lore": 6},
            "Reason": {"Arithmetic": 2},
            "Leadership": {"Intimidation": 5},
        },
    ),
    "Wystan": (
        "player4",
        "A poacher, who prefers “freelance gamekeeper”.",
        {
            "Precision": {"Archery": 6},
            "Gracefulness": {"Dodging": 3, "Sneaking": 5},
            "Manual Dexterity": {"Snares": 6, "Fletching": 4, "Cooking": 3},
            "Perception": {"Tracking": 5, "Observation": 3},
            "Memory": {"Herbs": 3, "Birdcalls": 4},
            "Might": {"Climbing": 4},
            "Leadership": {"Excuses": 2},
        },
    ),
}
#: Who attacked whom in the first round, with what, their defence, and their dice.
FIRST_ROUND = [
    ("Joselle", "Guard 1", "Dagger", "Dodging", (9, 7)),
    ("Guard 1", "Joselle", "Halberd", "Halberd", (4, 5)),
    ("Teodeus", "Guard 2", "Longsword", "Shield", (5, 4)),
    ("Guard 2", "Teodeus", "Halberd", "Halberd", (3, 6)),
    ("Goarga", "Guard 3", "Axe", "Axe", (6, 6)),
    ("Guard 3", "Goarga", "Halberd", "Halberd", (2, 7)),
    ("Wystan", "Guard 4", "Archery", "Dodging", (2, 3)),
    ("Guard 4", "Wystan", "Halberd", "Halberd", (5, 4)),
    ("Guard 5", "Teodeus", "Halberd", "Halberd", (10, 9)),
    ("Guard 6", "Goarga", "Halberd", "Halberd", (4, 4)),
]
WRITING = {"Joselle": 2, "Teodeus": 1, "Goarga": 1, "Wystan": 0}


def add(stage: Stage) -> None:
    creator = stage.accounts["creator"]
    land = found_land(actor=creator, name="Carrow Ford")
    stage.describe(
        land,
        premise="The Margrave has built a bridge, burnt the ferry and trebled the toll. Four "
        "people mean to have a word with him.",
        about="Swords, rain and grievances. Expect a fight every few scenes.",
        notes="Swordplay, some blood.",
        narrator="The Toll Clerk",
    )
    party = [_cast(stage, land, name) for name in PARTY]
    stage.go_back(days=3)
    scene = open_scene(
        actor=creator,
        land=land,
        title="The Gatehouse",
        cast=party,
        body=unwrap("""
            The pass is a good forgery, and the clerk admires it for some time before he rings the
            bell. Behind you the portcullis comes down. Ahead, out of the guardroom and into the
            rain, come six men with halberds, the last of them still chewing.
            """),
    )
    guards = add_npcs(actor=creator, scene=scene, line="6 × Guard, Halberd 3")
    save_stock_npc(actor=creator, character=guards[0])
    fight = begin_fight(actor=creator, scene=scene, characters=party + guards)
    orders = _first_orders(stage, scene)
    stage.wait(5)
    _roll_first_round(fight, orders)
    _tell_first_round(scene, orders, fallen=guards[0], hurt=stage.characters["Teodeus"])
    _second_orders(stage, scene)


def _cast(stage: Stage, land: Land, name: str) -> Character:
    account, tagline, skills = PARTY[name]
    creator, player = land.keeper, stage.accounts[account]
    admit_player(actor=creator, land=land, user=player)
    character = create_character(actor=creator, land=land, name=name, player=player)
    describe_character(actor=player, character=character, tagline=tagline, body="")
    for trait in Trait.objects.filter(land=None, name__in=skills):
        for skill, rank in skills[trait.name].items():
            set_skill(actor=creator, character=character, name=skill, rank=rank, trait=trait)
    stage.characters[name] = character
    return character


def _first_orders(stage: Stage, scene: Scene) -> dict[str, Order]:
    texts = {
        "Joselle": """
            A halberd is six feet long, and no use at all at six inches. Joselle ducks under the
            first one, close enough to smell the onions, and puts her dagger where the mail ends.
            """,
        "Teodeus": """
            Teodeus takes the two on the left, shield high. "I am obliged to tell you that this is
            under protest," he says, and draws the longsword.
            """,
        "Goarga": """
            Goarga knows the big one. She rowed him to his wedding. She mentions this, and then
            swings the axe at the haft of his halberd.
            """,
        "Wystan": "Wystan gets up on the hay wain and looses an arrow at whoever is nearest.",
    }
    return {name: stage.order(scene, name, text) for name, text in texts.items()}


def _roll_first_round(fight: Fight, orders: dict[str, Order]) -> None:
    scene, creator = fight.scene, fight.scene.land.keeper
    rain = set_scene_modifier(actor=creator, scene=scene, label="Light rain", value=-1)
    fighters = {one.character.name: one for one in fight.fighters.all()}
    defences = {
        name: fighters[name].character.skills.get(name=defence)
        for name, _, _, defence, _ in FIRST_ROUND
    }
    strikes = []
    for name, target, attack, _, _ in FIRST_ROUND:
        fighter = fighters[name]
        skill = fighter.character.skills.get(name=attack)
        fighter.target = fighters[target].character
        fighter.attack, fighter.defence = skill.public_id, defences[name].public_id
        attempt = Attempt(
            character=fighter.character,
            order=orders.get(name),
            skills=[skill],
            writing=WRITING.get(name),
            difficulties=picks_of([rain]),
        )
        strikes.append(Strike(attempt, fighter.target, [defences[target]]))
    save_choices(actor=creator, fight=fight, fighters=list(fighters.values()))
    dice = loaded(*(face for *_, faces in FIRST_ROUND for face in faces))
    roll_round(actor=creator, fight=fight, strikes=strikes, die=dice)


def _tell_first_round(
    scene: Scene, orders: dict[str, Order], *, fallen: Character, hurt: Character
) -> None:
    creator = scene.land.keeper
    set_down(actor=creator, scene=scene, character=fallen)
    stage_change(
        actor=creator,
        scene=scene,
        character=hurt,
        kind=Change.Kind.NOTE,
        name="Cracked ribs",
        difficulty=-2,
    )
    publish_from_desk(
        actor=creator,
        scene=scene,
        orders=dict.fromkeys(orders.values()),
        body=unwrap("""
            Joselle's man is still trying to shorten his grip when his knees lose interest. He sits
            down in a puddle, and stays there.

            Teodeus drives one guard back a step, correctly, and the other comes round the shield
            and gives him the butt of a halberd with both hands. Something in his side goes *tick*.

            Goarga's axe takes a foot off the big man's weapon. "It was a lovely service," he says,
            backing away, while his friend stabs the gatepost. Wystan's wet string drops his arrow
            into the horse trough, and the guard that it was meant for starts to climb the wain.
            """),
    )


def _second_orders(stage: Stage, scene: Scene) -> None:
    stage.go_back(hours=1.5)
    for name, text in {
        "Joselle": """
            Nobody is looking at her, which is how she likes it. Joselle crosses the yard behind
            the man who hit Teodeus, and introduces the dagger.
            """,
        "Teodeus": """
            Breathing is now a matter for negotiation. Teodeus puts his back to the wall and his
            bad side behind the shield, and cuts low at the man in front.
            """,
        "Goarga": """
            "Fourpence, that crossing was." Goarga lets the axe fall, takes the big man round the
            middle and wrestles him towards the trough. ((Can I see the winch for the portcullis?))
            """,
    }.items():
        stage.order(scene, name, text, after=0.4)
