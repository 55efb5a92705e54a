"""Writes for a Land's banner. `shown` is the version that the Creator saw, or "" for no banner."""

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction

from kh_site.accounts.models import User
from kh_site.banners.models import Banner
from kh_site.lands.access import lock_land, require_creator
from kh_site.lands.models import Land
from kh_site.pictures.models import Picture
from kh_site.pictures.writes import checked_alt
from kh_site.web.versions import check_version

CHANGED = "The banner was changed while this page was open, so nothing was saved. Look again."


@transaction.atomic
def set_banner(
    *, actor: User, land: Land, picture: Picture | None, shown: str | None = None
) -> None:
    """`None` removes it. The old picture is cleared away later, like any that nothing shows."""
    _open(actor, land, shown)
    if picture is None:
        Banner.objects.filter(land=land).delete()
        return
    # As a banner it is shown to every reader, so it must not be someone else's secret map.
    if (picture.land_id, picture.uploaded_by_id) != (land.pk, actor.pk):
        raise PermissionDenied("A banner must be a picture that you uploaded to this Land.")
    Banner.objects.update_or_create(land=land, defaults={"picture": picture})


@transaction.atomic
def describe_banner(*, actor: User, land: Land, alt: str, shown: str | None = None) -> None:
    banner = _open(actor, land, shown)
    if banner is None:
        raise ValidationError({"picture": "Choose a picture."})
    Picture.objects.filter(pk=banner.picture_id).update(alt=checked_alt(alt))


def _open(actor: User, land: Land, shown: str | None) -> Banner | None:
    require_creator(actor, land)
    lock_land(land)
    banner = Banner.objects.select_related("picture").filter(land=land).first()
    check_version(shown, banner.version if banner else "", CHANGED)
    return banner
