"""Tags and filters that every template has without loading them."""

import secrets
from datetime import date, datetime, tzinfo
from functools import cache, lru_cache
from pkgutil import resolve_name
from typing import Any

from django import template
from django.conf import settings
from django.core.paginator import Page
from django.template import Context
from django.templatetags.static import static
from django.utils import dateformat, timezone
from django.utils.html import escape, format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe

from kh_site import clock, numbers
from kh_site.web import once, options, versions

_function = cache(resolve_name)

register = template.Library()
register.filter("signed", numbers.signed)
register.filter("plain", numbers.plain)
register.filter("version", versions.version_of)
register.simple_tag(versions.shown_field, name="shown")
register.simple_tag(options.options)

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
def tabs(context: Context, setting: str) -> SafeString:
    """The links of a list of tabs in the settings, with the context's `tab` marked."""
    viewer, land = context["viewer"], context.get("land")
    current = mark_safe(' aria-current="page"')
    shown = (
        (path.format(land and land.slug), current if key == context.get("tab") else "", label)
        for key, label, path, who in getattr(settings, setting)
        if who is None or _function(who)(viewer, land)
    )
    return format_html_join("", '<a href="{}"{}>{}</a>', shown)


@register.simple_tag(takes_context=True)
def slot(context: Context, name: str) -> SafeString:
    """Whatever higher layers add to a page at this place. See `settings.SLOTS`."""
    assert context.template is not None
    parts = map(context.template.engine.get_template, settings.SLOTS[name])
    return mark_safe("".join(part.render(context) for part in parts))


@register.filter
def moment(when: datetime, zone: tzinfo | None = None) -> SafeString:
    """A time in the reader's zone: "3 May 2026, 19:05"."""
    local = when.astimezone(zone or timezone.get_current_timezone())
    title, day = _day(local.date(), local.tzname())
    # Escaping is most of the cost, and these are only digits and signs.
    stamp, hour = local.isoformat(timespec="seconds"), local.time().isoformat("minutes")
    markup = '<time datetime="{}" title="{}">{}, {}</time>'
    return format_html(markup, SafeString(stamp), title, day, SafeString(hour))


@lru_cache(1024)  # a page names the same few days many times
def _day(day: date, zone: str) -> tuple[SafeString, SafeString]:
    return escape(f"{dateformat.format(day, 'l')}, {zone}"), escape(dateformat.format(day, "j M Y"))


@register.filter
def age(when: datetime) -> str:
    """How long ago, at a glance: "5 min", "31 h", "4 days"."""
    minutes = max(0, int((clock.now() - when).total_seconds() // 60))
    if minutes < 60:
        return f"{max(minutes, 1)}\N{NO-BREAK SPACE}min"
    if minutes < 48 * 60:
        return f"{minutes // 60}\N{NO-BREAK SPACE}h"
    return f"{minutes // (24 * 60)}\N{NO-BREAK SPACE}days"


@register.simple_tag(takes_context=True)
def page_address(context: Context, page: "Page[Any]", number: int) -> str:
    """Another page of one list, with the other lists left where they are."""
    key, query = getattr(page.paginator, "key", "page"), context["request"].GET.copy()
    query[key] = number
    return f"?{query.urlencode()}" + ("" if key == "page" else f"#{key}")
