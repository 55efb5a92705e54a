from typing import Any

from django import template
from django.template import Context

from acts.desk.models import Act
from acts.games.krendel.card import Card
from acts.games.krendel.forms.panel import PanelForm
from acts.games.krendel.forms.standing import in_words
from acts.games.krendel.models import sheet_of
from acts.games.krendel.reasons import reason_for
from acts.games.skill_chips import SkillChips
from acts.rules.krendel.roll import target_number
from characters.sheets.models import Character
from kh_site.lands.viewer import Viewer

register = template.Library()
register.filter("target_number", target_number)
register.filter("reason", reason_for)


@register.filter
def skill_chips(panel: PanelForm) -> SkillChips:
    skills = ((name, name, level) for name, level in panel.skills)
    return panel.chips_for("skill", "character", skills)


@register.simple_tag(takes_context=True)
def card_of(context: Context, act: Act) -> Card:
    return Card(act.krendel_test, context["viewer"], (context.get("refused") or {}).get(act.pk))


@register.simple_tag
def krendel_sheet(viewer: Viewer, character: Character) -> dict[str, Any] | None:
    if not character.is_open_to(viewer):
        return None
    sheet = sheet_of(character)
    return {
        "sheet": sheet,
        "equipment": list(character.krendel_items.all()),
        "standing": in_words(sheet.standing),
        "may_edit": character.land_id in viewer.creator_of,
    }
