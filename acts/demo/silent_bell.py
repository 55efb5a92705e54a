"""Saltmere's first scene, and the private one that branches from it. Both are closed."""

from acts.demo.rulings import rule
from acts.demo.stage import Stage, unwrap
from acts.scenes.writes import close_scene, open_scene


def add(stage: Stage) -> None:
    _bell_yard(stage)
    _customs_house(stage)


def _bell_yard(stage: Stage) -> None:
    creator = stage.accounts["creator"]
    stage.go_back(days=9)
    scene = open_scene(
        actor=creator,
        land=stage.lands["saltmere"],
        title="The Bell That Did Not Ring",
        cast=[stage.characters[name] for name in ("Isolde", "Bram", "Maren", "Tuppence", "Odo")],
        body=unwrap("""
            Every evening for two hundred years, an hour before high water, Old Patience has rung
            nine times from the tower in Eel Street, and the gatemen have put down their beer and
            gone to shut out the sea. Nobody in Saltmere listens for her, any more than they
            listen for their own pulse.

            So it takes the town a while to work out what is wrong. Dogs stand up. A man stops in
            the middle of a joke. In the bell yard, Goodwife Sedge is hauling on the rope with her
            whole seven stone, and sixty feet above her the great bronze mouth swings out against
            the dusk, and back, and out, and says nothing at all.

            It is the night of the equinox tide. You are the only ones who have come to look.
            """),
    )
    climb = stage.order(
        scene,
        "Isolde",
        """
        Isolde has lit the lamp on that tower every night since she was twelve, and she knows the
        stair takes four minutes. She hangs her pole on the railings.

        "Stop pulling, Goodwife, or you'll have my head off."

        She goes up the outside, by the buttress on the lee side where the drizzle hasn't reached:
        gutter, gargoyle, the saint with no nose. *Sorry,* she tells him, and stands on his head.
        """,
    )
    rule(stage, climb, "Does she reach the belfry?", "Climbing", (7, 8), strategy=1, writing=2,
         difficulty={"Climbing a wall, 60 feet": -4})  # fmt: skip
    stage.order(
        scene,
        "Bram",
        """
        Bram takes the rope gently out of the old woman's hands and gives her his coat.

        "Nineteen years in the Customs," he says, "and I never knew a thing go missing that
        somebody hadn't signed for. Who's been up there this week?"
        """,
    )
    sniff = stage.order(
        scene,
        "Tuppence",
        """
        The tall ones are all looking up. This is typical. Tuppence, who knows that everything of
        importance happens at ankle height, goes to the tower door and reads the step.
        """,
    )
    rule(stage, sniff, "Does she pick out the scent?", "Scent", (5, 4), writing=2,
         difficulty={"Light rain": -1})  # fmt: skip
    stage.result(
        scene,
        """
        The lee side was well chosen. Isolde is over the sill in the time it takes to say a short
        prayer, and puts her head up inside the bell. The clapper is gone. It has not fallen, and it
        has not been hacked out: four hundredweight of iron has been *unbolted*, and the nuts have
        been put back on the bolts so that they would not get lost.

        [private=Isolde]There is a tidy curl of green sealing wax on the beam. You have seen that
        green on one other thing: the notice to quit that came for your mother last week.[/private]

        Below, Tuppence finds the step very informative. Rain; eels; the Goodwife's liniment. And
        over all of it, two hours old, a man who has been eating sugared almonds and has recently
        been afraid.
        """,
    )
    stage.result(
        scene,
        """
        "Only the men from the Reeve's office, to measure her for the insurance. They had a paper."
        She pulls Bram's coat tighter. "They had a cart, too. I did think, that's a big cart, for a
        tape measure."
        """,
        voice="Goodwife Sedge",
        after=0.2,
    )
    song = stage.order(
        scene,
        "Maren",
        """
        If the bell can't, somebody has to. Maren climbs on the horse trough, drags a breath into
        the concertina, and starts the one thing that everybody here learned before they could walk:
        the rhyme for counting Patience's strokes.

        *One for the herring and two for the net,* /
        *Three for the doorstep that isn't wet yet,* /
        *Four, five, six, get the baby upstairs,* /
        *Seven, eight, nine, and then time for your prayers.*

        She sings it at the shut windows, again and again, as loud as she has ever sung anything.
        """,
        after=9.4,
    )
    rule(stage, song, "Does the town take it up?", "Singing", (3, 4), strategy=1, writing=2,
         creation="The counting rhyme", difficulty={"Strong wind": -2})  # fmt: skip
    harness = stage.order(
        scene,
        "Odo",
        """
        Odo goes and gets the brewery horse. He doesn't ask the brewery. If the gatemen are late
        then the gate will have the tide against it, and eight men won't be enough.
        """,
    )
    rule(stage, harness, "Is Deacon harnessed in time?", "Hauling", (2, 6), strategy=2)
    stage.result(
        scene,
        """
        For two verses nothing happens, and Maren is a woman shouting a nursery rhyme in the rain.
        Then a child joins in from an attic, because children cannot help it. Then the child's
        mother gets as far as *get the baby upstairs*, and stops, and looks at the clock.

        It goes down Eel Street window by window. It crosses the fish market. By the time Odo comes
        round the corner with eighteen hands of mildly surprised dray horse, half of Saltmere is
        carrying its bedding to the top floor and singing, and it is the most frightening sound that
        any of you has ever heard.

        No gatemen come out of the Jolly Dredger. The potboy says that a gentleman stood them a
        barrel at noon.

        * * *

        You have about forty minutes. Tuppence, for reasons of her own, has set off after a smell of
        almonds, and Isolde has seen her go.
        """,
    )
    close_scene(actor=creator, scene=scene)


def _customs_house(stage: Stage) -> None:
    creator = stage.accounts["creator"]
    stage.go_back(days=7)
    scene = open_scene(
        actor=creator,
        land=stage.lands["saltmere"],
        title="A Smell of Almonds",
        cast=[stage.characters["Isolde"], stage.characters["Tuppence"]],
        is_private=True,
        body=unwrap("""
            The trail ends at the Customs House, under a window that is open by about one cat.
            Inside, a clerk is asleep with his cheek on a ledger. Beside him is a map of the town,
            on which somebody has neatly coloured the streets blue.
            """),
    )
    theft = stage.order(
        scene,
        "Tuppence",
        """
        There is a thing on a table. Tuppence has trained for this all her life.

        She crosses the room along the top of the filing presses, comes down beside the sleeper
        like a dropped glove, looks Isolde in the eye through the glass, and pushes the map off the
        edge, toward the window.
        """,
    )
    rule(stage, theft, "Does the clerk sleep on?", "Sneaking", (2, 5), writing=2,
         difficulty={"Sneaking over noisy ground": -2})  # fmt: skip
    stage.order(scene, "Isolde", "Isolde reaches in with the hook of her pole, not breathing.")
    stage.result(
        scene,
        """
        The clerk says "Yes, Mother," and sleeps on. By the street lamp Isolde reads the heading:
        *Proposed Deep-Water Harbour.* The berths are numbered. Her mother's kitchen is number six.

        In the margin, in green: *Residents to be given ample warning.* It has been crossed out, by
        the same pen.
        """,
    )
    close_scene(actor=creator, scene=scene)
