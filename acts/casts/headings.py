"""Gives a use to each column whose heading is not one of ours."""

import re
from collections import defaultdict

from acts.casts.questions import Questions
from acts.casts.rows import KINDS
from acts.casts.sheets import KIND, Sheets
from acts.games.sheet_format import SKILLS
from kh_site.prose.names import fold
from kh_site.sharing.files.grid import MAX_COLUMNS, TOO_WIDE, Refused
from kh_site.sharing.files.reading import Table, plain

ONE_SKILL, NOTED, LEFT_OUT = "(skill)", "(noted)", "(none)"
TOPIC = "How the other columns are read"

_PART_OF_SKILLS = re.compile(r"skill[0-9]+|rank[0-9]*|level[0-9]+|\w+skills")
_NUMBER = re.compile(r"\+?([0-9]{1,2})(?:[.,]0+)?(?: ?\(.*\))?")


def uses_of_others(table: Table, sheets: Sheets, questions: Questions) -> dict[str, str]:
    """By heading: one of the three uses above, or the column that it stands for."""
    ours = sheets.columns.names
    filled: dict[str, list[str]] = defaultdict(list)
    for record in table.records:
        for heading in record.cells:
            if not record.is_blank(heading):
                filled[heading].append(record.line(heading))
    if len(filled) > MAX_COLUMNS:
        raise Refused(TOO_WIDE)
    choices = {NOTED: "Add to the Creators’ notes", LEFT_OUT: "Leave out"}
    if SKILLS in ours:
        choices = {
            ONE_SKILL: "One Skill, with its numbers",
            SKILLS: "More Skills, by name",
        } | choices
    choices |= {name: f"As “{name}”" for name in ours if name not in filled and name != SKILLS}
    return {
        heading: questions.ask(TOPIC, heading, choices, _guess(heading, cells, sheets, choices))
        for heading, cells in filled.items()
        if heading not in ours
    }


def _guess(heading: str, cells: list[str], sheets: Sheets, choices: dict[str, str]) -> str:
    """A column's likeliest use. In doubt, it goes in the Creators' notes."""
    if KIND in choices and _is_of_kinds(heading, cells):
        return KIND
    if SKILLS not in choices or plain(heading) in ("", "id", "no", "age", "number"):
        return NOTED
    numbers = [int(found[1]) for found in map(_NUMBER.fullmatch, cells) if found]
    ranks = [number for number in numbers if number <= sheets.lists[SKILLS].most]
    is_numbers = 2 * len(ranks) >= len(cells)
    if _PART_OF_SKILLS.fullmatch(plain(heading)) and (is_numbers or "skill" in plain(heading)):
        return SKILLS
    return ONE_SKILL if is_numbers else NOTED


def _is_of_kinds(heading: str, cells: list[str]) -> bool:
    """A stray "Monster" among PCs and NPCs is a cell to mend, and no reason to lose the rest."""
    known = sum(fold(cell) in KINDS for cell in cells)
    return 2 * known >= len(cells) or (known > 0 and plain(heading).endswith(("type", "category")))
