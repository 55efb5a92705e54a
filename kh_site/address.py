"""Where the site is served, for commands that print a link to it."""

from contextlib import suppress
from pathlib import Path

from django.conf import settings

from kh_site import environment

FILE = "address"


def note() -> None:
    with suppress(OSError):  # a full disk must not stop the site from starting
        Path(settings.DATA_DIR, FILE).write_text(settings.SITE_URL)


def last_served() -> str:
    """`KH_SITE_URL`, or else what `--host` and `--port` last made it. Empty if neither is known."""
    if environment.text("KH_SITE_URL"):
        return str(settings.SITE_URL)
    path = Path(settings.DATA_DIR, FILE)
    return path.read_text().strip() if path.is_file() else ""
