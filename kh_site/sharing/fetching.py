"""Gets the file at a followed address, and reads it. Nothing here writes to the database."""

import hashlib
import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote, urlsplit

from django.conf import settings

from kh_site import outbound
from kh_site.sharing.documents import MAX_BYTES, Document, id_for, read_document
from kh_site.sharing.files.grid import Refused, quoted
from kh_site.sharing.kinds import Kind, every_kind
from kh_site.sharing.links import export_of, linked_work
from kh_site.sharing.models import NAME_LIMIT, Remote, Shareable

SECONDS = 15


@dataclass(frozen=True)
class Offer:
    """A work on another site, read and found sound."""

    document: Document
    contents: Any
    lasting_id: str
    name: str
    #: It always ends with the site, so no file can pass for a Land of this one.
    credit: str


def fetch(remote: Remote) -> str:
    """Raises Refused, with a cause for a Creator to read."""
    if work := work_here(remote.url):
        return export_of(work)
    try:
        response = outbound.request(
            "GET",
            remote.url,
            headers={"Accept": "application/json, */*;q=0.1"},
            seconds=SECONDS,
            most_bytes=MAX_BYTES,
        )
    except outbound.FetchError as error:
        raise Refused(str(error)) from None
    if response.status != 200:
        raise Refused(_cause_of(response, remote.site))
    try:
        return response.body.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Refused("What is at that address is not JSON in UTF-8.") from None


def read_offer(remote: Remote, text: str) -> Offer:
    """Raises Refused."""
    kind = every_kind()[remote.kind]
    document = read_document(text, kind.exchange.columns.key, kind.noun)
    if document.game and document.game != remote.land.game:
        ours = remote.land.rules.title
        raise Refused(f"It is for the game {quoted(document.game)}, and this Land plays {ours}.")
    choice = unquote(urlsplit(remote.url).fragment)
    document, contents = kind.exchange.read(document, choice)
    return Offer(
        document,
        contents,
        lasting_id=document.lasting_id or id_for(remote.url),
        name=document.name or f"From {remote.site}"[:NAME_LIMIT],
        credit=f"{document.land} at {remote.site}" if document.land else remote.site,
    )


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def work_here(url: str) -> Shareable | None:
    """The work, if this is one of this site's own links. A site may be unable to call itself."""
    found = re.match(rf"{re.escape(settings.SITE_URL)}/shared/(\w+)/(\w+)", url, re.ASCII)
    kind: Kind[Any] | None = every_kind().get(found[1]) if found else None
    return linked_work(kind, found[2]) if found and kind else None


def _cause_of(response: outbound.Response, site: str) -> str:
    status = response.status
    if "/accounts/login/" in response.headers.get("Location", ""):
        return (
            f"That page of {site} is for those who sign in there."
            " Ask its Creator to choose Share, then Make a link."
        )
    if status in (404, 410):
        return f"{site} has nothing at this link. It may have been revoked: ask for a new one."
    if 300 <= status < 400:
        return f"{site} redirects this link. Open it in a browser, and follow where it ends up."
    if status in (401, 403):
        return f"{site} does not let this site read the link (code {status})."
    return f"{site} answered with an error (code {status})."
