from typing import NamedTuple

from django import template
from django.template import Context

from acts.preparing.models import PreparedScene
from kh_site.lands.models import Land
from kh_site.web.grouping import Group, grouped

register = template.Library()


class Preparation(NamedTuple):
    #: By Adventure, with those in none first.
    waiting: list[Group[PreparedScene]]
    opened: list[PreparedScene]


@register.simple_tag(takes_context=True)
def preparation_in(context: Context, land: Land) -> Preparation:
    found = PreparedScene.objects.visible_to(context["viewer"]).filter(land=land)
    listed = list(found.only("public_id", "title", "adventure", "is_private", "scene"))
    waiting = grouped((one for one in listed if not one.scene_id), lambda one: one.adventure)
    waiting.sort(key=lambda group: bool(group.name))
    return Preparation(waiting, [one for one in reversed(listed) if one.scene_id])
