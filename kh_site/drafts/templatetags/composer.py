"""The template tag that gives a composer its draft and its addresses."""

from dataclasses import dataclass

from django import template
from django.forms import BoundField
from django.http import HttpRequest
from django.template import Context
from django.urls import reverse

from kh_site.accounts.models import User
from kh_site.drafts.opening import Opening, open_box, others_than
from kh_site.drafts.slots import owner_mark, short_key, slots_in
from kh_site.lands.viewer import Viewer
from kh_site.pictures.encoding import BYTES_LIMIT
from kh_site.pictures.forms import ACCEPT

register = template.Library()


class _Restored(BoundField):
    """The same field, showing a draft."""

    def __init__(self, field: BoundField, text: str) -> None:
        super().__init__(field.form, field.field, field.name)
        self.text = text

    def value(self) -> str:
        return self.text


@dataclass
class Box:
    """What the composer's template needs."""

    field: BoundField
    opening: Opening | None = None
    owner: str = ""
    #: Both are empty where the text has one audience, or the writer is not of the Land.
    names_url: str = ""
    pictures_url: str = ""
    picture_kinds: str = ACCEPT
    picture_bytes: int = BYTES_LIMIT


@register.simple_tag(takes_context=True)
def composer_box(context: Context, field: BoundField) -> Box:
    viewer: Viewer = context["viewer"]
    box, land, scene = Box(field), context.get("land"), context.get("scene")
    if viewer.owner and (key := context.get("draft")):
        box.owner = owner_mark(viewer.owner)
        box.opening = _opening(context["request"], viewer.owner, field, str(key))
        box.field = _Restored(field, box.opening.text)
    if land and viewer.belongs_to(land) and not context.get("no_secrets"):
        where = {"scene": scene.public_id} if scene else None
        box.names_url = reverse("names", args=[land.slug], query=where)
        box.pictures_url = reverse("add_picture", args=[land.slug])
    return box


def _opening(request: HttpRequest, owner: User, field: BoundField, key: str) -> Opening:
    text = str(field.value() or "")
    if not field.form.is_bound:
        return open_box(owner, key, field.html_name, text)
    # A form that was sent back goes on with the draft that it had.
    sent = (slot for slot in slots_in(request.POST) if slot.key == short_key(key))
    slot = next(sent, None) or open_box(owner, key, field.html_name, text).slot
    return Opening(slot, text, None, others_than(owner, slot, text))
