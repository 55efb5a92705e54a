from acts.games.krendel.models.action import Action
from acts.games.krendel.models.sheet import Item, OrderChoices, Sheet, sheet_of, standing_on
from acts.games.krendel.models.skill_test import Round, SkillTest, turn_in
