"""Concepts on the pages of the sheets, which know nothing of them."""

from django import template

from characters.concepts.models import Concept
from characters.sheets.models import Character
from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer

register = template.Library()


@register.simple_tag
def undecided_concepts(land: Land, viewer: Viewer) -> list[Concept]:
    found = Concept.objects.visible_to(viewer).filter(land=land).undecided()
    return list(found.for_lists().order_by("waiting_since", "pk"))


@register.simple_tag
def concept_behind(character: Character, viewer: Viewer) -> Concept | None:
    return Concept.objects.visible_to(viewer).filter(character=character).only("public_id").first()
