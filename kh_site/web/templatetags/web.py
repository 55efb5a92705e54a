"""Tags and filters that every template has without loading them."""

import secrets
from datetime import datetime, tzinfo
from functools import cache

from django import template
from django.template import Context
from django.templatetags.static import static
from django.utils import timezone
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe

from kh_site import clock, numbers
from kh_site.lands.tabs import tabs_for
from kh_site.web import once

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")

register = template.Library()
register.filter("signed", numbers.signed)
register.filter("plain", numbers.plain)

# A page names a dozen files, and working out each hashed address anew is a twentieth of its time.
register.simple_tag(cache(static), name="static")


@register.simple_tag(takes_context=True)
def write_form(context: Context) -> SafeString:
    """The hidden fields of a form that writes: the CSRF token and a one-time key."""
    return format_html(
        '<input type="hidden" name="csrfmiddlewaretoken" value="{}">'
        '<input type="hidden" name="{}" value="{}">',
        context.get("csrf_token", ""),
        once.FIELD,
        secrets.token_urlsafe(16),
    )


@register.simple_tag(takes_context=True)
def land_tabs(context: Context) -> SafeString:
    current = mark_safe(' aria-current="page"')
    return format_html_join(
        "",
        '<a href="{}"{}>{}</a>',
        (
            (path, current if key == context.get("tab") else "", label)
            for key, label, path in tabs_for(context["viewer"], context["land"])
        ),
    )


@register.filter
def moment(when: datetime, zone: tzinfo | None = None) -> SafeString:
    """A time in the reader's zone: "3 May 2026, 19:05"."""
    local = when.astimezone(zone or timezone.get_current_timezone())
    stamp = local.isoformat(timespec="seconds")
    return mark_safe(
        f'<time datetime="{stamp}" title="{WEEKDAYS[local.weekday()]}, {local.tzname()}">'
        f"{local.day} {MONTHS[local.month - 1]} {local.year}, {stamp[11:16]}</time>"
    )


@register.filter
def age(when: datetime) -> str:
    """How long ago, at a glance: "5 min", "31 h", "4 days"."""
    minutes = max(0, int((clock.now() - when).total_seconds() // 60))
    if minutes < 60:
        return f"{max(minutes, 1)} min"
    if minutes < 48 * 60:
        return f"{minutes // 60} h"
    return f"{minutes // (24 * 60)} days"
