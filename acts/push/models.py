from django.db import models

from kh_site import clock
from kh_site.accounts.models import User
from kh_site.ids import PublicModel


class Topic(models.TextChoices):
    RESULTS = "results", "Results"
    NUDGES = "nudges", "Nudges and deadlines"
    OTHERS = "others", "Every other notice"


class Device(PublicModel):
    """One browser's subscription. Its endpoint is a secret, as it lets anyone push to it."""

    user = models.ForeignKey(User, models.CASCADE, related_name="devices")
    name = models.CharField(max_length=60)
    endpoint = models.CharField(max_length=2_000, unique=True)
    #: The browser's public key and shared secret, as it gave them.
    p256dh = models.CharField(max_length=100)
    auth = models.CharField(max_length=30)
    #: The values of `Topic`.
    wants = models.JSONField()
    added_at = models.DateTimeField(default=clock.now)

    class Meta:
        ordering = ["pk"]


class SiteKey(models.Model):
    """The one key that signs pushes. Every subscription is tied to it, so backups must have it."""

    pem = models.TextField()
