from dataclasses import dataclass

from django import template
from django.template import Context
from django.utils.safestring import SafeString

from acts.links import anchors
from acts.links.mentions import mentioning, mentions_in
from acts.scenes.models import Scene
from acts.search.finding import Hit
from characters.sheets.models import Character
from characters.sheets.models.texts import Written

LATEST = 5

register = template.Library()


@dataclass(frozen=True)
class Mentions:
    latest: list[Hit]
    has_more: bool


@register.simple_tag(takes_context=True)
def latest_mentions(context: Context, page: Character | Scene) -> Mentions:
    viewer = context["viewer"]
    posts = list(mentioning(viewer, page)[: LATEST + 1])
    return Mentions(mentions_in(viewer, page, posts[:LATEST]) if posts else [], len(posts) > LATEST)


@register.simple_tag(takes_context=True)
def linked_text(context: Context, text: Written) -> SafeString:
    return anchors.linked_text(context["viewer"], context["land"].pk, text)
