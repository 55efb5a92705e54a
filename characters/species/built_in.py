"""The Traits and species that come with every site."""

from typing import Any

from django.apps.registry import Apps

CHILDREN = {
    "Gestalt": ["Body", "Mind", "Psyche"],
    "Body": ["Strength", "Form", "Agility"],
    "Strength": ["Might", "Mass", "Force"],
    "Form": ["Health", "Endurance", "Beauty"],
    "Agility": ["Manual Dexterity", "Precision", "Gracefulness"],
    "Mind": ["Reason", "Memory", "Perception"],
    "Psyche": ["Leadership"],
}

SIDES = {
    "Human": {"Gestalt": 10},
    "Horse": {"Body": 13, "Strength": 18, "Form": 13, "Agility": 6, "Mind": 5, "Psyche": 6},
    "Housecat": {"Body": 4, "Strength": 3, "Form": 3, "Agility": 6, "Mind": 6, "Psyche": 7},
}


def install(apps: Apps, schema_editor: Any = None) -> None:
    trait, species, dice = (
        apps.get_model("species", name).objects for name in ("Trait", "Species", "TraitDice")
    )
    traits = {"Gestalt": trait.get_or_create(land=None, name="Gestalt")[0]}
    for parent, children in CHILDREN.items():
        for name in children:
            traits[name] = trait.get_or_create(land=None, name=name, parent=traits[parent])[0]
    for name, own in SIDES.items():
        kind = species.get_or_create(land=None, name=name)[0]
        for trait_name, sides in own.items():
            dice.get_or_create(species=kind, trait=traits[trait_name], sides=sides)
