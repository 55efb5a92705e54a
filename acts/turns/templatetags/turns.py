from datetime import date, datetime

from django import template
from django.template import Context
from django.utils import dateformat, timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString

from acts.scenes.models import Scene
from acts.turns import waiting
from kh_site import clock

register = template.Library()


@register.simple_tag(takes_context=True)
def turn_in(context: Context, scene: Scene) -> waiting.Turn:
    return waiting.turn_in(context["viewer"], scene)


@register.filter
def day(when: date) -> str:
    """ "today", "Friday" within the week, and "3 May" beyond it."""
    ahead = (when - timezone.localdate(clock.now())).days
    if ahead in (0, 1):
        return ("today", "tomorrow")[ahead]
    return dateformat.format(when, "l" if 0 < ahead < 7 else "j F")


@register.filter
def deadline(when: datetime) -> SafeString:
    """A deadline with its zone, since it will be quoted to people in others."""
    local = timezone.localtime(when)
    stamp, words = local.isoformat(timespec="seconds"), dateformat.format(local, "D j M, H:i T")
    return format_html('<time datetime="{}">{}</time>', stamp, words)
