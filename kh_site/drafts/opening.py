"""What a composer holds when its page opens."""

from dataclasses import dataclass

from kh_site.accounts.models import User
from kh_site.drafts.models import Draft, drafts_in
from kh_site.drafts.slots import Slot, digest, short_key
from kh_site.ids import new_public_id


@dataclass(frozen=True)
class Opening:
    slot: Slot
    text: str
    #: The draft that the text came from, if it is not what the form offered.
    restored: Draft | None
    others: list[Draft]


def open_box(owner: User, key: str, field: str, offered: str) -> Opening:
    """The newest draft, unless the form offers a text that the draft was not made from.

    So an old draft of an edit never silently undoes what someone else has edited since.
    """
    drafts = drafts_in(owner, short_key(key))
    base = digest(offered)
    restored = next((draft for draft in drafts if base in ("", draft.base)), None)
    text = restored.text if restored else offered
    origin = restored or next((draft for draft in drafts if draft.is_within(text)), None)
    slot = Slot(short_key(key), new_public_id(), origin.version if origin else "", base, field)
    others = [draft for draft in drafts if not draft.is_within(text)]
    return Opening(slot, text, restored if text != offered else None, others)


def others_than(owner: User, slot: Slot, text: str) -> list[Draft]:
    """Drafts for the same box, from other tabs, with words that this one lacks."""
    text = text.replace("\r\n", "\n")
    return [
        draft
        for draft in drafts_in(owner, slot.key)
        if draft.tab != slot.tab and draft.version != slot.origin and not draft.is_within(text)
    ]
