"""The demo's Land of VI·VIII·X. It stops with a die in a Player's hand."""

from acts.demo.other_games import cast, found
from acts.demo.stage import Stage, loaded, unwrap
from acts.difficulty.uses import Pick
from acts.games.viviiix import KEY
from acts.games.viviiix.check import Check, Side
from acts.games.viviiix.models import HouseRules, Sheet
from acts.games.viviiix.writes.checks import call_check, toss_die
from acts.games.viviiix.writes.sheets import set_house_rules, set_sheet
from acts.rules.viviiix.stats import KNOWN_ABOVE, STATS
from acts.rules.viviiix.table import RECONSTRUCTION
from acts.scenes.models import Scene
from acts.scenes.writes import open_scene
from kh_site.lands.models import Land

#: Name, Player, description, Known and Unknown Stats in the sheet's order, and skills.
COMPANY = [
    (
        "Pia",
        "player2",
        "The prompter, who knows every part and has played none. A small woman in black, "
        "whose lips move when other people talk.",
        (4, 8, 7, 5),
        (3, 4, 7, 4, 6, 5, 2, 5),
        [("Knife-throwing", 3, "accuracy"), ("The repertory", 8, "erudition")],
    ),
    (
        "Corvin",
        "player1",
        "A tragedian who has died eleven hundred times. He is sixty, plays thirty, and from "
        "the back of a barn it is not a lie.",
        (6, 4, 5, 9),
        (4, 3, 2, 3, 4, 3, 8, 4),
        [("Oratory", 7, "presence"), ("Stage fencing", 4, "agility")],
    ),
    (
        "The Duke",
        None,
        "A patron of the arts, and their only surviving critic. He never coughs, and nobody near "
        "him does either.",
        (5, 5, 8, 7),
        (3, 3, 4, 3, 7, 7, 6, 6),
        [("Suspicion", 5, "insight")],
    ),
]


def add(stage: Stage) -> None:
    land = found(
        stage,
        game=KEY,
        name="Command Performance",
        premise="A threadbare company, a duke who hanged the last one, and a knife-thrower who "
        "has left by the window.",
        about="""
            Malvezzi's Players have been asked to winter at the castle, by forty men with pikes.

            We play **VI·VIII·X**. You toss your own die and you know roughly what you are made
            of, but only roughly: part of every sheet is hidden from its Player. You will find
            out what you can do as people generally find out, in front of everyone.
            """,
        notes="Knives, tyranny, verse.",
    )
    _engage(stage, land)
    stage.go_back(days=3)
    scene = open_scene(
        actor=land.keeper,
        land=land,
        title="The Understudy",
        cast=[stage.characters[name] for name, *_ in COMPANY],
        body=unwrap("""
            The second act of *The Constant Husband* ends with the jealous wife throwing three
            knives at him, and missing. It is the only reason that anyone has ever asked for the
            play. The Duke has asked for it by name.

            With the first act nearly over, the Great Orsola's dressing room is found to contain
            her wig, her mask, her three knives and an open window.

            Through the curtain you can see the Duke in the front row. He has brought his own copy
            of the text, and is following it with one finger.
            """),
    )
    _the_interval(stage, scene)


def _engage(stage: Stage, land: Land) -> None:
    set_house_rules(actor=land.keeper, land=land, names={}, table=RECONSTRUCTION, grows_after=2)
    for name, account, about, known, unknown, skills in COMPANY:
        set_sheet(
            actor=land.keeper,
            character=cast(stage, land, name, account, about),
            known=dict(zip(STATS, known, strict=True)),
            unknown=dict(zip(KNOWN_ABOVE, unknown, strict=True)),
            skills=[{"name": skill, "level": level, "stat": stat} for skill, level, stat in skills],
        )


def _the_interval(stage: Stage, scene: Scene) -> None:
    creator, rules = scene.land.keeper, HouseRules.of(scene.land)

    def side(name: str, skill: str, *picks: Pick) -> Side:
        sheet = Sheet.objects.get(character=stage.characters[name])
        return Side.of(sheet, rules, f"skill:{skill}", [(p.label, p.value) for p in picks])

    speech = stage.order(
        scene,
        "Corvin",
        """
        Corvin has two lines left before the curtain. He walks down to the candles and makes them
        last a quarter of an hour.

        He gives them the storm from *King Orm*, the bishop's repentance, and a passage about
        geese that he has been saving for years, all as though the Constant Husband had just
        thought of it. Behind his back, his left hand is saying *find somebody*.
        """,
    )
    practice = stage.order(
        scene,
        "Pia",
        """
        Pia has watched that throw from the prompt corner four hundred times, and picked the
        knives out of the board afterwards. Sometimes, when the barn was empty, she put them back
        in from a little way off.

        She chalks Corvin on the dressing-room door, life size, and paces out twelve steps.
        """,
    )
    stage.wait(2)
    mask = Pick("Wearing a mask", -1)
    duel = Check([side("Corvin", "Oratory"), side("The Duke", "Suspicion")])
    throw = Check([side("Pia", "Knife-throwing")], threshold=15)
    for order, check, faces in [(speech, duel, (3, 6)), (practice, throw, (2,))]:
        die = loaded(*faces)
        act = call_check(actor=creator, scene=scene, order=order, check=check, die=die)
        toss_die(actor=order.post.author, toss=act.tosses.get(), die=die)
    stage.result(
        scene,
        """
        The Duke's finger stops. It goes back a line, and forward a page. Then, somewhere among
        the geese, he closes the book, and the chamberlain, who has served him for thirty years,
        is seen to move his chair a little further off. But the Duke is only crying.

        In the dressing room, three knives stand in the door. Two are a hand's breadth from the
        chalk, just where Orsola puts them. The third is a finger's breadth from the chalk ear,
        which is either much better than Orsola or very much worse.

        There is no time to find out. Somebody is lowering the wig on to Pia's head.
        """,
    )
    stage.go_back(hours=20)
    stage.order(
        scene,
        "Corvin",
        """
        Corvin takes his place against the board and spreads his arms. He knows those eyes in the
        mask at once: he has been looking to them for his next line for nine years.

        "Strike, madam," he says, and then, which is not in the text, "I have every confidence."
        """,
    )
    first_knife = stage.order(
        scene,
        "Pia",
        """
        Nobody told her that you can see so little in the mask, or that the chalk one kept stiller.

        Pia breathes out, as Orsola does. She mouths her own cue, and throws.
        """,
    )
    stage.wait(3)
    call_check(
        actor=creator,
        scene=scene,
        order=first_knife,
        check=Check([side("Pia", "Knife-throwing", mask)], threshold=14),
        picks=[mask],
        question="Does she miss him?",
        prompt="The first knife leaves your hand.",
    )
