"""The real settings, but with mail sent and fetched in seconds. Leases keep their length."""

from datetime import timedelta

from tests.services.settings import *  # noqa: F403
from tests.services.settings import SCHEDULE

NOTICE_GRACE_SECONDS = 0
SCHEDULE["acts.replies.tasks.look_for_replies"] = timedelta(seconds=1)
