from django.db import models

from kh_site import clock
from kh_site.accounts.models import User
from kh_site.ids import PublicModel
from kh_site.lands.models import Land


class Picture(PublicModel):
    """An upload, re-encoded. Whoever may see a passage or Character that shows it may fetch it."""

    land = models.ForeignKey(Land, models.CASCADE, related_name="pictures")
    uploaded_by = models.ForeignKey(User, models.PROTECT, related_name="pictures")
    file = models.FileField(upload_to="pictures")
    alt = models.CharField(max_length=300)
    width = models.PositiveIntegerField()
    height = models.PositiveIntegerField()
    uploaded_at = models.DateTimeField(default=clock.now)

    def get_absolute_url(self) -> str:
        return f"/pictures/{self.public_id}/"
