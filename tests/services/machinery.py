"""A site's own processes on the test's database, with real servers around them."""

import os
import sys
from datetime import UTC, datetime
from urllib.parse import quote, urlsplit

from django.db import connection

from kh_site import clock
from kh_site.jobs.models import Job, Schedule
from tests.support.cast import PASSWORD
from tests.support.processes import Process
from tests.support.site import ROOT, Site


class Machinery:
    """With `redis`, a worker and beat run the jobs. Without, `kh serve` does."""

    def __init__(self, folder, smtp, redis, travel):
        self.folder, self.smtp, self.redis, self._travel = folder, smtp, redis, travel
        self.processes, self.clock_file = [], folder / "clock"
        self.celery = [sys.executable, "-m", "celery", "-A", "kh_site"]
        self.site = Site(
            folder,
            DJANGO_SETTINGS_MODULE="tests.services.settings",
            DATABASE_URL=_test_database(),
            EMAIL_URL=smtp.url,
            REDIS_URL=redis and redis.url,
            CLOCK_FILE=self.clock_file,
            TICK_SECONDS=0.2,
        )
        self.travel()

    def start(self, web=False):
        for name in ("worker", "beat") if self.redis else ():
            command = [*self.celery, name]
            log = self.folder / f"{name}.log"
            self.processes.append(Process(command, log, cwd=ROOT, env=self.site.environment))
        if web or not self.redis:
            self.processes.append(self.site.serve())

    def kill(self):
        while self.processes:
            self.processes.pop().kill()

    def travel(self, **when):
        """Move the clock of the test and of every process."""
        self._travel(**when)
        new = self.clock_file.with_suffix(".new")
        new.write_text(str((clock.now() - datetime.now(UTC)).total_seconds()))
        new.replace(self.clock_file)

    def wait_until(self, condition, what):
        return self.processes[0].wait_until(condition, what)

    def settle(self, **when):
        """Move the clock a minute or more, and wait until all that fell due has been tried."""
        self.wait_until(self._is_idle, "running jobs to end")
        before = clock.now()
        self.travel(**when or {"minutes": 1, "seconds": 1})
        ticked = Schedule.objects.filter(task__endswith="queue_digests", queued_at__gt=before)
        last = ticked.values_list("queued_at", flat=True).first
        self.wait_until(
            lambda: (at := last()) and (clock.now() - at).total_seconds() < 60, "a tick"
        )
        self.wait_until(self._is_idle, "the jobs to be done")

    def sign_in(self, user):
        tab = self.site.tab("/accounts/login/")
        form = {"csrfmiddlewaretoken": tab.value("csrfmiddlewaretoken")}
        tab.send("post", tab.url, form | {"login": user.username, "password": PASSWORD})
        assert "Sign out" in tab.text
        return tab

    @property
    def logs(self):
        return "".join(process.output for process in self.processes)

    def _is_idle(self):
        return not (Job.objects.due() | Job.objects.exclude(lease="")).exists()


def _test_database():
    name = connection.settings_dict["NAME"]
    if connection.vendor == "sqlite":
        return f"sqlite:///{quote(name)}"
    return urlsplit(os.environ["DATABASE_URL"])._replace(path=f"/{name}").geturl()
