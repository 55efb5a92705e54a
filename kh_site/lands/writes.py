from collections.abc import Collection
from itertools import count

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import F
from django.utils.text import slugify

from kh_site import prose
from kh_site.accounts.models import User
from kh_site.accounts.policy import may_found_land
from kh_site.lands import games
from kh_site.lands.access import require_creator
from kh_site.lands.models import Invitation, Land, Membership, version_of
from kh_site.lands.standing import settle_standing
from kh_site.lands.viewer import Role, Viewer
from kh_site.moderation.log import record
from kh_site.prose.names import fold
from kh_site.unlocked import unlocked_if_long
from kh_site.web.versions import CHANGED, check_version

# These name pages under /lands/.
RESERVED_SLUGS = {"new"}


@transaction.atomic
def found_land(
    *, actor: User, name: str, game: str = games.DEFAULT, premise: str = "", is_public: bool = False
) -> Land:
    if not may_found_land(actor):
        raise PermissionDenied("The Administrator has not let you found a Land.")
    land = Land.objects.create(
        slug=free_slug(name),
        name=name,
        game=games.find(game).key,
        keeper=actor,
        premise=premise,
        is_public=is_public,
    )
    Membership.objects.create(land=land, user=actor, role=Role.CREATOR)
    return land


@transaction.atomic
def describe_land(
    *,
    actor: User,
    land: Land,
    name: str,
    premise: str,
    description: str,
    content_notes: str,
    turns_per_week: int,
    takes_players: bool,
    is_public: bool,
    seen: str | None = None,
    narrator: str | None = None,
) -> None:
    """`seen` is the version of the description that the Creator opened."""
    require_creator(actor, land)
    _lock(land)
    if seen == version_of(description):
        description = land.description  # they left it alone, and another may not have
    elif description != land.description:
        check_version(seen, land.description_version, CHANGED, now=land.description)
    try:
        html = unlocked_if_long(prose.render, description)
    except prose.ProseError as error:
        raise ValidationError({"description": str(error)}) from error
    Land.objects.filter(pk=land.pk).update(
        name=name,
        premise=premise,
        description=description,
        description_html=html,
        content_notes=content_notes,
        narrator=F("narrator") if narrator is None else narrator,
        turns_per_week=turns_per_week,
        takes_players=takes_players,
        is_public=is_public,
    )
    is_renamed = name != land.name
    land.refresh_from_db()
    if is_renamed:
        settle_standing("land_renamed", land=land)


@transaction.atomic
def invite(*, actor: User, land: Land, role: Role) -> Invitation:
    require_creator(actor, land)
    return Invitation.objects.create(land=land, role=role, created_by=actor)


@transaction.atomic
def revoke_invitation(*, actor: User, invitation: Invitation) -> None:
    require_creator(actor, invitation.land)
    invitation.delete()


@transaction.atomic
def accept_invitation(*, actor: User, invitation: Invitation) -> Membership:
    if not Invitation.objects.live().select_for_update().filter(pk=invitation.pk).first():
        raise ValidationError("This invitation has lapsed. Ask a Creator for a new one.")
    membership, is_new = Membership.objects.get_or_create(
        land=invitation.land, user=actor, defaults={"role": invitation.role}
    )
    if invitation.role == Role.CREATOR and (is_new or membership.role != Role.CREATOR):
        membership.role = Role.CREATOR
        membership.save(update_fields=["role"])
        invitation.delete()
    if is_new:
        settle_standing("member_joined", actor=actor, land=invitation.land, user=actor)
    return membership


@transaction.atomic
def admit_player(
    *, actor: User, land: Land, user: User, gives_back: Collection[int] = ()
) -> Membership:
    """A former member's Characters become NPCs, but for those whose ids are in `gives_back`."""
    require_creator(actor, land)
    membership, is_new = Membership.objects.get_or_create(
        land=land, user=user, defaults={"role": Role.PLAYER}
    )
    if is_new:
        settle_standing("member_joined", actor=actor, land=land, user=user, gives_back=gives_back)
    return membership


def may_remove(viewer: Viewer, membership: Membership) -> bool:
    """Anyone but the keeper may leave. Creators remove Players, and the keeper removes Creators."""
    land = membership.land
    if viewer.user is None or membership.user_id == land.keeper_id:
        return False
    is_above = viewer.runs(land) and membership.role == Role.PLAYER
    return is_above or viewer.user.pk in (membership.user_id, land.keeper_id)


@transaction.atomic
def remove_member(*, actor: User, membership: Membership) -> None:
    """Take someone out of a Land, or leave it. Their posts and Characters stay."""
    land = membership.land
    _lock(land)
    if membership.user_id == land.keeper_id:
        raise ValidationError("Hand the Land to another Creator first.")
    if not may_remove(Viewer(actor), membership):
        raise PermissionDenied("That member is not yours to remove.")
    links = Invitation.objects.filter(land=land)
    # Someone who is put out may hold any link made so far, and could walk back in with it.
    (links.filter(created_by=actor) if membership.user_id == actor.pk else links).delete()
    if not land.memberships.filter(pk=membership.pk).delete()[0]:
        return
    if membership.user_id != actor.pk:
        record(actor=actor, action="removed", subject=membership.user, land=land)
    settle_standing("member_left", actor=actor, land=land, user=membership.user)


@transaction.atomic
def hand_over_land(*, actor: User, land: Land, heir: User) -> None:
    """The Administrator may do it too, for a Land whose keeper has vanished."""
    _lock(land)
    if actor.pk != land.keeper_id and not actor.is_administrator:
        raise PermissionDenied("Only the Land’s keeper may hand it over.")
    if not land.memberships.filter(user=heir, role=Role.CREATOR).exists():
        raise ValidationError(f"Invite {heir} as a Creator first.")
    if not heir.is_active:
        raise ValidationError(f"{heir} can no longer sign in.")
    record(actor=actor, action="handed the Land to", subject=heir, land=land)
    land.keeper = heir
    land.save(update_fields=["keeper"])
    settle_standing("land_handed_over", actor=actor, land=land)


def _lock(land: Land) -> None:
    land.refresh_from_db(from_queryset=Land.objects.select_for_update(no_key=True))


def free_slug(name: str) -> str:
    stem = slugify(fold(name))[:50].strip("-") or "land"
    taken = {*Land.objects.filter(slug__startswith=stem).values_list("slug", flat=True)}
    candidates = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(slug for slug in candidates if slug not in taken | RESERVED_SLUGS)
