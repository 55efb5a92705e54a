import re
from typing import Self

from django.db import models
from django.db.models import Q
from django.utils.safestring import mark_safe

from acts.scenes.models import Post, Scene
from acts.scenes.reading import VisiblePassage
from kh_site import clock
from kh_site.accounts.models import User
from kh_site.ids import PublicModel
from kh_site.lands.viewer import Viewer
from kh_site.prose.elements import read_html

PICTURE = re.compile(r'(<img src="|<a class="picture" href=")/pictures/')


class ReportQuerySet(models.QuerySet["Report"]):
    def visible_to(self, viewer: Viewer) -> Self:
        """Only those that it was sent to: a report to the Administrator may be about a Creator."""
        rule = Q(to=Report.To.CREATORS, post__scene__land__in=viewer.creator_of)
        if viewer.owner and viewer.owner.is_administrator:
            rule |= Q(to=Report.To.ADMINISTRATOR)
        return self.filter(rule)

    def to_show(self) -> Self:
        return self.select_related("post__scene__land", "post__author", "reporter", "closed_by")


class Report(PublicModel):
    class To(models.TextChoices):
        CREATORS = "creators", "The Land’s Creators"
        ADMINISTRATOR = "administrator", "The site’s Administrator"

    post = models.ForeignKey(Post, models.CASCADE, related_name="reports")
    reporter = models.ForeignKey(User, models.PROTECT, related_name="reports")
    to = models.CharField(max_length=13, choices=To)
    reason = models.TextField()
    sent_at = models.DateTimeField(default=clock.now)
    #: Where the post stood and what it said, as the reporter saw them. No later edit changes these.
    place = models.TextField()
    snapshot = models.JSONField(db_column="seen")

    closed_at = models.DateTimeField(null=True)
    closed_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    #: The Administrator hid the post on this report, and so a Creator cannot restore it.
    keeps_post_hidden = models.BooleanField(default=False)
    #: While it keeps the post hidden: a Creator has hidden it too, and that hide will outlast this.
    creators_hid_too = models.BooleanField(default=False)

    objects = ReportQuerySet.as_manager()

    @property
    def notice_key(self) -> str:
        return f"report:{self.pk}"

    @property
    def passages(self) -> list[VisiblePassage]:
        """Its pictures come through the report, as its reader may have no way into the Land."""
        ours = rf"\1/reports/{self.public_id}/pictures/"
        return [
            VisiblePassage(
                mark_safe(PICTURE.sub(ours, html)),
                None if private_to is None else tuple(private_to),
                language="".join(language),
            )
            for html, private_to, *language in self.snapshot
        ]

    def shows_picture(self, public_id: str) -> bool:
        shown = read_html("".join(html for html, *_ in self.snapshot)).descendants()
        return any(one.attributes.get("src") == f"/pictures/{public_id}/" for one in shown)


class PauseQuerySet(models.QuerySet["Pause"]):
    def visible_to(self, viewer: Viewer) -> Self:
        return self.filter(scene__land__in=viewer.creator_of)

    def waiting(self) -> Self:
        return self.filter(heeded_at=None)


class Pause(PublicModel):
    """A "please pause this". Who asked is stored nowhere, so no page or backup can tell."""

    scene = models.ForeignKey(Scene, models.CASCADE, related_name="pauses")
    note = models.TextField(blank=True)
    asked_at = models.DateTimeField(default=clock.now)
    heeded_at = models.DateTimeField(null=True)

    objects = PauseQuerySet.as_manager()
