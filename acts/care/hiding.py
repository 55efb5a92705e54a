"""Hiding a post from everyone but its writer and the Creators, and restoring it.

The Creators' hide and the Administrator's are separate, and a post is hidden while either stands.
"""

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction

from acts.care.models import Report, ReportQuerySet
from acts.notices import events
from acts.notices.sending import notify
from acts.scenes.models import Post, ReadMark
from acts.scenes.models.read_mark import Span
from acts.scenes.writes import lock
from kh_site import clock
from kh_site.accounts.models import User
from kh_site.lands.access import require_creator
from kh_site.moderation.access import require_administrator
from kh_site.moderation.log import record

LIFTED = "lifted one of two hides on"


@transaction.atomic
def hide_post(*, actor: User, post: Post, reason: str = "") -> None:
    require_creator(actor, post.scene.land)
    _lock(post)
    # Another Creator may have been quicker, and this one's reason is still worth keeping.
    if reason or not is_hidden_by_creators(post):
        _holding(post).update(creators_hid_too=True)
        _set_hidden(post, True)
        _tell(actor, post, "hid", "was hidden", reason)


@transaction.atomic
def restore_post(*, actor: User, post: Post, reason: str = "") -> None:
    require_creator(actor, post.scene.land)
    _lock(post)
    is_held = is_hidden_by_administrator(post)
    if is_held and not is_hidden_by_creators(post):
        raise ValidationError("The Administrator hid this post, and only they can restore it.")
    if is_held:
        _holding(post).update(creators_hid_too=False)
        _tell(actor, post, LIFTED, "is now hidden only by the Administrator", reason)
    elif post.hidden_at or reason:
        _set_hidden(post, False)
        _tell(actor, post, "restored", "was restored", reason)


@transaction.atomic
def hide_reported_post(*, actor: User, report: Report, reason: str = "") -> None:
    """The Administrator's one power inside a Land: over a post that was reported to them."""
    _require_sent_to(actor, report)
    post = report.post
    _lock(post)
    if reason or not is_hidden_by_administrator(post):
        Report.objects.filter(pk=report.pk).update(
            keeps_post_hidden=True, creators_hid_too=is_hidden_by_creators(post)
        )
        _set_hidden(post, True)
        _tell(actor, post, "hid", "was hidden", reason)
        record(actor=actor, action="hid a reported post by", subject=post.author, reason=reason)


@transaction.atomic
def restore_reported_post(*, actor: User, report: Report, reason: str = "") -> None:
    _require_sent_to(actor, report)
    post = report.post
    _lock(post)
    stays_hidden = is_hidden_by_creators(post)
    if not _holding(post).update(keeps_post_hidden=False, creators_hid_too=False):
        return
    _set_hidden(post, stays_hidden)
    if stays_hidden:
        _tell(actor, post, LIFTED, "is now hidden only by the Creators", reason)
    else:
        _tell(actor, post, "restored", "was restored", reason)
    record(actor=actor, action="restored a reported post by", subject=post.author, reason=reason)


def is_hidden_by_administrator(post: Post) -> bool:
    return _holding(post).exists()


def is_hidden_by_creators(post: Post) -> bool:
    if post.hidden_at is None:
        return False
    return not _holding(post).filter(creators_hid_too=False).exists()


def _holding(post: Post) -> ReportQuerySet:
    return Report.objects.filter(post=post, keeps_post_hidden=True)


def _require_sent_to(actor: User, report: Report) -> None:
    require_administrator(actor)
    if report.to != Report.To.ADMINISTRATOR:
        raise PermissionDenied("That report was sent to the Land’s Creators.")


def _lock(post: Post) -> None:
    lock(post.scene)
    post.refresh_from_db(fields=["hidden_at"])


def _set_hidden(post: Post, is_hidden: bool) -> None:
    if bool(post.hidden_at) != is_hidden:
        post.hidden_at = clock.now() if is_hidden else None
        post.save(update_fields=["hidden_at"])
        if not is_hidden:
            # Those who read on while it was hidden have never been shown it.
            ReadMark.objects.covering(post).make_unread(Span.of(post.posted_at))
        events.post_changed(post)


def _tell(actor: User, post: Post, verb: str, news: str, reason: str) -> None:
    """A line in the Land's log, and a notice for the writer."""
    link = post.get_absolute_url()
    record(
        actor=actor,
        action=f"{verb} a post by",
        subject=post.author,
        land=post.scene.land,
        reason=reason,
        link=link,
    )
    if post.author_id != actor.pk:
        title = f"Your post in {post.scene} {news}"
        notify(to=[post.author], title=title, text=reason, url=link, scene=post.scene)
