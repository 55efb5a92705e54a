"""Writes that report a post and close a report."""

from datetime import timedelta

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.urls import reverse

from acts.care.models import Report
from acts.notices.models import Needs
from acts.notices.sending import notify, notify_creators, settle
from acts.scenes.models import Post
from acts.scenes.reading import entries
from acts.scenes.writes import lock
from kh_site import clock
from kh_site.accounts.models import User
from kh_site.lands.access import require_active_creator
from kh_site.lands.viewer import Viewer
from kh_site.moderation.log import record

REPORTS_PER_HOUR = 30


@transaction.atomic
def report_post(*, actor: User, post: Post, to: str, reason: str) -> Report:
    viewer = Viewer(actor)
    lock(post.scene)
    read = entries(viewer, Post.objects.visible_to(viewer).filter(pk=post.pk))
    if not read:
        raise PermissionDenied("You can report only a post that you can read.")
    if twin := actor.reports.filter(post=post, to=to, reason=reason, closed_at=None).first():
        return twin
    lately = actor.reports.filter(sent_at__gt=clock.now() - timedelta(hours=1))
    if lately.count() >= REPORTS_PER_HOUR:
        raise ValidationError(
            f"You have sent {REPORTS_PER_HOUR} reports within an hour, which is this site’s "
            "limit. Wait a little, then send this again."
        )
    land = post.scene.land
    if to == Report.To.CREATORS:
        require_active_creator(land, "Send it to the Administrator.")
    report = Report.objects.create(
        post=post,
        reporter=actor,
        to=Report.To(to),
        reason=reason,
        place=f"{post.scene}, in {land}",
        snapshot=[(one.html, one.private_to, one.language) for one in read[0].passages],
    )
    if to == Report.To.CREATORS:
        title, url = f"A post in {post.scene} was reported", reverse("care", args=[land.slug])
        notify_creators(land=land, title=title, url=url, but=actor, key=report.notice_key)
    else:
        notify(
            to=User.objects.filter(is_active=True, is_administrator=True),
            title="A post was reported to you",
            url=reverse("reports"),
            needs=Needs.ADMINISTRATOR,
            key=report.notice_key,
        )
    return report


@transaction.atomic
def close_report(*, actor: User, report: Report, answer: str = "") -> None:
    """The reporter is told, with the answer if there is one."""
    found = Report.objects.visible_to(Viewer(actor)).filter(pk=report.pk)
    if not found.exists():
        raise PermissionDenied("That report was not sent to you.")
    still_open = Report.objects.filter(pk=report.pk, closed_at=None)
    if not still_open.update(closed_at=clock.now(), closed_by=actor):
        if answer:
            raise ValidationError("That report has just been closed, so your answer was not sent.")
        return
    settle(report.notice_key)
    post = report.post
    record(
        actor=actor,
        action="closed a report on a post by",
        subject=post.author,
        land=post.scene.land if report.to == Report.To.CREATORS else None,
        reason=answer,
    )
    if report.reporter_id != actor.pk:
        title = f"{report.get_to_display()} looked into your report"
        notify(to=[report.reporter], title=title, text=answer, url="/inbox/")
