"""The JSON export as one site reads it from another: a version, lasting ids, and untrusted text."""

import hashlib
import json
import re
import unicodedata
from dataclasses import dataclass
from typing import Any

from kh_site.lands.models import Land
from kh_site.sharing.files.grid import Refused, quoted
from kh_site.sharing.models import (
    CREDIT_LIMIT,
    DESCRIPTION_LIMIT,
    ID_LIMIT,
    NAME_LIMIT,
    Shareable,
)

#: Raised only when an older site would misread a file. A new name in it needs no new version.
VERSION = 1
MAX_BYTES = 10 * 2**20

Item = dict[str, Any]

_ID = re.compile(rf"[\w.:~-]{{1,{ID_LIMIT}}}", re.ASCII)
# Controls, halves of a pair, and the marks that could turn a credit's site back to front.
_UNSEEN = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2060\u2066-\u2069\ufeff\ud800-\udfff]"
)


@dataclass(frozen=True)
class Document:
    """A file that has been read as far as all kinds are alike."""

    lasting_id: str
    name: str
    description: str
    land: str
    game: str
    items: list[Item]
    #: Ids that are no longer given out, and that a follower keeps as its own.
    withdrawn: set[str]


def heading_of(land: Land, work: Shareable | None = None) -> Item:
    """What a JSON export says of itself: of one work, or of all that a Land has."""
    heading = {"version": VERSION, "land": land.name, "game": land.game}
    if work:
        heading |= {"id": work.lasting_id, "name": work.name, "description": work.description}
    return heading


def read_document(text: str, key: str, noun: str) -> Document:
    """`key` names the array. Raises Refused."""
    try:
        found = json.loads(text, parse_int=str, parse_float=str, parse_constant=str)
    except (ValueError, RecursionError):
        raise Refused(f"What is at that address is not a {noun} in JSON.") from None
    found = found if isinstance(found, dict) else {key: found}
    version = line_in(found, "version") or str(VERSION)
    if version != str(VERSION):
        raise Refused(
            f"It is in version {quoted(version)} of the format, and this site reads {VERSION}."
            " If that is newer, ask your Administrator to upgrade this site."
        )
    items, withdrawn = found.get(key), found.get("withdrawn")
    if not (isinstance(items, list) and all(isinstance(item, dict) for item in items)):
        raise Refused(f"The JSON at that address is not a {noun}: it has no array of “{key}”.")
    return Document(
        lasting_id=id_in(found),
        name=line_in(found, "name")[:NAME_LIMIT].strip(),
        description=text_in(found, "description")[:DESCRIPTION_LIMIT],
        land=line_in(found, "land")[:CREDIT_LIMIT].strip(),
        game=line_in(found, "game"),
        items=items,
        withdrawn=set(map(str, withdrawn)) if isinstance(withdrawn, list) else set(),
    )


def text_in(item: Item, name: str) -> str:
    value = item.get(name)
    if not isinstance(value, str | None):
        raise Refused(f"“{name}” is neither text nor a number.")
    return unicodedata.normalize("NFC", _UNSEEN.sub("", value or "")).strip()


def line_in(item: Item, name: str) -> str:
    return " ".join(text_in(item, name).split())


def id_in(item: Item) -> str:
    found = line_in(item, "id")
    if found and not _ID.fullmatch(found):
        raise Refused(f"An id has up to {ID_LIMIT} letters and digits, unlike {quoted(found)}.")
    return found


def id_for(name: str) -> str:
    """The id of something that its file gives none."""
    return "~" + hashlib.sha256(name.encode()).hexdigest()[:24]
