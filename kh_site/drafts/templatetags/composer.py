"""The template tags that give a form its draft, and a composer its addresses."""

import json
from dataclasses import dataclass

from django import template
from django.forms import BaseForm, BoundField
from django.template import Context
from django.utils.html import format_html
from django.utils.safestring import SafeString

from kh_site.drafts.models import drafts_in
from kh_site.drafts.opening import Opening, new_slot, open_form, others_than, text_of
from kh_site.drafts.restoring import is_editing, kept_fields, safe_choice
from kh_site.drafts.slots import owner_mark, short_key, slots_in
from kh_site.ids import new_public_id
from kh_site.lands.viewer import Viewer
from kh_site.pictures.forms import ACCEPT
from kh_site.pictures.limits import BYTES_LIMIT

register = template.Library()
register.filter("json", json.dumps)

FORM_DRAFT = (
    '<input type="hidden" name="draft_key" value="{}" data-form-draft="{}">'
    '<input type="hidden" name="draft_tab" value="{}">'
    '<input type="hidden" name="draft_origin" value="{}">'
    '<input type="hidden" name="draft_base"><input type="hidden" name="draft_field">'
)


@dataclass(frozen=True)
class FormDraft:
    opening: Opening
    owner: str
    is_sent_back: bool
    is_editing: bool
    #: For the script: the name, label and safe choice of each field beside the text.
    fields: list[tuple[str, str, list[str] | None]]


@dataclass
class Box:
    """What the composer's template needs."""

    draft: FormDraft | None
    #: Both are empty where the text has one audience, or the writer is not of the Land.
    names_url: str = ""
    pictures_url: str = ""
    picture_kinds: str = ACCEPT
    picture_bytes: int = BYTES_LIMIT


@register.simple_tag(takes_context=True)
def restore_draft(
    context: Context, key: str, text: BoundField | list[BoundField], *more: BaseForm | None
) -> FormDraft | None:
    """Fill a form from its draft, once. `more` are further forms drawn in the same <form>.

    The composer does this itself, which is too late for fields that are drawn above it.
    """
    owner, boxes = context["viewer"].owner, text if isinstance(text, list) else [text]
    if not (owner and key and boxes):
        return None
    form = boxes[0].form
    if "_draft" not in vars(form):
        parts = [form, *filter(None, more)]
        if form.is_bound:
            # A form that was sent back goes on with the draft that it had.
            sent = (one for one in slots_in(context["request"].POST) if one.key == short_key(key))
            slot = next(sent, None) or new_slot(key, boxes)
            opening = Opening(slot, others_than(owner, slot, text_of(boxes)))
        else:
            opening = open_form(owner, key, boxes, parts)
        kept = kept_fields(parts, apart_from=opening.slot.field)
        fields = [(one.html_name, str(one.label), safe_choice(one)) for one in kept]
        vars(form)["_draft"] = FormDraft(
            opening, owner_mark(owner), form.is_bound, is_editing(form), fields
        )
    draft: FormDraft = vars(form)["_draft"]
    return draft


@register.simple_tag(takes_context=True)
def form_draft(
    context: Context, kind: str, *about: str | None, text: str = "", is_filled: object = False
) -> SafeString:
    """Give a draft to a form that is drawn by hand, which `js/form-drafts.js` then restores.

    Its key is `kind` and the ids in `about`. `text` names a box whose words are listed in Your
    drafts. With `is_filled` the site has filled the form in, which then replaces the draft.
    """
    owner = context["viewer"].owner
    if owner is None:
        return SafeString()
    key = short_key(f"{kind}:{''.join(filter(None, about))}")
    draft = next(iter(drafts_in(owner, key)), None)
    state = {
        "owner": owner_mark(owner),
        "box": text,
        "fields": draft and draft.fields,
        "isFilled": bool(is_filled) or key in context["request"].POST.getlist("draft_key"),
    }
    return format_html(
        FORM_DRAFT, key, json.dumps(state), new_public_id(), draft.version if draft else ""
    )


@register.simple_tag(takes_context=True)
def composer_box(context: Context, field: BoundField) -> Box:
    viewer: Viewer = context["viewer"]
    box = Box(restore_draft(context, str(context.get("draft") or ""), field))
    land, scene = context.get("land"), context.get("scene")
    if land and viewer.belongs_to(land) and not context.get("no_secrets"):
        where = f"?scene={scene.public_id}" if scene else ""
        box.names_url = f"/lands/{land.slug}/names/{where}"
        box.pictures_url = f"/lands/{land.slug}/pictures/"
    return box
