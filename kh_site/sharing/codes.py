"""A Land's sharing code: how a members-only Land is named to one that cannot see it."""

from django.utils.crypto import constant_time_compare, salted_hmac

from kh_site.lands.models import Land


def code_of(land: Land) -> str:
    seal = salted_hmac(__name__, f"{land.pk} {land.slug}", algorithm="sha256")
    return f"{land.slug}-{seal.hexdigest()[:8]}"


def land_with(code: str) -> Land | None:
    code = code.strip().lower()
    land = Land.objects.filter(slug=code.rpartition("-")[0]).first()
    return land if land and constant_time_compare(code_of(land), code) else None
