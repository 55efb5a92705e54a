"""Preview, follow, copy and refresh a work on another site. Fetching is outside any transaction."""

import re
from datetime import datetime, timedelta
from functools import partial
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet

from kh_site import clock, outbound
from kh_site.accounts.models import User
from kh_site.jobs.outbox import Lane, enqueue, is_pending
from kh_site.lands.access import require_creator
from kh_site.lands.models import Land
from kh_site.memory import large_work
from kh_site.sharing.fetching import Offer, digest_of, fetch, read_offer, work_here
from kh_site.sharing.files.grid import Refused
from kh_site.sharing.kinds import Kind, every_kind, kind_of
from kh_site.sharing.links import TOKEN_BYTES
from kh_site.sharing.models import Remote, Shareable
from kh_site.sharing.writes import follower_of, lock, take_wording
from kh_site.unlocked import atomically, unlocked
from kh_site.web.versions import check_version

MOST_FOLLOWED = 50
PREVIEWS_KEPT = 5
REFRESH = "kh_site.sharing.tasks.refresh_followed"

_WITHOUT_SCHEME = re.compile(r"[\w.-]+\.\w+(:\d+)?/")
#: A site's link, as it may be pasted: without its last slash, or as one of its downloads.
_LINK = re.compile(rf"(.+/shared/(\w+)/[0-9a-f]{{{2 * TOKEN_BYTES}}})(/(export\.(csv|xlsx))?)?")


class StalePreview(ValidationError):
    """The Land has read the work since this preview did."""


@transaction.atomic
def add_address(*, actor: User, land: Land, kind: Kind[Any], url: str) -> Remote:
    """Note an address to preview. `refresh` then fetches it. A link says its own kind."""
    require_creator(actor, land)
    url = url.strip()
    url = f"https://{url}" if _WITHOUT_SCHEME.match(url) else url
    if link := _LINK.fullmatch(url):
        url, kind = f"{link[1]}/", every_kind().get(link[2], kind)
    if not kind.fits(land):
        raise ValidationError({"url": f"That is a {kind.noun}, and {land}’s game has none."})
    url = _checked(land, url)
    older = previews().filter(land=land).order_by("-pk").values_list("pk", flat=True)
    Remote.objects.filter(pk__in=list(older[PREVIEWS_KEPT - 1 :])).delete()
    return Remote.objects.create(land=land, kind=kind.key, url=url)


@transaction.atomic
def check_soon(*, actor: User, remote: Remote) -> None:
    require_creator(actor, remote.land)
    enqueue(REFRESH, {"remote": remote.pk}, lane=Lane.WEBHOOK, key=f"check:{remote.pk}")


@transaction.atomic
def preview_again(*, actor: User, remote: Remote) -> None:
    """Drop what a preview read, and fetch it afresh."""
    check_soon(actor=actor, remote=remote)
    previews().filter(pk=remote.pk).update(waiting="", digest="")


def is_being_checked(remote: Remote) -> bool:
    return is_pending(f"check:{remote.pk}")


def refresh(remote: Remote) -> None:
    """Fetch it, and bring its follower up to date. A failure is noted, and changes nothing else."""
    began = clock.now()
    try:
        text = fetch(remote)
        if digest_of(text) == remote.digest:
            atomically(partial(_store, remote, began, text, None))
        else:
            with large_work("tables"):
                atomically(partial(_store, remote, began, text, read_offer(remote, text)))
    except Refused as refusal:
        latest = Remote.objects.filter(pk=remote.pk).exclude(checked_at__range=_since(began))
        since = remote.trouble_since or began
        latest.update(checked_at=began, trouble=refusal.faults[0], trouble_since=since)


@transaction.atomic
def follow_remote(*, actor: User, remote: Remote, shown: str | None = None) -> Shareable:
    """Follow what was previewed. A work that follows it already, or once did, carries on."""
    kind, land = every_kind()[remote.kind], remote.land
    offer = _previewed(actor, remote, shown)
    work: Shareable = follower_of(kind, land, offer.lasting_id) or kind.works().create(land=land)
    lock(work)
    if work.source_id:
        raise ValidationError(f"{land} already follows this through the library, as “{work}”.")
    if not work.remote_id and followed().filter(land=land).count() >= MOST_FOLLOWED:
        raise ValidationError(f"A Land follows {MOST_FOLLOWED} links at most.")
    if Remote.objects.filter(pk=work.remote_id or 0, answered_at__gt=remote.answered_at).exists():
        raise StalePreview(f"“{work}” has been read since that preview, so nothing was changed.")
    earlier, work.remote = work.remote_id, remote
    work.source_key = offer.lasting_id
    take_wording(work, offer.name, offer.document.description, offer.credit)
    Remote.objects.filter(pk=earlier or 0).delete()
    if not kind.exchange.mass_retirement(offer.contents, work):
        _take(work, remote, offer)
    return work


