from django.db import models


class DemoMark(models.Model):
    """A database with this row is the demo's. One with accounts and without it is a real site's."""
