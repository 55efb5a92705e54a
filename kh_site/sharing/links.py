"""The link by which other sites read a work. Whoever has it may read, until it is revoked."""

import secrets
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.urls import reverse

from kh_site.accounts.models import User
from kh_site.sharing.documents import heading_of
from kh_site.sharing.files.writing import as_json
from kh_site.sharing.kinds import Kind, kind_of
from kh_site.sharing.models import Shareable
from kh_site.sharing.writes import lock, require_owner
from kh_site.web.versions import check_version, version_of

TOKEN_BYTES = 16


@transaction.atomic
def make_link(*, actor: User, work: Shareable) -> str:
    """A work has one link at a time, so this gives the one that it has, if any."""
    require_owner(actor, work)
    lock(work)
    if work.is_followed:
        raise ValidationError(f"Only {work.credit} can share this. Share a copy instead.")
    if not work.link_token:
        work.link_token = secrets.token_hex(TOKEN_BYTES)
        work.save(update_fields=["link_token"])
    return link_of(work)


@transaction.atomic
def revoke_link(*, actor: User, work: Shareable, shown: str | None = None) -> None:
    require_owner(actor, work)
    lock(work)
    if work.link_token:
        news = "A new link was made after you opened this page, and it has not been revoked."
        check_version(shown, version_of(work.link_token), news)
        work.link_token = ""
        work.save(update_fields=["link_token"])


def link_of(work: Shareable) -> str:
    if not work.link_token:
        return ""
    return settings.SITE_URL + reverse("linked", args=[kind_of(work).key, work.link_token])


def linked_work(kind: Kind[Any], token: str) -> Shareable | None:
    return kind.works().exclude(link_token="").filter(link_token=token).first()


def export_of(work: Shareable) -> str:
    return encoded_export_of(work).decode()


def encoded_export_of(work: Shareable) -> bytes:
    """The JSON that other sites follow."""
    kind = kind_of(work)
    return as_json(heading_of(kind.land_of(work), work) | kind.exchange.as_json(work))