@transaction.atomic
def copy_remote(*, actor: User, remote: Remote, shown: str | None = None) -> Shareable:
    kind, offer = every_kind()[remote.kind], _previewed(actor, remote, shown)
    work: Shareable = kind.works().create(land=remote.land)
    take_wording(work, offer.name, offer.document.description, offer.credit)
    kind.exchange.copy(offer.contents, work, actor)
    remote.delete()
    return work


@transaction.atomic
def accept_change(
    *, actor: User, remote: Remote, keeps_missing: bool, shown: str | None = None
) -> Shareable:
    """Take the change that waits. With `keeps_missing`, what it would retire stays as own."""
    require_creator(actor, remote.land)
    work = _locked_follower(remote)
    _lock(remote)
    if not (work and remote.waiting):
        raise ValidationError("No change is waiting any more.")
    check_version(shown, remote.digest, "It has changed again. Here is what would happen now.")
    offer = unlocked(read_offer, remote, remote.waiting)
    _take(work, remote, offer, keeps_missing=keeps_missing)
    enqueue(settings.NOTICE_TASKS["settle"], {"key": _notice_key(remote)})
    return work


def follower_at(remote: Remote) -> Shareable | None:
    return every_kind()[remote.kind].works().filter(remote=remote).first()


def previews() -> QuerySet[Remote]:
    remotes = Remote.objects.all()
    for kind in every_kind().values():
        remotes = remotes.exclude(pk__in=kind.works().exclude(remote=None).values("remote"))
    return remotes


def followed() -> QuerySet[Remote]:
    return Remote.objects.exclude(pk__in=previews()).order_by("pk")


def _checked(land: Land, url: str) -> str:
    if work := work_here(url):
        if work.land_id == land.pk:
            raise ValidationError({"url": f"That is {land}’s own link, to “{work}”."})
        return url
    try:
        plain = outbound.read_target(url, settings.ALLOW_FETCH).url
    except outbound.FetchError as error:
        raise ValidationError({"url": str(error)}) from None
    choice = unquote(urlsplit(url).fragment)
    return f"{plain}#{quote(choice, errors='replace')}" if choice else plain


def _store(remote: Remote, began: datetime, text: str, offer: Offer | None) -> None:
    work = _locked_follower(remote)
    latest = Remote.objects.exclude(checked_at__range=_since(began)).select_for_update()
    # It may have been dropped, or fetched again, while this fetch was under way.
    if not (fresh := latest.filter(pk=remote.pk).first()):
        return
    fresh.checked_at = fresh.answered_at = began
    fresh.trouble, fresh.trouble_since = "", None
    was_waiting = bool(fresh.waiting)
    if offer:
        fresh.waiting, fresh.digest = text, digest_of(text)
    if offer and work and not kind_of(work).exchange.mass_retirement(offer.contents, work):
        _take(work, fresh, offer)
        if was_waiting:
            enqueue(settings.NOTICE_TASKS["settle"], {"key": _notice_key(remote)})
        return
    fresh.save()
    if offer and work and not was_waiting:
        notice = {
            "land": remote.land_id,
            "title": f"A change to “{work}” would retire much of it, and waits for you",
            "url": remote.get_absolute_url(),
            "key": _notice_key(remote),
        }
        enqueue(settings.NOTICE_TASKS["send_to_creators"], notice)


def _take(work: Shareable, remote: Remote, offer: Offer, *, keeps_missing: bool = False) -> None:
    work.source_key = offer.lasting_id
    take_wording(work, offer.name, offer.document.description, offer.credit)
    kind_of(work).exchange.follow(offer.contents, work, keeps_missing=keeps_missing)
    remote.waiting = ""
    remote.save()


def _previewed(actor: User, remote: Remote, shown: str | None) -> Offer:
    require_creator(actor, remote.land)
    _lock(remote)
    if follower_at(remote) or not remote.waiting:
        raise ValidationError(remote.trouble or "That preview has been used. Paste the link again.")
    check_version(shown, remote.digest, "It has changed since you looked. Here it is now.")
    return unlocked(read_offer, remote, remote.waiting)


def _locked_follower(remote: Remote) -> Shareable | None:
    """Every writer locks the work before its address."""
    return every_kind()[remote.kind].works().filter(remote=remote).select_for_update().first()


def _lock(remote: Remote) -> None:
    try:
        remote.refresh_from_db(from_queryset=Remote.objects.select_for_update())
    except Remote.DoesNotExist:
        raise ValidationError("That link is no longer in use here. Paste it again.") from None


def _notice_key(remote: Remote) -> str:
    return f"remote:{remote.pk}"


def _since(began: datetime) -> tuple[datetime, datetime]:
    """Up to now only, so that a clock which was once ahead does not stop every later fetch."""
    return began + timedelta(microseconds=1), clock.now()
