from django import template
from django.template import Context
from django.utils.html import format_html

from acts.care.models import Pause
from acts.scenes.models import Scene

register = template.Library()


@register.simple_tag(takes_context=True)
def pause_asked(context: Context, scene: Scene) -> str:
    """A warning for a Creator about to write. It costs anyone else no query."""
    viewer = context["viewer"]
    waiting = Pause.objects.visible_to(viewer).filter(scene=scene).waiting()
    if scene.land_id not in viewer.creator_of or not waiting.exists():
        return ""
    return format_html(
        '<p class="callout warning"><b>Someone has asked you to pause this.</b> '
        '<a href="/desk/lands/{}/care/">See the request</a></p>',
        scene.land.slug,
    )
