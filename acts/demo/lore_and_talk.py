"""Saltmere's lore and table talk, and a beginning for Highfell."""

from acts.demo.stage import Stage, unwrap
from acts.scenes.models import Scene
from acts.scenes.writes import open_scene


def add(stage: Stage) -> None:
    _lore(stage)
    _table_talk(stage)
    _seven_at_table(stage)


def _lore(stage: Stage) -> None:
    creator, saltmere = stage.accounts["creator"], stage.lands["saltmere"]
    open_scene(
        actor=creator,
        land=saltmere,
        kind=Scene.Kind.LORE,
        title="Old Patience",
        body=unwrap("""
            The bell was cast from the anchors of the eleven ships that brought the first diggers,
            so that nobody could change their mind. Round her lip runs the town's only law that has
            never been amended:

            > When I speak, go up.

            She is rung nine times an hour before every evening tide, and once, softly, for anyone
            who dies dry.
            """),
    )
    open_scene(
        actor=creator,
        land=saltmere,
        kind=Scene.Kind.LORE,
        title="A notice to quit",
        cast=[stage.characters["Isolde"]],
        is_private=True,
        body=unwrap("""
            *To the Occupier, 4 Samphire Row.*

            The above premises having been found liable to damp, the Office of the Reeve is pleased
            to offer **nine shillings** for the freehold. This offer lapses at the equinox.

            Sealed in green.
            """),
    )


def _table_talk(stage: Stage) -> None:
    stage.wait(5)
    table = open_scene(
        actor=stage.accounts["creator"],
        land=stage.lands["saltmere"],
        kind=Scene.Kind.TALK,
        title="Welcome, and how we play",
        body=unwrap("""
            Write when you can; I answer most evenings, and I won't hold the scene for anyone who is
            busy. If the story goes somewhere you would rather it didn't, ask for a pause from the
            scene's menu. I won't be told who asked.
            """),
    )
    stage.talk(table, "player3", "Is it all right if my second Character is a cat?")
    stage.talk(table, "creator", "Yes. She can't talk, and she is under no obligation to help.")


def _seven_at_table(stage: Stage) -> None:
    stage.go_back(days=3)
    inn = open_scene(
        actor=stage.accounts["creator2"],
        land=stage.lands["highfell"],
        title="Seven at Table",
        cast=[stage.characters["Wenna"]],
        body=unwrap("""
            The landlord has laid six places, because there are six names in the book. Everyone
            sits down, and everyone has a spoon, and it is only when the bread goes round that you
            notice it has gone round seven.
            """),
    )
    stage.order(
        inn,
        "Wenna",
        """
        Wenna says that she has left a glove in the stable. Outside she kneels in the fresh snow
        with the lantern, her fingers already numb, and counts the tracks that lead to the door.
        """,
    )
