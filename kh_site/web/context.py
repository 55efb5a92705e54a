"""The variables that every template gets."""

from django.conf import settings
from django.http import HttpRequest


def site(request: HttpRequest) -> dict[str, object]:
    viewer = getattr(request, "viewer", None)
    return {"viewer": viewer, "user": viewer and viewer.user, "demo": settings.DEMO}
