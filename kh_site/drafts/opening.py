"""What a form holds when its page opens."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from django.forms import BaseForm, BoundField

from kh_site.accounts.models import User
from kh_site.drafts.fields import joined
from kh_site.drafts.models import Draft, drafts_in
from kh_site.drafts.restoring import AUDIENCE, Restored, is_editing, put, restore
from kh_site.drafts.slots import Slot, digest, short_key
from kh_site.ids import new_public_id


@dataclass(frozen=True)
class Opening:
    slot: Slot
    others: list[Draft]
    #: The draft that the form shows, if that differs from what the form offered.
    restored: Draft | None = None
    changes: Restored = field(default_factory=Restored)


def open_form(
    owner: User, key: str, boxes: Sequence[BoundField], parts: Sequence[BaseForm]
) -> Opening:
    """Restore the newest draft, unless the form offers a text that the draft was not made from.

    So an old draft of an edit never silently undoes what someone else has edited since.
    """
    drafts = drafts_in(owner, short_key(key))
    offered = text_of(boxes)
    base = digest(offered)
    newest = next((draft for draft in drafts if base in ("", draft.base)), None)
    text = (newest and newest.text) or offered
    origin = newest or next((draft for draft in drafts if draft.is_within(text)), None)
    slot = new_slot(key, boxes)._replace(origin=origin.version if origin else "", base=base)
    others = [draft for draft in drafts if not draft.is_within(text)]
    # A reply that offers the draft with a quotation added goes on with the draft's fields too.
    if origin is None or (newest is None and is_editing(parts[0])):
        return Opening(slot, others)
    changes = restore(parts, origin.fields, apart_from=slot.field)
    if not origin.text:
        changes.shown.pop(AUDIENCE, None)
    if len(boxes) == 1 and text != offered:
        changes.replaced[slot.field] = [offered]
        put(boxes[0], [text])
    return Opening(slot, others, newest if changes.replaced else None, changes)


def new_slot(key: str, boxes: Sequence[BoundField]) -> Slot:
    return Slot(short_key(key), new_public_id(), field=" ".join(box.html_name for box in boxes))


def text_of(boxes: Sequence[BoundField]) -> str:
    return joined(str(box.value() or "") for box in boxes)


def others_than(owner: User, slot: Slot, text: str) -> list[Draft]:
    """Drafts for the same box, from other tabs, with words that this one lacks."""
    text = text.replace("\r\n", "\n")
    return [
        draft
        for draft in drafts_in(owner, slot.key)
        if draft.tab != slot.tab and draft.version != slot.origin and not draft.is_within(text)
    ]


def is_origin_gone(owner: User, slot: Slot) -> bool:
    """Whether the draft that a tab opened with has since been changed, sent or discarded."""
    kept = (draft.version for draft in drafts_in(owner, slot.key))
    return bool(slot.origin) and slot.origin not in kept
