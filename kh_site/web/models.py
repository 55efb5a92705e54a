from django.db import models

from kh_site import clock


class SpentKey(models.Model):
    """A form that has been sent, and where its sender was taken."""

    digest = models.CharField(max_length=64, primary_key=True)
    location = models.TextField()
    spent_at = models.DateTimeField(default=clock.now, db_index=True)
