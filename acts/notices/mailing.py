"""When notices are mailed. What a mail says is decided as it leaves, never as it is queued."""

from zoneinfo import ZoneInfo

from django.db import transaction

from acts.notices import emails
from acts.notices.models import MailChoice, Notice, NoticeQuerySet
from acts.notices.wording import notices_of, worded
from kh_site import clock
from kh_site.accounts.addresses import address_to_write_to, awaits_confirmation
from kh_site.accounts.models import User
from kh_site.jobs.mail import deliver
from kh_site.jobs.outbox import Lane, Later, enqueue
from kh_site.lands.viewer import Viewer

#: A digest gives this many notices in full, and counts the rest.
DIGEST_LIMIT = 40


@transaction.atomic
def choose_mail(*, actor: User, mode: str, digest_hour: int | None = None) -> None:
    choice, _ = MailChoice.objects.get_or_create(user=actor)
    if mode != choice.mode and mode != MailChoice.Mode.DAILY:
        actor.notices.filter(awaits_mail=True).update(awaits_mail=False)
    choice.mode = mode
    choice.digest_hour = choice.digest_hour if digest_hour is None else digest_hour
    choice.save(update_fields=["mode", "digest_hour"])


def misses_mail(user: User) -> bool:
    """Whether only a confirmation stands between them and the mail that they have chosen."""
    return (
        awaits_confirmation(user)
        and not MailChoice.objects.filter(user=user, mode=MailChoice.Mode.NONE).exists()
    )


def mail_one(notice_id: int) -> None:
    waiting = Notice.objects.filter(pk=notice_id, awaits_mail=True)
    if (user := User.objects.filter(notices__in=waiting).first()) is None:
        return
    choice, _ = MailChoice.objects.get_or_create(user=user)
    if choice.mode == MailChoice.Mode.DAILY:
        return
    viewer, address = Viewer(user), address_to_write_to(user)
    if address and choice.mode == MailChoice.Mode.AT_ONCE:
        for one in worded(viewer, list(_worth_mailing(user).filter(pk=notice_id))):
            item = emails.Item(viewer, one)
            if until := item.held_until():
                raise Later(until)
            deliver(emails.letter(choice, address, item))
    waiting.update(awaits_mail=False)


def queue_digests() -> None:
    """Queue a digest for each reader whose hour has come, once for each date on their calendar.

    An hour that the clocks skip has come once it is past. One that they repeat has one date.
    """
    daily = MailChoice.objects.filter(mode=MailChoice.Mode.DAILY, user__is_active=True)
    fields = ("user", "user__time_zone", "digest_hour", "last_digest_on")
    for user, zone, hour, last_on in daily.values_list(*fields):
        local = clock.now().astimezone(ZoneInfo(zone))
        if local.hour < hour or (last_on and last_on >= local.date()):
            continue
        with transaction.atomic():
            if daily.filter(user=user, last_digest_on=last_on).update(last_digest_on=local.date()):
                task = "acts.notices.tasks.mail_digest"
                enqueue(task, {"user": user}, lane=Lane.MAIL, key=f"digest:{user}")


def mail_digest(user_id: int) -> None:
    choice = MailChoice.objects.filter(user=user_id, mode=MailChoice.Mode.DAILY).first()
    if choice is None:
        return
    user = choice.user
    waiting = user.notices.filter(awaits_mail=True)
    if (newest := waiting.order_by("pk").values_list("pk", flat=True).last()) is None:
        return
    notices = _worth_mailing(user).filter(pk__lte=newest).order_by("sent_at", "pk")
    viewer = Viewer(user)
    items = [emails.Item(viewer, one) for one in worded(viewer, list(notices[:DIGEST_LIMIT]))]
    too_fresh = [item.notice.pk for item in items if item.held_until()]
    items = [item for item in items if item.notice.pk not in too_fresh]
    # Each scene's story is told in order, and in one place.
    scenes = [item.notice.scene_id for item in items]
    items.sort(key=lambda item: scenes.index(item.notice.scene_id))
    if items and (address := address_to_write_to(user)):
        deliver(emails.digest(choice, address, items, max(0, notices.count() - DIGEST_LIMIT)))
    waiting.filter(pk__lte=newest).exclude(pk__in=too_fresh).update(awaits_mail=False)


def _worth_mailing(user: User) -> NoticeQuerySet:
    notices = notices_of(Viewer(user)).filter(awaits_mail=True)
    if user.absences.everywhere().current().exists():
        return notices.exclude(kind=Notice.Kind.REMINDER)
    return notices
