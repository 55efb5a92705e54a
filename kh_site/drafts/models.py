from typing import Self

from django.db import models
from django.db.models import Q

from kh_site import clock
from kh_site.accounts.models import User
from kh_site.lands.viewer import Viewer
from kh_site.prepared import prepared

KEY_LIMIT = 40
#: In one box. Older ones wait on the page of all drafts.
DRAFTS_SHOWN = 6
#: The stamp of a tab whose text has been sent. No later save can pass it.
SENT = 2**62


class DraftQuerySet(models.QuerySet["Draft"]):
    def visible_to(self, viewer: Viewer) -> Self:
        return self.unsent_by(viewer.owner) if viewer.owner else self.none()

    def unsent_by(self, user: User) -> Self:
        return self.filter(user=user).exclude(text="").order_by("-saved_at", "-pk")

    def without_text(self) -> Self:
        """Those that hold only choices, such as a roll panel's."""
        return self.filter(text="", fields__isnull=False)


class Draft(models.Model):
    """What one browser tab holds in one form. Each tab has its own row, so none overwrites another.

    A row that was sent or taken over is emptied and kept for a while, to turn late saves away.
    """

    user = models.ForeignKey(User, models.CASCADE, related_name="drafts", db_index=False)
    #: Which form, such as the reply to one scene.
    key = models.CharField(max_length=KEY_LIMIT)
    tab = models.CharField(max_length=20)
    #: Grows with each change made in that tab. A save with an older one is ignored.
    stamp = models.BigIntegerField(default=0)
    #: A digest of what the box held before the writer began, as when editing a post.
    base = models.CharField(max_length=16, blank=True)
    text = models.TextField(blank=True)
    #: The form's other fields, each with the list of its values. Null if only the text is known.
    fields = models.JSONField(null=True, blank=True)
    saved_at = models.DateTimeField(default=clock.now)

    objects = DraftQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint("user", "key", "tab", name="one_draft_for_a_tab")]

    @property
    def version(self) -> str:
        """Names this very text, so that whoever takes it over cannot take later words with it."""
        return f"{self.tab}.{self.stamp}"

    def is_within(self, text: str) -> bool:
        return self.text.strip() in text


@prepared
def drafts_in(user: User, key: str) -> DraftQuerySet:
    """A writer's drafts of one form, newest first, and last any that has no text yet."""
    kept = Draft.objects.filter(~Q(text="") | Q(fields__isnull=False), user=user, key=key)
    is_blank = models.ExpressionWrapper(Q(text=""), models.BooleanField())
    return kept.order_by(is_blank, "-saved_at", "-pk")[:DRAFTS_SHOWN]
