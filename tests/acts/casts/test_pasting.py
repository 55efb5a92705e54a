"""Pasting Skills, the Traits that they are asked for, and copying an NPC."""

import pytest
from django.core.exceptions import PermissionDenied, ValidationError

from acts.casts.writes import copy_npc
from acts.fights.writes import add_npcs
from acts.games.kingdoms.attempt import Attempt
from acts.games.kingdoms.writes import roll_act
from acts.games.krendel.models import Item
from acts.games.krendel.writes.sheets import save_item
from characters.sheets import writes
from characters.sheets.models import Character
from characters.species.models import Species
from characters.species.writes import create_species, set_dice
from tests.acts.casts.helpers import field, stored
from tests.support.cast import trait
from tests.support.other_games import krendel_table, viviiix_table
from tests.support.tab import Tab

ADD = "Add to the sheet"


def sheet(cast, character):
    return Tab(cast.creator, character.get_absolute_url())


def make(cast, name, species="Human"):
    kind = Species.objects.available_in(cast.land).get(name=species)
    return writes.create_character(actor=cast.creator, land=cast.land, name=name, species=kind)


def sides_rolled(cast, character, skill):
    thrown = []
    fresh = Character.objects.get(pk=character.pk)
    attempt = Attempt(character=fresh, skills=[fresh.skills.get(name=skill)], trait=trait("Body"))
    roll_act(
        actor=cast.creator, scene=cast.scene, attempt=attempt, die=lambda n: thrown.append(n) or 2
    )
    return thrown


def test_a_human_is_asked_no_trait_and_loses_no_skill(cast):
    tab = sheet(cast, cast.isolde).submit(ADD, skills="Rapier 5, parry 4\njumping: 6")
    assert "Jumping 4 (Gracefulness) → Jumping 6 (Gracefulness)" in tab.text
    assert stored(cast.land)["Isolde"]["skills"] == (
        "Jumping 6 (Gracefulness), Rapier 5, parry 4 (Agility), Climbing 2 (Might)"
    )
    assert sides_rolled(cast, cast.isolde, "Rapier") == [10, 10]
    assert ADD not in Tab(cast.player1, cast.isolde.get_absolute_url()).text


def test_what_cannot_be_read_is_named_and_all_comes_back(cast):
    before, typed = stored(cast.land), "Rapier 5\nSinging\nLying 11, rapier 2"
    tab = sheet(cast, cast.isolde).submit(ADD, skills=typed)
    for cause in ["give Singing a number", "“Lying 11”", "rapier is here twice"]:
        assert cause in tab.text
    assert (tab.value("skills"), stored(cast.land)) == (typed, before)


def test_a_horses_trait_is_asked_once_for_the_land(cast):
    deacon, bolter = make(cast, "Deacon", "Horse"), make(cast, "Bolter", "Horse")
    with pytest.raises(ValidationError, match=r"as in “Hauling 2 \(Strength\)”"):
        add_npcs(actor=cast.creator, scene=cast.scene, line="Nag, Horse, Hauling 2")
    row = {"form-0-name": "Hauling", "form-0-rank": "1"}
    assert (
        "Choose a Trait for Hauling"
        in sheet(cast, bolter).follow("Set Skills").submit("Save", **row).text
    )

    tab = sheet(cast, deacon).submit(ADD, skills="Hauling 3, Jumping 2, Lore 1 (Roads)")
    assert not deacon.skills.exists()
    tab.submit(ADD, **{field(tab, "Hauling"): "Might", field(tab, "Lore (Roads)"): "Memory"})
    assert stored(cast.land)["Deacon"]["skills"] == (
        "Hauling 3 (Might), Jumping 2 (Gracefulness), Lore 1 (Memory)"
    )
    sheet(cast, bolter).follow("Set Skills").submit("Save", **row)
    [nag] = add_npcs(actor=cast.creator, scene=cast.scene, line="Nag, Horse, hauling 2")
    assert sides_rolled(cast, bolter, "Hauling") == sides_rolled(cast, nag, "hauling") == [18, 18]


def test_a_skill_with_no_trait_is_not_rolled_once_the_species_changes(cast):
    odo = make(cast, "Odo")
    tab = sheet(cast, odo).submit(ADD, skills="Kicking 3").follow("Set Skills")
    assert not tab.page.select("main select")
    tab = sheet(cast, odo).follow("Name, species and Player")
    tab.submit("Save", species=Species.objects.built_in("Horse").public_id)
    assert "Skills now need their Traits" in tab.text
    with pytest.raises(ValidationError, match="Kicking has none yet"):
        sides_rolled(cast, odo, "Kicking")
    tab.submit("Save", **{"form-0-trait": trait("Strength").public_id})
    assert sides_rolled(cast, odo, "Kicking") == [18, 18]


