"""Writers play turns, fight, import and send mail, while the server is killed again and again.

The full run: python -m tests.deploy.fault_run [--postgresql]
"""

import argparse
import json
import random
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from itertools import cycle, islice
from pathlib import Path

from tests.deploy.faults.fights import FightWriter, changes_out_of_step
from tests.deploy.faults.imports import ListWriter, StoryWriter
from tests.deploy.faults.jobs import Administrator, jobs_left, running_jobs
from tests.deploy.faults.mail import MailWriter, mail_ledger
from tests.deploy.faults.turns import TurnWriter
from tests.deploy.faults.writer import Tally
from tests.support.postgres import running_postgres
from tests.support.processes import PATIENCE, is_listening, wait_until
from tests.support.servers import ImapServer, SmtpServer
from tests.support.site import Site

WRITERS, FIGHTS, KILLS, CALM_WRITES = 32, 4, 20, 288
SERVE = ("--workers", "2")
FAULTS = ("calm writes cut off", "5xx", "lost", "doubled", "never sent", "half written")
#: Each kill waits for the next of these jobs to be running. None is a random moment.
MOMENTS = (StoryWriter.job, "mail_notice", ListWriter.job, None, MailWriter.job)
#: Behind all the writers these take minutes to come round. So the writers rest until one is
#: running, and then all post at once.
SLOW_TO_COME = (StoryWriter.job, ListWriter.job, MailWriter.job)
#: How far the site's clock moves at each kill. The dead workers' leases end, and a second post
#: of the same words is no longer taken for a double click, which would hide a doubled write.
SECONDS_DOWN = 15 * 60
MOST_WAITS = 4


