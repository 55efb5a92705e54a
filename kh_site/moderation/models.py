from typing import Self

from django.db import models
from django.db.models import Q

from kh_site import clock
from kh_site.accounts.models import User
from kh_site.ids import PublicModel
from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer


class LogEntryQuerySet(models.QuerySet["LogEntry"]):
    def visible_to(self, viewer: Viewer) -> Self:
        """A Land's entries are for its Creators, and the site's for Administrators."""
        rule = Q(land__in=viewer.creator_of)
        if viewer.owner and viewer.owner.is_administrator:
            rule |= Q(land=None)
        return self.filter(rule)


class LogEntry(PublicModel):
    """One use of power over someone else. Nothing edits or removes it."""

    #: None for what was done to the site as a whole.
    land = models.ForeignKey(Land, models.CASCADE, null=True, related_name="moderation_log")
    #: None for a command run on the server.
    actor = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    #: Reads between the two names: creator "hid a post by" player1.
    action = models.TextField()
    #: A link and not a name in the text, so that a deleted account's name leaves the log too.
    subject = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    reason = models.TextField(blank=True)
    link = models.CharField(max_length=200, blank=True)
    at = models.DateTimeField(default=clock.now)

    objects = LogEntryQuerySet.as_manager()

    class Meta:
        ordering = ["-pk"]
