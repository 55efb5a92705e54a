import secrets
from typing import Self

from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.urls import reverse

from acts.scenes.models import Passage, Post, Scene
from kh_site import clock
from kh_site.accounts.models import User
from kh_site.ids import PublicModel
from kh_site.lands.models import Land, new_token
from kh_site.lands.viewer import Viewer

TITLE_LIMIT = 300


def new_reply_key() -> str:
    """In hex, as mail servers may change an address's case."""
    return secrets.token_hex(16)


class Needs(models.TextChoices):
    """What its reader must still be for a notice to be shown. One with no Land needs no member."""

    MEMBER = "member"
    CREATOR = "creator"
    ADMINISTRATOR = "administrator"


class NoticeQuerySet(models.QuerySet["Notice"]):
    def visible_to(self, viewer: Viewer) -> Self:
        """Judged afresh each time that a notice is shown or mailed."""
        scenes = Scene.objects.visible_to(viewer).filter(pk=OuterRef("scene"))
        posts = Post.objects.visible_to(viewer).filter(pk=OuterRef("post"))
        mentions = Passage.objects.addressed_to(viewer).filter(
            post=OuterRef("post"), is_current=True, mentions__player=viewer.user
        )
        return self.addressed_to(viewer).filter(
            Q(scene=None) | Q(Exists(scenes)),
            Q(post=None) | Q(Exists(posts)),
            ~Q(kind=Notice.Kind.MENTION) | Q(Exists(mentions)),
        )

    def addressed_to(self, viewer: Viewer) -> Self:
        """The quick half of the check, enough for a count: each was theirs to see when sent."""
        if viewer.owner is None:
            return self.none()
        rule = Q(land__in=viewer.creator_of) | Q(needs=Needs.MEMBER) & (
            Q(land=None) | Q(land__in=viewer.player_in)
        )
        rule |= Q(needs=Needs.ADMINISTRATOR, user__is_administrator=True)
        standing = Q(post__withdrawn_at=None, post__hidden_at=None) | Q(kind=Notice.Kind.OTHER)
        return self.filter(rule, standing, user=viewer.owner)

    def unread(self) -> Self:
        return self.filter(read_at=None)

    def mark_read(self) -> None:
        self.unread().update(read_at=clock.now())

    def settle(self) -> None:
        """What they asked for has been done, so they need neither reading nor mailing."""
        self.mark_read()
        self.filter(awaits_mail=True).update(awaits_mail=False)


class Notice(PublicModel):
    """A pointer to something that happened. It holds none of a post's words."""

    class Kind(models.TextChoices):
        ORDER = "order", "Order"
        RESULT = "result", "Result"
        RETURN = "return", "Returned"
        MENTION = "mention", "Mention"
        POST = "post", "Post"
        REMINDER = "reminder", "Reminder"
        OTHER = "other", "Notice"

    user = models.ForeignKey(User, models.CASCADE, related_name="notices", db_index=False)
    kind = models.CharField(max_length=8, choices=Kind, default=Kind.OTHER)
    needs = models.CharField(max_length=13, choices=Needs, default=Needs.MEMBER)
    land = models.ForeignKey(Land, models.CASCADE, null=True, related_name="+")
    scene = models.ForeignKey(Scene, models.CASCADE, null=True, related_name="+")
    post = models.ForeignKey(Post, models.CASCADE, null=True, related_name="notices")
    #: Blank for news of a post, which is worded when shown.
    title = models.CharField(max_length=TITLE_LIMIT, blank=True)
    text = models.TextField(blank=True)
    url = models.TextField(blank=True)
    #: The sender's name for the matter, by which to settle it.
    key = models.CharField(max_length=160, blank=True, db_index=True)
    sent_at = models.DateTimeField(default=clock.now)
    read_at = models.DateTimeField(null=True)
    awaits_mail = models.BooleanField(default=False)

    objects = NoticeQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["user", "sent_at"], name="inbox"),
            models.Index(fields=["user", "read_at"], name="unread_notices"),
        ]

    def get_absolute_url(self) -> str:
        return reverse("notice", args=[self.public_id])


class MailChoice(models.Model):
    """How someone wants their notices mailed. With no row, they have the defaults."""

    class Mode(models.TextChoices):
        AT_ONCE = "at_once", "At once"
        DAILY = "daily", "In a daily digest"
        NONE = "none", "No mail"

    user = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="mail_choice")
    mode = models.CharField(max_length=7, choices=Mode, default=Mode.AT_ONCE)
    #: In their own zone, as is the date below.
    digest_hour = models.PositiveSmallIntegerField(default=8)
    last_digest_on = models.DateField(null=True)
    #: In every mail's unsubscribe link. It can stop their mail, and do nothing else.
    token = models.CharField(max_length=32, unique=True, default=new_token)


class ReplyKey(models.Model):
    """In the address that one reader's replies to one scene's mails go to."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    scene = models.ForeignKey(Scene, models.CASCADE, related_name="+", db_index=False)
    key = models.CharField(max_length=32, unique=True, default=new_reply_key)
    #: As the latest mail told them.
    was_private = models.BooleanField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["scene", "user"], name="one_reply_key")]


class Following(models.Model):
    """Someone's choice to hear of every post in a scene or thread, or of none."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    scene = models.ForeignKey(Scene, models.CASCADE, related_name="followings", db_index=False)
    is_muted = models.BooleanField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["scene", "user"], name="one_following")]


class Webhook(models.Model):
    """Where a Land announces its results. The address is a secret, as it lets anyone post."""

    #: None once it is replaced or disconnected. It is kept to take its old messages back.
    land = models.OneToOneField(Land, models.CASCADE, null=True, related_name="webhook")
    url = models.CharField(max_length=500)
    sends_prose = models.BooleanField(default=True)
    connected_at = models.DateTimeField(default=clock.now)
    #: Discord's rate limit: no call is made before this.
    rests_until = models.DateTimeField(default=clock.now)
    answered_at = models.DateTimeField(null=True)
    trouble = models.CharField(max_length=300, blank=True)

    @property
    def greeting_key(self) -> str:
        return f"greet:{self.pk}"


class AnnouncementQuerySet(models.QuerySet["Announcement"]):
    def outdated_in(self, land: Land) -> Self:
        found = self.filter(post__scene__land=land).exclude(trouble="")
        return found.select_related("post__scene").order_by("post")


class Announcement(models.Model):
    """A result's message on Discord, remembered so that it can be mended or taken back."""

    post = models.OneToOneField(Post, models.CASCADE, primary_key=True, related_name="+")
    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="announcements")
    message_id = models.CharField(max_length=32, blank=True)
    digest = models.CharField(max_length=64)
    #: Why the channel still shows words that have since been changed or taken back.
    trouble = models.CharField(max_length=300, blank=True, default="")

    objects = AnnouncementQuerySet.as_manager()


class WebhookPolicy(models.Model):
    """The hosts that the Administrator lets webhooks call. With no row, they are Discord's."""

    hosts = models.JSONField(default=list)
