"""The hidden fields that say which draft a page is writing."""

import hashlib
import re
from collections.abc import Iterator
from typing import NamedTuple

from django.http import QueryDict

from kh_site.accounts.models import User
from kh_site.drafts.models import KEY_LIMIT

_TAB = re.compile(r"[a-z0-9]{1,20}")
_VERSION = re.compile(r"([a-z0-9]{1,20})\.([0-9]{1,18})")


class Slot(NamedTuple):
    """A composer's hidden fields. They do not change as it saves, so two clicks send one form."""

    key: str
    tab: str
    #: The version of the draft that this tab started from, and takes the place of.
    origin: str = ""
    base: str = ""
    #: The name of the field that holds the text, or of several with spaces between.
    #: A `form_draft` has none.
    field: str = "body"

    @property
    def text_fields(self) -> list[str]:
        return self.field.split()


def slots_in(data: QueryDict) -> Iterator[Slot]:
    columns = (data.getlist(f"draft_{name}") for name in Slot._fields)
    for key, tab, origin, base, field in zip(*columns, strict=False):
        if key and _TAB.fullmatch(tab) and re.fullmatch(r"[a-f0-9]{0,16}", base):
            yield Slot(short_key(key), tab, origin, base, field)


def read_version(version: str) -> tuple[str, int] | None:
    found = _VERSION.fullmatch(version)
    return (found[1], int(found[2])) if found else None


def short_key(key: str) -> str:
    return key if len(key) <= KEY_LIMIT and key.isprintable() else digest(key)


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16] if text else ""


def owner_mark(user: User) -> str:
    """Tells whose a draft kept in a browser is, without naming them."""
    return digest(f"{user.pk} {user.date_joined.timestamp()}")
