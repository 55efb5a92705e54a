from django import template
from django.db.models import QuerySet
from django.template import Context
from django.utils.html import format_html

from acts.care.models import Pause
from acts.scenes.models import Scene
from kh_site.lands.viewer import Viewer
from kh_site.prepared import prepared

register = template.Library()


@register.simple_tag(takes_context=True)
def pause_asked(context: Context, scene: Scene) -> str:
    """A warning for a Creator about to write. It costs anyone else no query."""
    viewer = context["viewer"]
    if scene.land_id not in viewer.creator_of or not _waiting(viewer, scene):
        return ""
    return format_html(
        '<p class="callout warning"><b>Someone has asked you to pause this.</b> '
        '<a href="/desk/lands/{}/care/">See the request</a></p>',
        scene.land.slug,
    )


@prepared
def _waiting(viewer: Viewer, scene: Scene) -> QuerySet[Pause, int]:
    pauses = Pause.objects.visible_to(viewer).filter(scene=scene).waiting()
    return pauses.values_list("pk", flat=True)[:1]
