from datetime import datetime, timedelta
from typing import IO

from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile

from kh_site import clock
from kh_site.accounts.models import User
from kh_site.lands.access import require_member
from kh_site.lands.models import Land
from kh_site.pictures.encoding import LONGEST_SIDE, Encoded, encode
from kh_site.pictures.models import Picture
from kh_site.unlocked import unlocked
from kh_site.web.forms import refused_under

ALT_LIMIT = 300
PICTURES_PER_DAY = 200
ALT_MISSING = "Describe the picture in a few words, for readers who cannot see it."


def store_picture(
    *, actor: User, land: Land, file: IO[bytes], alt: str, longest_side: int = LONGEST_SIDE
) -> Picture:
    """Keep a member's upload. A refusal names its field, `picture` or `alt`."""
    require_member(actor, land)
    alt = checked_alt(alt)
    lately = actor.pictures.filter(uploaded_at__gt=clock.now() - timedelta(days=1))
    if lately.count() >= PICTURES_PER_DAY:
        cause = f"You have added {PICTURES_PER_DAY} pictures within a day, which is the limit."
        raise ValidationError({"picture": cause})
    with refused_under("picture"):
        encoded = unlocked(encode, file, longest_side)
    return save_picture(land, actor, encoded, alt, at=clock.now())


def save_picture(land: Land, by: User, encoded: Encoded, alt: str, *, at: datetime) -> Picture:
    """For a caller that has checked who may, and how many."""
    picture = Picture(land=land, uploaded_by=by, uploaded_at=at, alt=alt)
    picture.width, picture.height = encoded.width, encoded.height
    picture.file.save(f"{picture.public_id}.webp", ContentFile(encoded.webp))
    return picture


def checked_alt(alt: str) -> str:
    """A picture's description, on one line."""
    alt = " ".join(alt.replace("\0", "").split())
    if not alt:
        raise ValidationError({"alt": ALT_MISSING})
    if len(alt) > ALT_LIMIT:
        raise ValidationError({"alt": f"That is {len(alt)} characters. The limit is {ALT_LIMIT}."})
    return alt
