from characters.sheets.models.character import VOICES, Character, CharacterQuerySet
from characters.sheets.models.language import Language
from characters.sheets.models.parts import (
    MAX_RANK,
    Condition,
    Possession,
    SheetChange,
    Skill,
    TraitValue,
)
from characters.sheets.models.texts import Description, Note, Written
