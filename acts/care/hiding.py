"""Hiding a post from everyone but its writer and the Creators, and restoring it."""

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction

from acts.care.models import Report
from acts.notices import events
from acts.notices.sending import notify
from acts.scenes.models import Post
from acts.scenes.writes import lock
from kh_site import clock
from kh_site.accounts.models import User
from kh_site.lands.access import require_creator
from kh_site.moderation.access import require_administrator
from kh_site.moderation.log import record


@transaction.atomic
def hide_post(*, actor: User, post: Post, reason: str = "") -> None:
    require_creator(actor, post.scene.land)
    _set_hidden(actor, post, True, reason)


@transaction.atomic
def restore_post(*, actor: User, post: Post, reason: str = "") -> None:
    require_creator(actor, post.scene.land)
    lock(post.scene)
    if is_hidden_by_administrator(post):
        raise ValidationError("The Administrator hid this post, and only they can restore it.")
    _set_hidden(actor, post, False, reason)


@transaction.atomic
def hide_reported_post(*, actor: User, report: Report, reason: str = "") -> None:
    """The Administrator's one power inside a Land: over a post that was reported to them."""
    _require_sent_to(actor, report)
    _set_hidden(actor, report.post, True, reason)
    if Report.objects.filter(pk=report.pk, keeps_post_hidden=False).update(keeps_post_hidden=True):
        record(actor=actor, action="hid a reported post by", subject=report.post.author)


@transaction.atomic
def restore_reported_post(*, actor: User, report: Report, reason: str = "") -> None:
    _require_sent_to(actor, report)
    lock(report.post.scene)
    if report.post.reports.filter(keeps_post_hidden=True).update(keeps_post_hidden=False):
        _set_hidden(actor, report.post, False, reason)
        record(actor=actor, action="restored a reported post by", subject=report.post.author)


def is_hidden_by_administrator(post: Post) -> bool:
    return post.reports.filter(keeps_post_hidden=True).exists()


def _require_sent_to(actor: User, report: Report) -> None:
    require_administrator(actor)
    if report.to != Report.To.ADMINISTRATOR:
        raise PermissionDenied("That report was sent to the Land’s Creators.")


def _set_hidden(actor: User, post: Post, is_hidden: bool, reason: str) -> None:
    lock(post.scene)
    post.refresh_from_db(fields=["hidden_at"])
    if bool(post.hidden_at) == is_hidden:
        return
    post.hidden_at = clock.now() if is_hidden else None
    post.save(update_fields=["hidden_at"])
    verb, link = "hid" if is_hidden else "restored", post.get_absolute_url()
    record(
        actor=actor,
        action=f"{verb} a post by",
        subject=post.author,
        land=post.scene.land,
        reason=reason,
        link=link,
    )
    if post.author_id != actor.pk:
        title = f"Your post in {post.scene} was {'hidden' if is_hidden else 'restored'}"
        notify(to=[post.author], title=title, text=reason, url=link, scene=post.scene)
    events.post_changed(post)
