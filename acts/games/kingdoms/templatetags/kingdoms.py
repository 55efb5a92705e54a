from functools import lru_cache

from django import template
from django.forms import BoundField
from django.utils.html import format_html_join
from django.utils.safestring import SafeString

from acts.desk.models import Act
from acts.games.kingdoms.breakdown import RollBreakdown
from acts.games.kingdoms.chart import Chances, chances_of
from acts.games.kingdoms.panel.forms import Shown
from acts.games.kingdoms.panel.series import again_query
from acts.rules.kingdoms.modifiers import MAX_MARK
from kh_site.numbers import signed

register = template.Library()
register.filter("again", again_query)


@register.filter
def breakdown(act: Act) -> RollBreakdown:
    return RollBreakdown.read(act.details)


@register.filter
def chances(breakdown: RollBreakdown) -> Chances:
    return chances_of(breakdown.dice, breakdown.modifiers.net)


@register.filter
def added(net: int) -> str:
    """As the last term of a sum: "+ 3", "− 2", or nothing."""
    return f"{'+' if net > 0 else '−'} {abs(net)}" if net else ""


@register.filter
def shown(field: BoundField) -> Shown:
    return Shown.of(field)


@register.filter
@lru_cache(maxsize=256)
def scale(field: Shown) -> SafeString:
    """A radio button for each mark from −3 to +3."""
    return format_html_join(
        "",
        '<label><input type="radio" name="{0}" id="{1}_{2}" value="{2}"{3}>{4}</label>',
        (
            (field.name, field.id, mark, " checked" * (mark == (field.cleaned or 0)), signed(mark))
            for mark in range(-MAX_MARK, MAX_MARK + 1)
        ),
    )
