"""What a composer holds when its page opens."""

from dataclasses import dataclass

from kh_site.drafts.models import Draft
from kh_site.drafts.slots import Slot, digest, short_key
from kh_site.ids import new_public_id
from kh_site.lands.viewer import Viewer

OTHERS_SHOWN = 5


@dataclass(frozen=True)
class Opening:
    slot: Slot
    text: str
    #: The draft that the text came from, if it is not what the form offered.
    restored: Draft | None
    others: list[Draft]


def open_box(viewer: Viewer, key: str, field: str, offered: str) -> Opening:
    """The newest draft, unless the form offers a text that the draft was not made from.

    So an old draft of an edit never silently undoes what someone else has edited since.
    """
    drafts = list(Draft.objects.visible_to(viewer).filter(key=short_key(key))[: OTHERS_SHOWN + 1])
    base = digest(offered)
    restored = next((draft for draft in drafts if base in ("", draft.base)), None)
    text = restored.text if restored else offered
    origin = restored or next((draft for draft in drafts if draft.text.strip() in text), None)
    slot = Slot(short_key(key), new_public_id(), origin.version if origin else "", base, field)
    others = [draft for draft in drafts if draft.text.strip() not in text]
    return Opening(slot, text, restored if text != offered else None, others)


def others_than(viewer: Viewer, slot: Slot, text: str) -> list[Draft]:
    """Drafts for the same box, from other tabs, with words that this one lacks."""
    drafts = Draft.objects.visible_to(viewer).filter(key=slot.key).exclude(tab=slot.tab)
    text = text.replace("\r\n", "\n")
    return [
        draft
        for draft in drafts[:OTHERS_SHOWN]
        if draft.version != slot.origin and draft.text.strip() not in text
    ]
