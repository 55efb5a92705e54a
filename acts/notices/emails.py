"""Notices as mail, in text and HTML."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from django.conf import settings
from django.core.mail import EmailMultiAlternatives
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import dateformat, timezone
from django.utils.safestring import SafeString, mark_safe

from acts.notices.models import MailChoice
from acts.notices.reply_addresses import MARKER, reply_offer
from acts.notices.sending import held_until
from acts.notices.whole_turn import turn_before
from acts.notices.wording import Worded
from acts.scenes.models import Post
from acts.scenes.reading import VisiblePassage
from kh_site import clock, prose
from kh_site.jobs.mail import mail_domain
from kh_site.lands.viewer import Viewer

#: Asks mail programs to send no out-of-office reply.
AUTOMATIC = {"Auto-Submitted": "auto-generated", "X-Auto-Response-Suppress": "All"}
_BYLINES: dict[str, str] = {
    Post.Kind.ORDER: "{}’s order",
    Post.Kind.SAY: "{} says",
    Post.Kind.TALK: "{}, out of character",
}


@dataclass(frozen=True)
class Part:
    """A part of a post, with its spoilers left out: mail cannot fold them."""

    label: str
    html: SafeString
    text: str


class Item:
    """A notice with all that a mail says of it. Its words are read when it is made."""

    def __init__(self, viewer: Viewer, worded: Worded) -> None:
        self.worded, self.notice = worded, worded.notice
        self.parts = list(map(_part, worded.passages))
        turn, self.left_out = turn_before(viewer, worded.notice)
        self.turn = [
            (_BYLINES[one.post.kind].format(one.post.byline), list(map(_part, one.passages)))
            for one in turn
        ]
        self.reply = reply_offer(viewer, worded.notice.scene)
        self._posts = [one.post for one in turn] + list(filter(None, [worded.notice.post]))

    def held_until(self) -> datetime | None:
        """Ask after the words are read, so that an edit in between cannot slip out."""
        return max(filter(None, map(held_until, self._posts)), default=None)


def letter(choice: MailChoice, address: str, item: Item) -> EmailMultiAlternatives:
    notice = item.notice
    subject = notice.scene.title if notice.scene else item.worded.title
    headers = {"Message-ID": f"<notice.{notice.public_id}@{mail_domain()}>"}
    if notice.scene:
        thread = f"<scene.{notice.scene.public_id}@{mail_domain()}>"
        headers |= {"In-Reply-To": thread, "References": thread}
    subject = f"[{notice.land}] {subject}" if notice.land else subject
    message = _compose(choice, address, subject, headers, [item], heading="", more=0)
    message.reply_to = [item.reply.address] if item.reply else []
    return message


def digest(
    choice: MailChoice, address: str, items: Sequence[Item], more: int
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
    items: Sequence[Item],
    *,
    heading: str,
    more: int,
) -> EmailMultiAlternatives:
    unsubscribe = settings.SITE_URL + reverse("unsubscribe", args=[choice.token])
    context = {
        "site": settings.SITE_URL,
        "heading": heading,
        "items": items,
        "more": more,
        "unsubscribe": unsubscribe,
        "marker": MARKER,
        "reply": None if heading else items[0].reply,
    }
    with timezone.override(_zone(choice)):
        text = render_to_string("acts/notices/mail/letter.txt", context)
        html = render_to_string("acts/notices/mail/letter.html", context)
    headers = (
        headers
        | AUTOMATIC
        | {
            "List-Unsubscribe": f"<{unsubscribe}>",
            "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
        }
    )
    message = EmailMultiAlternatives(" ".join(subject.split()), text, to=[address], headers=headers)
    message.attach_alternative(html, "text/html")
    return message


def _part(passage: VisiblePassage) -> Part:
    html = prose.for_mail(passage.html, settings.SITE_URL)
    label = "" if passage.private_to is None else passage.label
    return Part(label, mark_safe(html), prose.to_text(passage.html))


def _zone(choice: MailChoice) -> ZoneInfo:
    return ZoneInfo(choice.user.time_zone)
