"""What the Administrator may do with jobs. One that is running is left alone."""

from functools import partial

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.mail import send_mail
from django.db import transaction

from kh_site import clock
from kh_site.accounts.models import User
from kh_site.jobs.models import JobQuerySet, Lane
from kh_site.jobs.waking import wake
from kh_site.moderation.access import require_administrator


@transaction.atomic
def retry_jobs(*, actor: User, jobs: JobQuerySet) -> int:
    require_administrator(actor)
    for lane in Lane:
        transaction.on_commit(partial(wake, lane))
    return jobs.troubled().update(failed_at=None, attempts=0, run_at=clock.now())


@transaction.atomic
def discard_jobs(*, actor: User, jobs: JobQuerySet) -> int:
    require_administrator(actor)
    return jobs.troubled().delete()[0]


@transaction.atomic
def send_test_mail(*, actor: User) -> None:
    """It holds no secret, so their address need not be confirmed."""
    require_administrator(actor)
    if not settings.MAIL_IS_SET_UP:
        raise ValidationError("This site has no mail server. Set EMAIL_URL.")
    if not actor.email:
        raise ValidationError("Your account has no e-mail address. Add one under Your account.")
    text = (
        f"Your site can send mail. Links in its mail lead to {settings.SITE_URL}/\n\n"
        "If that is not the address that your Players use, set KH_SITE_URL.\n"
    )
    send_mail("A test from Kingdoms and Honor", text, None, [actor.email])
