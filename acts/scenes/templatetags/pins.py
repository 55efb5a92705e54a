"""A scene's pins, as one reader may see them."""

from typing import NamedTuple

from django import template
from django.db.models import QuerySet
from django.template import Context

from acts.scenes.models import Pin, Post, Scene
from acts.scenes.reading import VisiblePassage, entries
from kh_site.lands.viewer import Viewer
from kh_site.prepared import prepared

register = template.Library()

#: In characters of HTML.
INLINE_LIMIT = 2_000


class ShownPin(NamedTuple):
    pin: Pin
    #: Of a lore page.
    passages: list[VisiblePassage]

    @property
    def is_long(self) -> bool:
        """Whether it is fetched as it is unfolded, in place of coming with the scene's page."""
        return sum(len(passage.shown) for passage in self.passages) > INLINE_LIMIT


@register.simple_tag(takes_context=True)
def pins_of(context: Context, scene: Scene) -> list[ShownPin]:
    viewer: Viewer = context["viewer"]
    pins = pins_in(viewer, scene)
    lore = [pin.lore_id for pin in pins if pin.lore_id]
    read = entries(viewer, _pages(viewer, lore)) if lore else []
    passages = {entry.post.scene_id: entry.passages for entry in read}
    return [ShownPin(pin, passages.get(pin.lore_id or 0, [])) for pin in pins]


@prepared
def pins_in(viewer: Viewer, scene: Scene) -> QuerySet[Pin]:
    return Pin.objects.visible_to(viewer).filter(scene=scene).select_related("lore", "picture")


@prepared
def _pages(viewer: Viewer, lore: list[int]) -> QuerySet[Post]:
    return Post.objects.visible_to(viewer).standing().filter(scene__in=lore, kind=Post.Kind.LORE)
