"""Writing and reading the moderation log."""

from django.core.paginator import Page, Paginator

from kh_site.accounts.models import User
from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer
from kh_site.moderation.models import LogEntry

PAGE = 50


def record(
    *,
    actor: User | None,
    action: str,
    land: Land | None = None,
    subject: User | None = None,
    reason: str = "",
    link: str = "",
) -> LogEntry:
    """Call it inside the write that it tells of. It reads "<actor> <action> <subject>"."""
    return LogEntry.objects.create(
        actor=actor, action=action, land=land, subject=subject, reason=reason, link=link
    )


def log_page(viewer: Viewer, land: Land | None, number: str | None) -> Page[LogEntry]:
    """A page of one Land's log, or of the site's, newest first."""
    entries = LogEntry.objects.visible_to(viewer).filter(land=land)
    return Paginator(entries.select_related("actor", "subject"), PAGE).get_page(number)
