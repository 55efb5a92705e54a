from html import escape

from django import template
from django.forms import BoundField
from django.utils.html import format_html
from django.utils.safestring import SafeString

from acts.desk.seat import Seat
from acts.fights.combat import combat_of
from acts.fights.table import fight_at
from kh_site.web.options import options

register = template.Library()


@register.simple_tag
def fight_under_way(seat: Seat) -> str:
    """Its round, or nothing if there is no fight. It is looked up once for a seat."""
    known = vars(seat)
    if "fight_under_way" not in known:
        known["fight_under_way"] = _round_in(seat)
    return str(known["fight_under_way"])


@register.simple_tag
def menu(field: BoundField, label: str) -> SafeString:
    """A form widget would render a template for each option, and a fight has hundreds."""
    chosen = field.value() if field.field.valid_value(field.value()) else field.initial  # type: ignore[attr-defined]
    return format_html(
        '<select id="{}" name="{}" aria-label="{}"{}>{}</select>',
        field.auto_id,
        field.html_name,
        label,
        format_html(' aria-invalid="{}"', "true") if field.errors else "",
        options(field.field.choices, str(chosen)),  # type: ignore[attr-defined]
    )


@register.simple_tag
def radios(field: BoundField) -> SafeString:
    """The buttons of a mark, whose choices are numbers."""
    chosen, name, prefix = str(field.value() or 0), escape(field.name), escape(field.auto_id)
    return SafeString(
        "".join(
            f'<label><input type="radio" id="{prefix}_{mark:d}" name="{name}" value="{mark:d}"'
            f"{' checked' * (str(mark) == chosen)}>{escape(sign)}</label>"
            for mark, sign in field.field.choices  # type: ignore[attr-defined]
        )
    )


def _round_in(seat: Seat) -> str:
    if (fight := fight_at(seat)) is None:
        return ""
    own = combat_of(seat.scene.land).own_round(seat.scene)
    return "under way" if own == 0 else f"round {own or fight.round}"
