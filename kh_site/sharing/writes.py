"""Share, follow, copy and let go: the same for a difficulty list as for a species."""

from collections.abc import Sequence
from itertools import count
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet

from kh_site.accounts.models import User
from kh_site.lands import games
from kh_site.lands.access import require_creator
from kh_site.lands.models import Land
from kh_site.sharing.kinds import Kind, every_kind, kind_of
from kh_site.sharing.models import NAME_LIMIT, Audience, Remote, Shareable, Work


@transaction.atomic
def share(*, actor: User, work: Shareable, audience: str, lands: Sequence[Land] = ()) -> None:
    """Say who finds a work in the library. A follower who is left out keeps what it had."""
    require_owner(actor, work)
    lock(work)
    if work.is_followed:
        raise ValidationError(f"Only {work.credit} can share this. Share a copy instead.")
    chosen = {land.pk for land in lands if audience == Audience.CHOSEN} - {work.land_id}
    if audience == Audience.CHOSEN and not chosen:
        raise ValidationError({"lands": "Choose at least one Land."})
    work.audience = Audience(audience)
    work.save(update_fields=["audience"])
    work.shared_with.set(chosen)
    if audience != Audience.ALL:
        for follower in _followers(work).exclude(land__in=chosen):
            cut_loose(follower)


@transaction.atomic
def follow(*, actor: User, land: Land, source: Work) -> Work:
    _require_offer(actor, land, source)
    if source.land_id == land.pk:
        raise ValidationError(f"{land} cannot follow its own work.")
    kind = kind_of(source)
    following: Work | None = _followers(source).filter(land=land).first()
    if following:
        return following
    work: Work = follower_of(kind, land, source.lasting_id) or kind.works().create(land=land)
    lock(work)
    cut_loose(work)
    work.source, work.source_key = source, source.lasting_id
    take_wording(work, source.name, source.description, kind.land_of(source).name)
    kind.fill(source, work, actor)
    return work


@transaction.atomic
def copy(*, actor: User, land: Land, source: Work) -> Work:
    _require_offer(actor, land, source)
    kind = kind_of(source)
    work: Work = kind.works().create(land=land)
    take_wording(work, source.name, source.description, kind.land_of(source).name)
    kind.fill(source, work, actor)
    return work


@transaction.atomic
def stop_following(*, actor: User, work: Shareable) -> None:
    """It stays, as the Land's own copy."""
    require_owner(actor, work)
    lock(work)
    cut_loose(work)


@transaction.atomic
def describe(*, actor: User, work: Shareable, name: str, description: str) -> None:
    land = require_owner(actor, work)
    lock(work)
    require_free_name(kind_of(work).names_in(land).exclude(pk=work.pk), name)
    work.name, work.description = name, description
    work.save(update_fields=["name", "description"])
    for follower in _followers(work).select_for_update().order_by("pk"):
        take_wording(follower, name, description, land.name)


def land_renamed(*, land: Land) -> None:
    """Credit the Land's followers with its new name."""
    for kind in every_kind().values():
        followers = kind.works().filter(source__in=kind.works().filter(land=land))
        for follower in followers.select_for_update().order_by("pk"):
            take_wording(follower, follower.source.name, follower.source.description, land.name)


def follower_of(kind: Kind[Work], land: Land, lasting_id: str) -> Work | None:
    """The Land's work that follows this one or once did, unless it is now shared as their own."""
    works = kind.works().filter(land=land, source_key=lasting_id, link_token="")
    return works.filter(audience=Audience.NOBODY).order_by("-pk").first()


def take_wording(work: Shareable, name: str, description: str, credit: str) -> None:
    """Save a follower or a copy with its source's wording, but for what it has worded itself."""
    kind = kind_of(work)
    if work.name == work.given.get("name", ""):
        others = kind.names_in(kind.land_of(work)).exclude(pk=work.pk)
        if name.casefold() in _names(others):
            name = free_name(others, f"{name} ({credit})"[:NAME_LIMIT])
        work.name = work.given["name"] = name
    if work.description == work.given.get("description", ""):
        work.description = work.given["description"] = description
    work.credit = credit
    work.save()


def cut_loose(follower: Shareable) -> None:
    """End its following, for a write that has checked its actor."""
    if follower.is_followed:
        kind_of(follower).cut_loose(follower)
        _outdate_previews(follower)
        Remote.objects.filter(pk=follower.remote_id or 0).delete()
        follower.source = follower.remote = None
        follower.save(update_fields=["source", "remote"])


def discard(work: Shareable) -> None:
    """Delete a work, for a write that has checked its actor. Followers keep what they had."""
    for follower in _followers(work):
        cut_loose(follower)
    Remote.objects.filter(pk=work.remote_id or 0).delete()
    work.delete()


def lock(work: Shareable) -> None:
    """Read a work afresh, and make other writers to it wait."""
    fresh: Any = kind_of(work).works().select_for_update()
    work.refresh_from_db(from_queryset=fresh)


def require_owner(actor: User, work: Shareable) -> Land:
    if work.land_id is None:
        raise PermissionDenied("What comes with the site cannot be changed.")
    land = kind_of(work).land_of(work)
    require_creator(actor, land)
    return land


def require_free_name(others: QuerySet[Any], name: str) -> None:
    if name.casefold() in _names(others):
        raise ValidationError({"name": f"This Land already has one called “{name}”."})


def free_name(others: QuerySet[Any], name: str) -> str:
    taken = _names(others)
    names = (name if n == 1 else f"{name[: NAME_LIMIT - 6]} {n}" for n in count(1))
    return next(each for each in names if each.casefold() not in taken)


def _outdate_previews(follower: Shareable) -> None:
    """Empty the work's previews: once it stops following, none can be known to be newer."""
    kind = kind_of(follower)
    in_use = kind.works().exclude(remote=None).values("remote")
    previews = Remote.objects.filter(land=kind.land_of(follower), kind=kind.key)
    # A file that has no id is known by its address.
    same = Q(url=follower.remote.url if follower.remote else "")
    if follower.source_key:
        same |= Q(waiting__contains=follower.source_key)
    previews.filter(same).exclude(pk__in=in_use).update(
        waiting="", digest="", trouble=f"This preview may be older than your “{follower}”."
    )


def _names(works: QuerySet[Any]) -> set[str]:
    return {name.casefold() for name in works.values_list("name", flat=True)}


def _followers(work: Shareable) -> QuerySet[Any]:
    return kind_of(work).works().filter(source=work)


def _require_offer(actor: User, land: Land, source: Shareable) -> None:
    require_creator(actor, land)
    lock(source)
    kind = kind_of(source)
    if not kind.works().offered_to([land.pk]).filter(pk=source.pk).exists():
        raise PermissionDenied(f"That has not been shared with {land}.")
    if (game := kind.land_of(source).game) != land.game:
        theirs, ours = games.find(game).title, land.rules.title
        raise ValidationError(f"This {kind.noun} is for {theirs}, and {land} plays {ours}.")
