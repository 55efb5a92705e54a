"""Saltmere's open scene, which ends with four orders waiting at the desk."""

from acts.demo.rulings import rule
from acts.demo.stage import Stage, unwrap
from acts.scenes.models import Scene
from acts.scenes.writes import open_scene, pin_summary


def add(stage: Stage) -> None:
    creator = stage.accounts["creator"]
    stage.go_back(days=5)
    stage.scenes["tide_gate"] = scene = open_scene(
        actor=creator,
        land=stage.lands["saltmere"],
        title="The Tide Gate",
        cast=[stage.characters[name] for name in ("Isolde", "Bram", "Maren", "Tuppence", "Odo")],
        body=unwrap("""
            The gate is two leaves of black oak, each the size of a chapel wall, and both of them
            are standing wide open like the doors of a house where a party is expected. Between
            them the sea is coming in. It makes hardly any noise. It just slides by, brown and
            muscular, carrying a hen coop.

            Each leaf has its capstan. The near one is here on the quay, with a chain and a new
            padlock through its spokes. The far one is across the channel, and somebody has taken
            in the footbridge.

            Two constables stand by the padlock, looking like men who have been told very little.
            """),
    )
    pin_summary(
        actor=creator,
        scene=scene,
        body=unwrap("""
            On the night of the year's highest tide, someone stole the clapper of the warning bell
            and got the gatemen drunk. Maren woke the town with a nursery rhyme, and Odo borrowed a
            horse. The gate is still open.

            [private=Isolde, Tuppence]You have the map. [[Reeve Aldous|The Reeve]] means to let the
            town flood, and sell it as a harbour.[/private]
            """),
    )
    _the_near_leaf(stage, scene)
    _waiting_orders(stage, scene)


def _the_near_leaf(stage: Stage, scene: Scene) -> None:
    bluff = stage.order(
        scene,
        "Bram",
        """
        Bram pins on the badge that he should have handed in last spring, and walks up to them at
        the speed of a man who is paid by the year.

        "Evening, Wilf. Evening, young Harker. I don't want to know who put that lock on. I only
        need to know how you spell your names, for the inquest." He licks a pencil. "It's your
        mother's house on the corner of Cockle Yard, isn't it, Wilf? The *low* corner?"
        """,
    )
    rule(stage, bluff, "Do the constables give way?", "Persuasion", (6, 5), strategy=2, writing=2,
         difficulty={"Hostile listener": -3})  # fmt: skip
    wrench = stage.order(
        scene,
        "Odo",
        """
        Odo isn't waiting for a key. He puts the spanner through the chain and leans on it. Then
        he hitches Deacon to the capstan bar.

        ((I'm travelling from tomorrow. I've left a standing order for Odo.))
        """,
    )
    rule(stage, wrench, "Does the chain part?", "Millwork", (1, 3),
         difficulty={"Improvised tools": -2, "Light rain": -1})  # fmt: skip
    stage.talk(scene, "player3", "“For the inquest.” I had to put my tea down.")
    look = stage.order(
        scene,
        "Isolde",
        """
        Isolde arrives by way of the net-loft roof, with a cat in her hood and a roll of paper down
        the back of her coat. She stays up there and looks across the channel. A man who would put
        the nuts back on the bolts would want to see it done properly.
        """,
    )
    rule(stage, look, "Does she spot him?", "Observation", (9, 6), strategy=1, writing=1,
         difficulty={"Darkness": -4})  # fmt: skip
    stage.result(
        scene,
        """
        The chain is better than it looks. The spanner skids off the wet links and takes most of the
        skin of Odo's knuckles with it. He is drawing breath to discuss this when Wilf, who has been
        staring in the direction of Cockle Yard, steps past him and unlocks the padlock.

        "Two Ls," he tells Bram, and puts his shoulder to the bar.

        Deacon leans. He has spent eleven years pulling beer uphill, and the sea does not strike him
        as anything special. Groaning in every peg, the near leaf swings across and shuts, and the
        whole tide, finding itself with half a door, comes through the other half twice as fast.

        Isolde knew where to look. Across the water, in the door of the far winch-house, a man in a
        good coat is holding a watch up to a shuttered lantern.

        [private=Bram]You know that coat. You stood behind it for nineteen years, and it was the
        coat that told you, last spring, that you had been asking too many questions about dredging
        contracts. He drops his left shoulder before he lunges.[/private]
        """,
    )
    stage.result(
        scene,
        """
        "Good people!" He has a beautiful voice; it is how he got the job. "There is no cause for
        alarm. The gate is undergoing an *inspection*. In a year you will all have new houses on the
        hill, with drains, and you will wonder why you ever lived in a basin." He takes something
        from a paper bag and eats it. "I do wish you had stayed in bed."
        """,
        voice="Reeve Aldous",
        after=0.3,
    )


def _waiting_orders(stage: Stage, scene: Scene) -> None:
    stage.go_back(hours=31)
    stage.order(
        scene,
        "Isolde",
        """
        From the end of the shut leaf to the end of the open one is a 16-foot gap. Isolde has jumped
        fifteen, once, in dry weather, for a bet, and she has never told anyone how much of that was
        luck.

        She lifts the cat out of her hood and sets her on the beam. She takes off her coat and her
        boots. Then she walks back along the top of the gate, counting her steps, all the way to the
        hinge, where it is highest, and turns round in the drizzle.

        "Berth *six*," she says, and runs, and leaps.
        """,
        after=0,
    )
    stage.order(
        scene,
        "Bram",
        """
        Somebody has to keep the man looking the wrong way. Bram drops into the gatemen's skiff,
        hauls himself over along the ferry chain with the tide piling up against the side, and
        climbs the far steps with his dagger held low.

        "Evening, sir. I've come about my pension."

        He doesn't attack. He stands between [[Reeve Aldous|the Reeve]] and the capstan, and waits
        for the shoulder.

        OOC: Would Bram know whether the far capstan has a brake? I'd like to shout it to Isolde.
        """,
        after=11,
    )
    stage.order(
        scene,
        "Maren",
        """
        People have begun to come down to the quay, in nightshirts, holding pokers. Maren doesn't
        want a mob; she wants a crew. She puts the end of the long hawser into the nearest pair of
        hands and strikes up the counting rhyme again, slowed down to a hauling song, with a stamp
        on every number.

        *One for the herring and* **two** *for the net…*
        """,
        after=14,
    )
    stage.order(
        scene,
        "Tuppence",
        """
        Tuppence has been put down, on a wet beam, without being consulted. She sits on the coat,
        because the map is in it and because it is warm, and washes.
        """,
        after=4,
    )
