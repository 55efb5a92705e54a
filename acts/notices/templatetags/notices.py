from django import template
from django.template import Context

from acts.notices.models import Notice

register = template.Library()


@register.simple_tag(takes_context=True)
def unread_notices(context: Context) -> int:
    return Notice.objects.addressed_to(context["viewer"]).unread().count()
