"""Notices as mail, in text and HTML."""

from collections.abc import Sequence
from dataclasses import dataclass
from zoneinfo import ZoneInfo

from django.conf import settings
from django.core.mail import EmailMultiAlternatives
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import dateformat, timezone
from django.utils.safestring import SafeString, mark_safe

from acts.notices.models import MailChoice
from acts.notices.wording import Worded
from acts.scenes.reading import VisiblePassage
from kh_site import clock, prose
from kh_site.jobs.mail import mail_domain


@dataclass(frozen=True)
class Part:
    """A part of a post, with its spoilers left out: mail cannot fold them."""

    label: str
    html: SafeString
    text: str


def letter(choice: MailChoice, address: str, item: Worded) -> EmailMultiAlternatives:
    notice = item.notice
    subject = notice.scene.title if notice.scene else item.title
    headers = {"Message-ID": f"<notice.{notice.public_id}@{mail_domain()}>"}
    if notice.scene:
        thread = f"<scene.{notice.scene.public_id}@{mail_domain()}>"
        headers |= {"In-Reply-To": thread, "References": thread}
    subject = f"[{notice.land}] {subject}" if notice.land else subject
    return _compose(choice, address, subject, headers, [item], heading="", more=0)


def digest(
    choice: MailChoice, address: str, items: Sequence[Worded], more: int
) -> EmailMultiAlternatives:
    today = timezone.localdate(clock.now(), _zone(choice))
    count = len(items) + more
    heading = f"Your digest for {dateformat.format(today, 'l j F')}"
    subject = f"{heading}: {count} notice{'s' if count > 1 else ''}"
    headers = {"Message-ID": f"<digest.{items[0].notice.public_id}@{mail_domain()}>"}
    return _compose(choice, address, subject, headers, items, heading=heading, more=more)


def _compose(
    choice: MailChoice,
    address: str,
    subject: str,
    headers: dict[str, str],
    items: Sequence[Worded],
    *,
    heading: str,
    more: int,
) -> EmailMultiAlternatives:
    unsubscribe = settings.SITE_URL + reverse("unsubscribe", args=[choice.token])
    context = {
        "site": settings.SITE_URL,
        "heading": heading,
        "items": [(item, [_part(passage) for passage in item.passages]) for item in items],
        "more": more,
        "unsubscribe": unsubscribe,
    }
    with timezone.override(_zone(choice)):
        text = render_to_string("acts/notices/mail/letter.txt", context)
        html = render_to_string("acts/notices/mail/letter.html", context)
    headers = headers | {
        "Auto-Submitted": "auto-generated",
        "List-Unsubscribe": f"<{unsubscribe}>",
        "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
    }
    message = EmailMultiAlternatives(" ".join(subject.split()), text, to=[address], headers=headers)
    message.attach_alternative(html, "text/html")
    return message


def _part(passage: VisiblePassage) -> Part:
    html = prose.for_mail(passage.html, settings.SITE_URL)
    label = "" if passage.private_to is None else passage.label
    return Part(label, mark_safe(html), prose.to_text(passage.html))


def _zone(choice: MailChoice) -> ZoneInfo:
    return ZoneInfo(choice.user.time_zone)
