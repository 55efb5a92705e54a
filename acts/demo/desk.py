"""What the demo's Creator has left at the desk and in the record."""

from datetime import timedelta

from acts.demo.stage import Stage, loaded, unwrap
from acts.desk.writes import reveal_act, roll_plain, save_notes
from acts.difficulty.uses import Pick
from acts.games.kingdoms.attempt import Attempt
from acts.games.kingdoms.writes import correct_act, make_throwaway, roll_act, roll_contest
from acts.rules.kingdoms.modifiers import Item
from characters.sheets.writes import note_condition
from characters.species.models import Species, Trait
from kh_site import clock
from kh_site.dice import Dice

NOTES = """
    The gate must be shut within three results, or the fish market floods.

    Aldous will not fight to the death: he has a boat at berth six. If Bram lets him talk, he names
    the dredging contractor.

    The far capstan has no brake. Whoever lets go first breaks a wrist.
"""


def add(stage: Stage) -> None:
    scene, who = stage.scenes["tide_gate"], stage.characters
    creator = scene.land.keeper
    look = scene.acts.get(character=who["Isolde"])
    with clock.set_to(look.rolled_at + timedelta(minutes=5)):
        reveal_act(actor=creator, act=look)
        correct_act(
            actor=creator,
            act=scene.acts.get(character=who["Odo"]),
            attempt=Attempt(
                character=who["Odo"],
                strategies=[Item("Leverage", 1)],
                difficulties=[Pick("Improvised tools", -2), Pick("Light rain", -1)],
            ),
            reason="A spanner through the chain is a better idea than I gave it credit for.",
        )
        note_condition(actor=creator, character=who["Odo"], name="Skinned knuckles", difficulty=-1)
        roll_act(
            actor=creator,
            scene=scene,
            attempt=Attempt(
                character=who["Deacon"],
                trait=Trait.objects.get(land=None, name="Might"),
                comes_naturally=True,
            ),
            question="Does the near leaf swing against the tide?",
            die=loaded(11, 8),
        )
        _the_lookout(stage)
        roll_plain(actor=creator, scene=scene, dice=Dice(3, 6), purpose="Townsfolk on the quay")
        save_notes(actor=creator, scene=scene, text=unwrap(NOTES))


def _the_lookout(stage: Stage) -> None:
    scene, cat = stage.scenes["tide_gate"], stage.characters["Tuppence"]
    lookout = make_throwaway(
        actor=scene.land.keeper,
        land=scene.land,
        name="The Reeve’s lookout",
        species=Species.objects.built_in("Human"),
        rank=2,
        skill="Lurking",
        trait=Trait.objects.get(land=None, name="Agility"),
    )
    roll_contest(
        actor=scene.land.keeper,
        scene=scene,
        first=Attempt(character=cat, skills=[cat.skills.get(name="Scent")]),
        first_defences=[cat.skills.get(name="Sneaking")],
        second=Attempt(character=lookout, skills=list(lookout.skills.all())),
        second_defences=list(lookout.skills.all()),
        question="Who notices whom, on the net-loft roof?",
        die=loaded(2, 3, 6, 4),
    )
