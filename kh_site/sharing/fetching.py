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
from kh_site.sharing.links import TOKEN_BYTES, export_of, linked_work
from kh_site.sharing.models import NAME_LIMIT, Remote, Shareable

SECONDS = 15

#: The path of a site's link that ends too soon: before the end of its secret, or in "export.json".
_CUT_SHORT = re.compile(
    rf"/shared(/\w*(/[0-9a-f]{{0,{2 * TOKEN_BYTES - 1}}}/?)?)?$"
    rf"|/shared/\w+/[0-9a-f]{{{2 * TOKEN_BYTES}}}/(?!export\.json$)e[a-z.]*$"
)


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
        raise Refused(_cause_of(response, remote))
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


def _cause_of(response: outbound.Response, remote: Remote) -> str:
    status, site = response.status, remote.site
    is_new = remote.answered_at is None
    # A site answers a link that lacks its end with a redirect, which adds the last slash.
    is_missing = status == 404 or 300 <= status < 400
    if is_new and is_missing and _CUT_SHORT.search(urlsplit(remote.url).path):
        return "This link looks incomplete: its end may have been cut off. Copy all of it again."
    if "/accounts/login/" in response.headers.get("Location", ""):
        return (
            f"That page of {site} is for those who sign in there."
            " Ask its Creator to choose Share, then Make a link."
        )
    if status in (404, 410):
        why = "It may be incomplete, or it" if is_new else "It"
        return f"{site} has nothing at this link. {why} may have been revoked: ask for a new one."
    if 300 <= status < 400:
        return f"{site} redirects this link. Open it in a browser, and follow where it ends up."
    if status in (401, 403):
        return f"{site} does not let this site read the link (code {status})."
    return f"{site} answered with an error (code {status})."
