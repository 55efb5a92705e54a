"""Writers send orders, roll and publish, while the server is killed again and again.

The full run: python -m tests.deploy.fault_run [--postgresql]
"""

import argparse
import json
import random
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from bs4 import BeautifulSoup

from tests.support.postgres import running_postgres
from tests.support.processes import PATIENCE, is_listening, wait_until
from tests.support.site import Site
from tests.support.tab import Tab
from tests.support.wire import NO_ANSWER, Wire

WRITERS, KILLS, CALM_WRITES = 32, 20, 288
SERVE = ("--workers", "2")
FAULTS = ("calm writes cut off", "5xx", "lost", "doubled", "never sent", "half written")


@dataclass
class Tally:
    """Lists, since threads may append to one at once."""

    acknowledged: list = field(default_factory=list)
    cut_off: list = field(default_factory=list)
    statuses: list = field(default_factory=list)
    #: Writers finish their turn and stop, or stop at once.
    is_over: bool = False
    is_abandoned: bool = False


class Writer:
    """Like a person, it sends the same form again when no answer comes."""

    def __init__(self, url, tally, scene, name, player_session, creator_session):
        self.tally, self.scene, self.name = tally, scene, name
        self.player, self.creator = Tab(client=Wire(url)), Tab(client=Wire(url))
        self.player.client.cookies["sessionid"] = player_session
        self.creator.client.cookies["sessionid"] = creator_session

    def play(self):
        number = 0
        while not self.tally.is_over:
            number += 1
            turn = f"{self.name.replace(' ', '-')}-turn-{number}"
            self._read(self.player, f"{self.scene}?page=last")
            # With no `shown`, an order is not held back for what others sent in the meantime.
            typed = {"body": f"{turn} Leap!", "shown": ""}
            onward = self._write(f"order {turn}", self.player, "Send order", **typed)
            order = onward.partition("#post-")[2]
            self._read(self.creator, f"/desk{self.scene}?order={order}")
            onward = self._write(f"roll {turn}", self.creator, "Roll", question=turn)
            self._read(self.creator, onward)
            body = f"{turn} Over.\n\n[private={self.name}]Barely.[/private]\n\nThe gate holds."
            # Nor a result: several writers share a scene and its Creator.
            typed = {"body": body, "answers": order, "shown": ""}
            self._write(f"result {turn}", self.creator, "Publish", **typed)

    def _read(self, tab, url):
        self._until_answered(lambda: tab.get(url).response)
        assert tab.status == 200, f"{url}: {tab.text}"

    def _write(self, what, tab, button, **typed):
        _, url, form = tab.fill(button, **typed)
        response = self._until_answered(lambda: tab.client.post(url, form), what)
        assert response.status_code == 302, (what, response.status_code, _errors(response))
        self.tally.acknowledged.append(what)
        return response.headers["Location"]

    def _until_answered(self, ask, write=None):
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline and not self.tally.is_abandoned:
            try:
                response = ask()
            except NO_ANSWER as error:
                if write and not isinstance(error, ConnectionRefusedError):
                    self.tally.cut_off.append(write)
                time.sleep(0.2)
            else:
                self.tally.statuses.append(response.status_code)
                return response
        raise TimeoutError("the server never came back")


def _errors(response):
    return BeautifulSoup(response.content, "html.parser").select("h1, .error, .errorlist")


def fault_run(site, *, kills, calm_writes):
    """Returns the figures. A write that is refused, or answered with a 5xx, raises."""
    site.environment["KH_POSTS_PER_HOUR"] = "100000"
    site.kh("migrate")
    seats = _ask_ledger(site, f"seat_writers({WRITERS})")
    tally, chance, server = Tally(), random.Random(8), site.serve(*SERVE)

    def have_written(goal):
        for writer in writers:
            if writer.done():
                raise writer.exception()
        return len(tally.acknowledged) >= goal

    def let_them_write(count):
        so_far = len(tally.acknowledged)
        for goal in range(so_far + 1, so_far + count + 1):
            server.wait_until(partial(have_written, goal), "a write")

    with ThreadPoolExecutor(WRITERS) as pool:
        try:
            began = time.monotonic()
            writers = [pool.submit(Writer(site.url, tally, *seat).play) for seat in seats]
            let_them_write(calm_writes)
            figures = {
                "calm seconds": round(time.monotonic() - began, 1),
                "calm requests": len(tally.statuses),
                "calm writes": len(tally.acknowledged),
                "calm writes cut off": len(tally.cut_off),
            }
            for _ in range(kills):
                time.sleep(chance.uniform(0, 0.2))
                server.kill()
                wait_until(lambda: not is_listening(site.port), "the port")
                server = site.serve(*SERVE)
                let_them_write(chance.randint(WRITERS // 2, WRITERS))
            tally.is_over = True
            for writer in writers:
                writer.result()
        except AssertionError as error:
            error.add_note(f"The server said:\n{server.output}")
            raise
        finally:
            tally.is_abandoned = True
            server.kill()
    return figures | {"kills": kills} | _reconcile(tally, _ask_ledger(site, "print_ledger()"))


def _ask_ledger(site, call):
    return json.loads(site.python(f"from tests.deploy.fault_ledger import *; {call}"))


def _reconcile(tally, ledger):
    stored, kinds = ledger["stored"], Counter(what.split()[0] for what in tally.acknowledged)
    return {
        "acknowledged": dict(kinds),
        "cut off and sent again": len(set(tally.cut_off)),
        "5xx": sum(status >= 500 for status in tally.statuses),
        "lost": [what for what in tally.acknowledged if what not in stored],
        "doubled": [what for what, times in stored.items() if times > 1],
        "never sent": sorted(stored.keys() - set(tally.acknowledged)),
        "half written": ledger["broken"],
    }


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
