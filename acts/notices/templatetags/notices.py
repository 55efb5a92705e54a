from django import template
from django.db.models import QuerySet
from django.template import Context

from acts.notices.models import Notice
from kh_site.lands.viewer import Viewer
from kh_site.prepared import prepared

register = template.Library()


@register.simple_tag(takes_context=True)
def unread_notices(context: Context) -> int:
    return len(_unread(context["viewer"]))


@prepared
def _unread(viewer: Viewer) -> QuerySet[Notice, int]:
    # The badge stops counting at "99+".
    return Notice.objects.addressed_to(viewer).unread().values_list("pk", flat=True)[:100]
