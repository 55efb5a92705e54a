"""Deleting an account without tearing the story: the row stays, with nothing personal in it."""

from collections.abc import Collection, Mapping

from allauth.account.models import EmailAddress
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet

from acts.chronicle.models import KEPT_FOR
from acts.leaving.standing import tell_if_no_creator
from acts.leaving.user_fields import LINKS, OnDelete
from acts.notices.sending import notify_creators
from characters.concepts.writes import forget_applicant
from kh_site import clock
from kh_site.accounts.models import Policy, User
from kh_site.accounts.sessions import end_sessions
from kh_site.jobs.models import Job, Lane
from kh_site.jobs.outbox import enqueue
from kh_site.lands.models import Land
from kh_site.lands.viewer import Role
from kh_site.lands.writes import hand_over_land
from kh_site.moderation.log import record

#: No chosen name has a space in it.
FORMER = "Former writer "


def heirs_of(land: Land) -> QuerySet[User]:
    """Who may be left a Land: its other Creators, or failing those its Players."""
    return _others_in(land, Role.CREATOR if has_another_creator(land) else Role.PLAYER)


def has_another_creator(land: Land) -> bool:
    return _others_in(land, Role.CREATOR).exists()


def is_last_administrator(user: User) -> bool:
    administrators = User.objects.filter(is_active=True, is_administrator=True)
    return list(administrators.values_list("pk", flat=True)[:2]) == [user.pk]


@transaction.atomic
def delete_account(*, actor: User, heirs: Mapping[str, User | None]) -> None:
    """`heirs` names the next keeper of each Land that they keep, by its slug."""
    # The lock that the administration takes, so two Administrators cannot both go at once.
    Policy.locked()
    actor.refresh_from_db()
    if not actor.is_active:
        return
    if is_last_administrator(actor):
        raise ValidationError("You are the site’s only Administrator. Make another one first.")
    kept = list(actor.kept_lands.select_for_update(no_key=True))
    for land in kept:
        _leave_to(heirs.get(land.slug), actor, land)
    forget_applicant(user=actor)
    _leave_every_land(actor, [land.pk for land in kept])
    _drop_waiting_mail(actor)
    end_sessions(actor)
    actor.exports.update(asked_at=clock.now() - KEPT_FOR)
    enqueue("acts.chronicle.tasks.clear_old_exports")
    for link in LINKS:
        if link.on_delete is OnDelete.ERASED:
            link.rows(actor).delete()
    _anonymise(actor)
    record(actor=actor, action="deleted their account")


def _others_in(land: Land, role: Role) -> QuerySet[User]:
    others = land.memberships.filter(role=role).exclude(user=land.keeper_id)
    return User.objects.filter(pk__in=others.values("user"), is_active=True).order_by("username")


def _leave_to(heir: User | None, actor: User, land: Land) -> None:
    if heir is None:
        if has_another_creator(land):
            raise ValidationError(f"Choose which Creator is to keep {land}.")
        Land.objects.filter(pk=land.pk).update(takes_players=False)
        return
    if not heirs_of(land).filter(pk=heir.pk).exists():
        raise ValidationError(f"{heir} can no longer be left {land}. Choose again.")
    land.memberships.filter(user=heir).update(role=Role.CREATOR)
    hand_over_land(actor=actor, land=land, heir=heir)


def _leave_every_land(user: User, kept: Collection[int]) -> None:
    """The members of the Lands that they `kept` have heard of the heir already."""
    left_behind = user.characters.filter(retired_at=None, land__memberships__user=user)
    for character in left_behind.select_related("land"):
        notify_creators(
            land=character.land,
            title=f"{character}’s Player has left the site",
            text="You can retire the Character, or hand them to another Player.",
            url=character.get_absolute_url(),
            but=user,
        )
    run = [one.land for one in user.memberships.filter(role=Role.CREATOR).select_related("land")]
    user.memberships.all().delete()
    for land in run:
        title, url = f"A Creator of {land} has left the site", f"/lands/{land.slug}/members/"
        if land.pk not in kept:
            notify_creators(land=land, title=title, url=url)
        tell_if_no_creator(user, land, f"The Creator of {land} has left the site")


def _drop_waiting_mail(user: User) -> None:
    others = EmailAddress.objects.filter(user=user).values_list("email", flat=True)
    addresses = {user.email, *others}
    for job in Job.objects.filter(lane=Lane.MAIL, arguments__has_key="message"):
        if addresses & set(job.arguments["message"]["to"]):
            job.delete()


def _anonymise(user: User) -> None:
    """A blank row under the same id, so a field added to User later is wiped with the rest."""
    number = User.objects.filter(username__startswith=FORMER).count() + 1
    blank = User(pk=user.pk, username=f"{FORMER}{number}", is_active=False)
    blank.set_unusable_password()
    blank.save(force_update=True)
    user.refresh_from_db()
