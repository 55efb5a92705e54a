"""Lore that links to Characters, and what the Creator keeps in the binder."""

from acts.demo.stage import Stage, unwrap
from acts.scenes.models import Scene
from acts.scenes.writes import open_scene
from characters.sheets.writes import write_note

CREATORS_NOTES = {
    "Reeve Aldous": """
        **Wants** the town wet for one night and nobody drowned, and believes that he can have both.
        Owes four hundred crowns to [[Mistress Quill]], due at the equinox.

        **Speaks** softly, in whole sentences, and never says "I". Folds if anyone names his
        daughter, who sleeps in Eel Street tonight without his knowing.
        """,
    "Goodwife Sedge": """
        Signed the paper that let the Reeve's men at [[Old Patience]]. She cannot read, and would
        sooner hang than say so.
        """,
    "Mistress Quill": """
        Holds the debt of [[Reeve Aldous]], and the deeds to every dry acre on
        [[A map of the town|the map]]. Keep her offstage until the gate is settled.
        """,
}


def add(stage: Stage) -> None:
    creator, saltmere = stage.accounts["creator"], stage.lands["saltmere"]
    for name, text in CREATORS_NOTES.items():
        character = saltmere.characters.get(name=name)
        write_note(actor=creator, character=character, body=unwrap(text), for_creators=True)
    open_scene(
        actor=creator,
        land=saltmere,
        kind=Scene.Kind.LORE,
        title="Who keeps the sea out",
        body=unwrap("""
            Three people stand between Saltmere and the tide. [[Reeve Aldous]] holds the key to the
            gate. [[Goodwife Sedge]] rings [[Old Patience]]. The third is whoever happens to be
            awake.

            The high ground on [[A map of the town|the map]] was common land until last spring, when
            it went to [[Mistress Quill|a buyer from inland]].

            [private=Isolde]You have had [[A notice to quit|a letter]] about that.[/private]
            """),
    )
