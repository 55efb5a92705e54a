from functools import lru_cache
from typing import Any

from django import template
from django.forms import BoundField
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from acts.desk.seat import Seat
from acts.fights.combat import combat_of
from acts.fights.table import fight_at
from kh_site.web.options import options

INVALID = SafeString(' aria-invalid="true"')
#: Of each kind of control, as the table is drawn again at each change.
KEPT = 500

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
    choices, sent = tuple(field.field.choices), field.value()  # type: ignore[attr-defined]
    chosen = sent if field.field.valid_value(sent) else field.initial  # type: ignore[attr-defined]
    return _menu(field.auto_id, field.html_name, label, _is_invalid(field), choices, str(chosen))


@register.simple_tag
def box(field: BoundField, label: str, placeholder: str) -> SafeString:
    value = field.value()
    return format_html(
        '<input class="{}" id="{}" name="{}" value="{}" placeholder="{}" aria-label="{}"{}>',
        field.field.widget.attrs.get("class", ""),
        field.auto_id,
        field.html_name,
        "" if value is None else value,
        placeholder,
        label,
        INVALID if _is_invalid(field) else "",
    )


@register.simple_tag
def mark(field: BoundField, label: str, key: str = "") -> SafeString:
    """A scale of radio buttons, and the key that moves it."""
    choices = tuple(field.field.choices)  # type: ignore[attr-defined]
    sent = str(field.value() or 0)
    chosen = next((one for one, _ in choices if str(one) == sent), None)
    return _mark(field.auto_id, field.html_name, choices, chosen, label, key)


def _is_invalid(field: BoundField) -> bool:
    return field.name in field.form.errors


@lru_cache(KEPT)
def _menu(
    id_: str, name: str, label: str, is_invalid: bool, choices: tuple[Any, ...], chosen: str
) -> SafeString:
    return format_html(
        '<select id="{}" name="{}" aria-label="{}"{}>{}</select>',
        id_,
        name,
        label,
        INVALID if is_invalid else "",
        options(choices, chosen),
    )


@lru_cache(KEPT)
def _mark(
    prefix: str,
    name: str,
    choices: tuple[tuple[int, str], ...],
    chosen: object,
    label: str,
    key: str,
) -> SafeString:
    buttons = format_html_join(
        "",
        '<label><input type="radio" id="{0}_{1}" name="{2}" value="{1}"{3}>{4}</label>',
        ((prefix, one, name, " checked" * (one == chosen), sign) for one, sign in choices),
    )
    return format_html(
        '<div class="fighter-mark"{0}><span aria-hidden="true">{1}</span>'
        '<div class="scale" role="radiogroup" aria-label="{1}">{2}</div></div>',
        format_html(' data-mark="{}"', key) if key else "",
        label,
        buttons,
    )


def _round_in(seat: Seat) -> str:
    if (fight := fight_at(seat)) is None:
        return ""
    own = combat_of(seat.scene.land).own_round(seat.scene)
    return "under way" if own == 0 else f"round {own or fight.round}"