class FaultRun:
    def __init__(self, site, smtp, imap):
        self.site, self.smtp, self.imap = site, smtp, imap
        self.tally, self.chance = Tally(), random.Random(8)
        self.clock, self.killed_jobs, self.out_of_step = site.folder / "clock", {}, []
        self.clock.write_text("0")
        site.environment |= {
            "DJANGO_SETTINGS_MODULE": "tests.deploy.faults.settings",
            "CLOCK_FILE": str(self.clock),
            "TICK_SECONDS": "1",
            "EMAIL_URL": smtp.url,
            "IMAP_URL": imap.url,
            "KH_POSTS_PER_HOUR": "100000",
        }

    def run(self, kills, calm_writes):
        self.site.kh("migrate")
        administrator, *writers = self._seat_writers()
        self.server = self.site.serve(*SERVE)
        with ThreadPoolExecutor(1 + len(writers)) as pool:
            try:
                self.tally.may_post.set()
                self.playing = [pool.submit(writer.play) for writer in writers]
                self.watching = pool.submit(administrator.play)
                figures = self._calm_spell(calm_writes)
                for moment in islice(cycle(MOMENTS), kills):
                    self._kill_at(moment)
                    self.server = self.site.serve(*SERVE)
                    self._let_them_write(self.chance.randint(WRITERS // 2, WRITERS))
                self._let_them_finish()
            except AssertionError as error:
                error.add_note(f"The server said:\n{self.server.output}")
                raise
            finally:
                self.tally.is_abandoned = True
                self.server.kill()
        return figures | {"kills": kills} | self._reconcile()

    def _seat_writers(self):
        seats = self._ask("seating", f"print_seats(turns={WRITERS}, fights={FIGHTS})")
        shared = self.site.url, self.tally
        return [
            Administrator(*shared, self.site, **seats["administrator"]),
            *(TurnWriter(*shared, **seat) for seat in seats["turns"]),
            *(FightWriter(*shared, **seat) for seat in seats["fights"]),
            StoryWriter(*shared, self.site.folder, **seats["story"]),
            ListWriter(*shared, **seats["list"]),
            MailWriter(*shared, self.smtp, self.imap, **seats["mail"]),
        ]

    def _calm_spell(self, writes):
        began = time.monotonic()
        self._let_them_write(writes)
        return {
            "calm seconds": round(time.monotonic() - began, 1),
            "calm requests": len(self.tally.statuses),
            "calm writes": len(self.tally.acknowledged),
            "calm writes cut off": len(self.tally.cut_off),
        }

    def _kill_at(self, moment):
        if moment in SLOW_TO_COME:
            with self._writers_resting():
                # Writers outrun the notices, and all mail would otherwise leave after the kills.
                self._wait_until(lambda: not jobs_left(self.site, "acts.notices"), "the notices")
                self._wait_for_job(moment)
            time.sleep(self.chance.uniform(0, 0.05))
        elif moment:
            self._wait_for_job(moment)
        else:
            time.sleep(self.chance.uniform(0, 0.2))
        self.server.kill()
        wait_until(lambda: not is_listening(self.site.port), "the port")
        self.tally.kills += 1
        self.killed_jobs |= running_jobs(self.site)
        self.out_of_step += changes_out_of_step(self.site)
        self.clock.write_text(str(int(self.clock.read_text()) + SECONDS_DOWN))

    @contextmanager
    def _writers_resting(self):
        self.tally.may_post.clear()
        try:
            yield
        finally:
            self.tally.may_post.set()

    def _let_them_write(self, count):
        written = self.tally.acknowledged
        goal = len(written) + count
        self._wait_until(lambda: len(written) >= goal, "a write")

    def _let_them_finish(self):
        self.tally.is_over = True
        self._wait_until(lambda: all(w.done() for w in self.playing), "last turns")
        self._wait_until(lambda: not jobs_left(self.site), "the last jobs")

    def _wait_for_job(self, task):
        def is_running():
            jobs = running_jobs(self.site).items()
            return any(name == task and lease not in self.killed_jobs for lease, name in jobs)

        self.tally.awaited_job = task
        self._wait_until(is_running, task)
        self.tally.awaited_job = ""

    def _wait_until(self, condition, what):
        """A slow machine is no fault: it waits longer while writes or jobs are being done."""
        for _ in range(MOST_WAITS):
            before, deadline = self._progress(), time.monotonic() + PATIENCE
            while time.monotonic() < deadline:
                is_met = condition()
                self._raise_what_failed()
                if is_met:
                    return
                time.sleep(0.05)
            if self._progress() == before:
                break
        raise AssertionError(f"gave up waiting for {what}")

    def _progress(self):
        return len(self.tally.acknowledged), jobs_left(self.site)

    def _raise_what_failed(self):
        assert self.server.popen.poll() is None, "the server ended"
        for writer in (*self.playing, self.watching):
            if writer.done():
                writer.result()

    def _ask(self, module, call):
        return json.loads(self.site.python(f"from tests.deploy.faults.{module} import *; {call}"))

    def _reconcile(self):
        tally, ledger = self.tally, self._ask("ledger", "print_ledger()")
        mailed, copies = mail_ledger(self.smtp.messages)
        stored, expected = ledger["stored"] | mailed, tally.acknowledged + tally.consequences
        return {
            "acknowledged": _kinds(tally.acknowledged),
            "led to": _kinds(tally.consequences),
            "cut off and sent again": _kinds(set(tally.cut_off)),
            "jobs cut off": Counter(self.killed_jobs.values()),
            "mails sent again, with the same Message-ID": copies,
            "done by hand": Counter(tally.by_hand),
            "5xx": sum(status >= 500 for status in tally.statuses),
            "lost": [what for what in expected if what not in stored],
            "doubled": [what for what, times in stored.items() if times > 1],
            "never sent": sorted(stored.keys() - set(expected)),
            "half written": ledger["broken"] + self.out_of_step,
        }


def _kinds(names):
    return Counter(what.split()[0] for what in names)


def fault_run(site, *, kills, calm_writes):
    """Returns the figures. A write that is refused, or answered with a 5xx, raises."""
    with SmtpServer() as smtp, ImapServer() as imap:
        return FaultRun(site, smtp, imap).run(kills, calm_writes)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgresql", action="store_true", help="rather than SQLite")
    on_postgresql = parser.parse_args().postgresql
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        url = stack.enter_context(running_postgres(durable=True)) if on_postgresql else None
        found = fault_run(Site(folder, DATABASE_URL=url), kills=KILLS, calm_writes=CALM_WRITES)
    print(json.dumps(found, indent=1))
    raise SystemExit(any(found[fault] for fault in FAULTS))
