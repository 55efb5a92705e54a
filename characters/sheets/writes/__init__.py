from characters.sheets.writes.abilities import remove_skill, set_skill, set_skills, set_trait_values
from characters.sheets.writes.belongings import (
    give_possession,
    lift_condition,
    note_condition,
    take_possession,
)
from characters.sheets.writes.casting import (
    bring_back,
    create_character,
    hand_over_character,
    retire_character,
    revise_character,
)
from characters.sheets.writes.common import record_change
from characters.sheets.writes.languages import add_language, remove_language, revise_language
from characters.sheets.writes.portraying import describe_character, set_portrait, write_note
