"""What the model has worked out. All of it can be made again, so backups leave it behind.

No page shows any of it. It only orders what a Creator is already offered.
"""

from django.db import models

from acts.scenes.models import Order


class EntryVector(models.Model):
    entry = models.OneToOneField(
        "difficulty.Entry", models.CASCADE, primary_key=True, related_name="vector"
    )
    #: The fingerprint of the model that made it.
    model = models.CharField(max_length=32)
    #: The text that it was made from. Once the entry's differs, it is not used.
    situation = models.TextField()
    #: A bit for each dimension of `whole`, to find near entries quickly.
    signs = models.BinaryField()
    whole = models.BinaryField()
    #: A vector for each of the situation's words, end to end.
    words = models.BinaryField()


class OrderScores(models.Model):
    """How near a waiting order is to its Land's entries and to its Character's Skills."""

    order = models.OneToOneField(Order, models.CASCADE, primary_key=True, related_name="+")
    model = models.CharField(max_length=32)
    #: Digests: of the order's words, of the Land's lists, and of all that it was made from.
    text = models.CharField(max_length=32, db_index=True)
    lists = models.CharField(max_length=32)
    inputs = models.CharField(max_length=32)
    #: Pairs of an entry's id and its score, and of a Skill's name and its score.
    entries = models.JSONField()
    skills = models.JSONField()


class LastRun(models.Model):
    """How a model's latest job went, for the Administrator."""

    model = models.CharField(max_length=32, primary_key=True)
    ended_at = models.DateTimeField()
    error = models.TextField(blank=True)
