"""Saltmere's Adventures and groups, its map pinned, and the scenes that come next."""

from acts.demo.stage import Stage, unwrap
from acts.preparing import writes
from acts.scenes.models import Scene
from kh_site.lands.models import Land

LORE = {"The town": ["Old Patience", "A map of the town"], "Papers": ["A notice to quit"]}


def add(stage: Stage) -> None:
    land = stage.lands["saltmere"]
    creator, lore = land.keeper, land.scenes.filter(kind=Scene.Kind.LORE)
    played = list(land.scenes.stories())
    writes.group_scenes(actor=creator, land=land, scenes=played, name="The Spring Tide")
    for name, titles in LORE.items():
        pages = list(lore.filter(title__in=titles))
        writes.group_scenes(actor=creator, land=land, scenes=pages, name=name)
    reeve, quill = stage.characters["Reeve Aldous"], land.characters.get(name="Mistress Quill")
    writes.group_npcs(actor=creator, land=land, npcs=[reeve, quill], name="The Harbour Company")
    town_map = lore.get(title="A map of the town")
    writes.pin(actor=creator, to=stage.scenes["tide_gate"], handout=town_map)
    stage.go_back(days=2)
    _prepare(stage, land, town_map)


def _prepare(stage: Stage, land: Land, town_map: Scene) -> None:
    party = list(land.characters.active().exclude(player=None))
    quill = land.characters.get(name="Mistress Quill")
    morning = writes.save_prepared(
        actor=land.keeper,
        land=land,
        title="The Morning After",
        adventure="The Price of Hilltops",
        cast=[*party, quill],
        body=unwrap("""
            The tide goes out as if nothing had been said. It leaves a line on every wall in Eel
            Street, a rowing boat in the chapel porch, and mud to the knee where the road was.

            On the hill, somebody has had time to put up a fence. A woman in dry shoes is sitting
            behind it at a folding table, with a cash box and a queue.

            [private=Isolde]The wax on her papers is green.[/private]
            """),
        notes=unwrap("""
            The woman is Mistress Quill. She gives her name only to someone who signs.

            She offers four shillings a house, and six to whoever asks about the Reeve. If they
            mention the map, she closes for lunch and sends a boy to the Customs House.
            """),
        modifiers=[("Knee-deep mud", -2)],
    )
    writes.pin(actor=land.keeper, to=morning, handout=town_map)
    writes.save_prepared(
        actor=land.keeper,
        land=land,
        title="Under the Customs House",
        adventure="The Price of Hilltops",
        is_private=True,
        notes="For whoever follows the boy. The clapper is here, in a crate marked “cheese”.",
    )
