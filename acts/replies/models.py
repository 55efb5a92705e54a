from django.db import models

from kh_site import clock
from kh_site.accounts.models import User


class Receipt(models.Model):
    """A mail that has been dealt with. It is stored with its post or draft, so none is doubled."""

    #: Of the mail's key and Message-ID.
    digest = models.CharField(max_length=64, unique=True)
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    #: Whether it came without a key, or from another address, as anyone could have sent it.
    is_unproven = models.BooleanField(default=False)
    received_at = models.DateTimeField(default=clock.now, db_index=True)
