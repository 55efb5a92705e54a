from django.contrib.auth.models import AbstractUser
from django.db import models

from kh_site import clock


def shown_name(username: str, guest_name: str) -> str:
    return f"{guest_name} (guest)" if guest_name else username


class User(AbstractUser):
    class Theme(models.TextChoices):
        AUTO = "auto", "Follow my device"
        LIGHT = "light", "Light"
        DARK = "dark", "Dark"

    date_joined = models.DateTimeField(default=clock.now)
    is_administrator = models.BooleanField(default=False)
    #: Counts where only chosen people may found a Land.
    is_founder = models.BooleanField(default=False)
    #: A suspended account is also inactive. Any other inactive row was deleted, or is a guest's.
    suspended_at = models.DateTimeField(null=True)
    time_zone = models.CharField(max_length=64, default="UTC")
    theme = models.CharField(max_length=5, choices=Theme, default=Theme.AUTO)
    #: Only on the placeholder that stands for a guest writer, which is nobody's account.
    guest_name = models.CharField(max_length=80, blank=True, default="")

    def __str__(self) -> str:
        return shown_name(self.username, self.guest_name)


class Policy(models.Model):
    """What the Administrator allows. There is one row at most."""

    class SignUp(models.TextChoices):
        ANYONE = "anyone", "Anyone"
        INVITED = "invited", "Only those who hold an invitation to a Land"
        NOBODY = "nobody", "Nobody"

    class Founding(models.TextChoices):
        ANYONE = "anyone", "Anyone with an account"
        CHOSEN = "chosen", "Administrators, and the people they choose"
        ADMINISTRATORS = "administrators", "Administrators only"

    sign_up = models.CharField(max_length=7, choices=SignUp, default=SignUp.ANYONE)
    founding = models.CharField(max_length=14, choices=Founding, default=Founding.ANYONE)
    #: The secret in the link that makes the first Administrator, until it is used.
    first_token = models.CharField(max_length=43, blank=True)

    @classmethod
    def current(cls) -> "Policy":
        return cls.objects.filter(pk=1).first() or cls(pk=1)

    @classmethod
    def locked(cls) -> "Policy":
        return cls.objects.select_for_update().get_or_create(pk=1)[0]
