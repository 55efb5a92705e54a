"""What a draft holds beside its text: the form's other fields, as a browser sends them."""

import json
from collections.abc import Iterable

from django.http import QueryDict

from kh_site.drafts.slots import Slot

Fields = dict[str, list[str]]

_NEVER_KEPT = ("csrfmiddlewaretoken", "once", "draft_")


def text_sent(data: QueryDict, slot: Slot) -> str:
    return joined(data.get(name, "") for name in slot.text_fields)


def joined(texts: Iterable[str]) -> str:
    """The text of a form that has several boxes."""
    return "\n\n".join(text for text in texts if text)


def fields_sent(sent: Iterable[tuple[str, list[str]]], slot: Slot) -> Fields:
    # A lone box's text is the draft's own, and is not stored twice.
    return {
        _storable(name): [_storable(value) for value in values]
        for name, values in sent
        if name != slot.field and not name.startswith(_NEVER_KEPT)
    }


def fields_in_json(text: str, slot: Slot) -> Fields | None:
    """As the composer's script sends them. Anything else counts as unknown."""
    try:
        found = json.loads(text)
    except (ValueError, RecursionError):
        return None
    is_sound = isinstance(found, dict) and all(
        isinstance(values, list) and all(isinstance(one, str) for one in values)
        for values in found.values()
    )
    return fields_sent(found.items(), slot) if is_sound else None


def _storable(text: str) -> str:
    # PostgreSQL takes neither NUL nor half a surrogate pair.
    return text.encode(errors="replace").decode().replace("\0", "").replace("\r\n", "\n")
