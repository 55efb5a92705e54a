from datetime import date, datetime

from django import template
from django.template import Context
from django.utils import timezone
from django.utils.safestring import SafeString, mark_safe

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
    return f"{when:%A}" if 0 < ahead < 7 else f"{when.day} {when:%B}"


@register.filter
def deadline(when: datetime) -> SafeString:
    """A deadline with its zone, since it will be quoted to people in others."""
    local = timezone.localtime(when)
    return mark_safe(
        f'<time datetime="{local.isoformat(timespec="seconds")}">'
        f"{local:%a} {local.day} {local:%b, %H:%M %Z}</time>"
    )
