"""For the processes that these tests start: the real settings, on a clock that the test moves."""

import os
from datetime import UTC, datetime, timedelta
from pathlib import Path

from kh_site import clock
from kh_site.settings import *  # noqa: F403
from kh_site.settings import STORAGES


def now():
    shift = Path(os.environ["CLOCK_FILE"]).read_text()
    return datetime.now(UTC) + timedelta(seconds=float(shift))


clock.now = now
JOB_TICK_SECONDS = float(os.environ["TICK_SECONDS"])
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
STORAGES["staticfiles"] = {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}