def test_nor_once_the_species_dice_come_to_differ(cast):
    sides = {trait("Gestalt").pk: 8}
    troll = create_species(actor=cast.creator, land=cast.land, name="Troll", sides=sides)
    grub, snag = make(cast, "Grub", "Troll"), make(cast, "Snag", "Troll")
    for one in (grub, snag):
        writes.set_skill(actor=cast.creator, character=one, name="Lifting", rank=2)
    assert sides_rolled(cast, grub, "Lifting") == [8, 8]
    set_dice(actor=cast.creator, species=troll, sides=sides | {trait("Strength").pk: 20})
    with pytest.raises(ValidationError, match="Lifting has none yet"):
        sides_rolled(cast, snag, "Lifting")
    assert "Set the Trait of Lifting" in sheet(cast, snag).text
    sheet(cast, grub).submit(ADD, skills="Lifting 2 (might)")
    assert sides_rolled(cast, snag, "Lifting") == [20, 20]


def test_the_other_games_take_skills_and_their_own_numbers(cast):
    krendel, veil = krendel_table(cast), viviiix_table(cast)
    sheet(cast, krendel.hero).submit(ADD, skills="melee 4; Lore 2 (Barrows); Health 12; Karma 2")
    own = krendel.sheet(krendel.hero)
    assert own.skills == {"Melee": 4, "Acrobatics": 1, "Lore (Barrows)": 2}
    assert (own.health, own.full_health, own.karma) == (12, 12, 2)

    tab = sheet(cast, veil.second).submit(ADD, skills="Swordplay 2, Wailing 3, Presence 8")
    tab.submit(ADD, **{field(tab, "Wailing"): "Presence"})
    ghast = stored(veil.land)["Ghast"]
    assert ghast["skills"] == "Swordplay 2 (Accuracy), Wailing 3 (Presence)"
    assert (ghast["Empathy"], ghast["Presence"], ghast["Insight"], ghast["Build"]) == (8, 8, 5, 5)
    assert "cannot be above Empathy" in tab.submit(ADD, skills="Insight 9").text


def test_an_npc_is_copied_whole_in_every_game(cast):
    krendel, veil, horse = krendel_table(cast), viviiix_table(cast), make(cast, "Wight", "Horse")
    writes.set_skill(actor=cast.creator, character=horse, name="Kick", rank=2, trait=trait("Mass"))
    writes.set_trait_values(actor=cast.creator, character=horse, values={trait("Gestalt").pk: 2})
    options = [{"name": "Chill", "cost": 2, "most": 1}]
    claw = Item(character=krendel.first)
    save_item(actor=cast.creator, item=claw, name="Claw", base_damage=1, options=options)
    for npc in (horse, krendel.first, veil.first):
        on = {"actor": cast.creator, "character": npc}
        writes.describe_character(**on, tagline="Cold.", body="*Very* cold.")
        writes.write_note(**on, body="Fears salt.", for_creators=True)
        writes.write_note(actor=cast.player1, character=npc, body="Mine alone.")
        writes.give_possession(**on, name="A crown")
        writes.note_condition(**on, name="Slow", difficulty=-1)
        sheet(cast, npc).follow("Make a copy").submit("Make it and another").submit("Make the copy")
        rows = stored(npc.land)
        assert rows["Wight 3"] == rows["Wight"] | {"name": "Wight 3", "known": "no"}
        assert [one.owner for one in npc.land.characters.get(name="Wight 2").notes.all()] == [None]
    assert krendel.land.characters.get(name="Wight 2").krendel_items.get().options == options


def test_only_a_creator_copies_and_only_an_npc_under_a_free_name(cast):
    odo = make(cast, "Odo")
    assert (
        "already has Bram"
        in sheet(cast, odo).follow("Make a copy").submit("Make the copy", name="bram").text
    )
    with pytest.raises(ValidationError, match="Only an NPC"):
        copy_npc(actor=cast.creator, character=cast.bram, name="Twin")
    with pytest.raises(PermissionDenied):
        copy_npc(actor=cast.player1, character=odo, name="Twin")
    assert cast.land.characters.count() == 3
