from django import template
from django.db.models import Exists, OuterRef, Q

from acts.stories.models import WORKING, HeldPart, State, StoryImport
from kh_site.lands.models import Land

register = template.Library()


@register.simple_tag
def imports_in_hand(land: Land) -> list[StoryImport]:
    """For a Creator: those that are unfinished, or have passages left to review."""
    held = HeldPart.objects.filter(post__imported__story_import=OuterRef("pk"))
    imports = land.story_imports.brief().annotate(has_held=Exists(held))
    return list(imports.filter(Q(state__in=[*WORKING, State.PREVIEW]) | Q(has_held=True)))
