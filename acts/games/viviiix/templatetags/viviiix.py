from typing import Any

from django import template

from acts.desk.models import Act
from acts.games.skill_chips import SkillChips
from acts.games.viviiix.check import Check
from acts.games.viviiix.forms.panel import PanelForm
from acts.games.viviiix.models import HouseRules, Sheet, Unknown
from acts.rules.viviiix.stats import NEVER_GROW, STATS
from characters.sheets.models import Character
from kh_site.lands.viewer import Viewer

register = template.Library()


@register.filter
def skill_chips(panel: PanelForm, field: str) -> SkillChips:
    sheet = panel.sheets[field]
    skills = [(f"skill:{s['name']}", s["name"], s["level"]) for s in sheet.skills] if sheet else []
    return panel.chips_for(field, "character" if field == "skill" else "opponent", skills)


@register.simple_tag
def check_of(act: Act) -> Check:
    return Check.from_data(act.details)


@register.simple_tag
def viviiix_sheet(viewer: Viewer, character: Character) -> dict[str, Any] | None:
    if not character.is_open_to(viewer):
        return None
    shown: dict[str, Any] = {"may_edit": character.land_id in viewer.creator_of}
    sheet = Sheet.objects.filter(character=character).first()
    if sheet is None:
        return shown
    rules = HouseRules.of(character.land)
    secrets = Unknown.objects.visible_to(viewer).select_related("sheet__character")
    secret = secrets.filter(sheet=sheet).first()

    def branch(stat: str) -> dict[str, Any]:
        skills = [(s["name"], rules.table[s["level"]]) for s in sheet.skills if s["stat"] == stat]
        found: dict[str, Any] = {"name": rules.names[stat], "skills": skills}
        if secret:
            found |= {"value": secret.stats[stat], "uses": secret.uses.get(stat, 0)}
            found |= {"is_fixed": stat in NEVER_GROW}
        return found

    groups = [
        (rules.names[known], sheet.known[known], [branch(stat) for stat in under])
        for known, under in STATS.items()
    ]
    return shown | {"groups": groups, "due": secret.growth(rules) if secret else []}
