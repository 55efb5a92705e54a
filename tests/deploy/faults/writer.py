"""What all writers share: how they send a form through kills, and the tally of what they sent."""

import threading
import time
from dataclasses import dataclass, field
from itertools import count

from bs4 import BeautifulSoup

from tests.support.processes import PATIENCE
from tests.support.tab import Tab
from tests.support.wire import NO_ANSWER, Wire


class Abandoned(Exception):
    """The run has ended without this writer."""


@dataclass
class Tally:
    """Lists, since threads may append to one at once. A write is named "kind name"."""

    acknowledged: list = field(default_factory=list)
    #: What acknowledged writes must lead to, such as an import's posts or a result's mail.
    consequences: list = field(default_factory=list)
    cut_off: list = field(default_factory=list)
    statuses: list = field(default_factory=list)
    #: What a person had to do because of a kill, besides sending a form again.
    by_hand: list = field(default_factory=list)
    #: Cleared while the writers rest, so that jobs can catch up.
    may_post: threading.Event = field(default_factory=threading.Event)
    kills: int = 0
    #: The job that the next kill is waiting for.
    awaited_job: str = ""
    #: Writers finish their turn and stop, or stop at once.
    is_over: bool = False
    is_abandoned: bool = False


class Writer:
    """Like a person, it sends the same form again when no answer comes."""

    def __init__(self, url, tally):
        self.url, self.tally = url, tally

    def play(self):
        number = 0
        while not (number and self.tally.is_over):
            number += 1
            self.take_turn(number)

    def take_turn(self, number):
        raise NotImplementedError

    def tab(self, session):
        tab = Tab(client=Wire(self.url))
        tab.client.cookies["sessionid"] = session
        return tab

    def read(self, tab, url):
        self._until_answered(lambda: tab.get(url).response)
        assert tab.status == 200, f"{url}: {tab.text}"
        return tab

    def preview(self, tab, button, **typed):
        form = tab.fill(button, **typed)
        self._until_answered(lambda: tab.send(*form).response)
        assert tab.status == 200, f"{button}: {tab.text}"

    def write(self, what, tab, button, **typed):
        """Press a button for a write that the ledger must hold. Returns where it leads."""
        onward = self.press(what, tab, button, **typed)
        self.tally.acknowledged.append(what)
        return onward

    def post(self, what, tab, button, **typed):
        """A write that queues notices. It waits while the writers rest."""
        self.tally.may_post.wait()
        return self.write(what, tab, button, **typed)

    def press(self, what, tab, button, files=(), **typed):
        _, url, form = tab.fill(button, **typed)

        def send():
            for file in files:
                file.seek(0)
            return tab.client.post(url, form | ({"files": files} if files else {}))

        response = self._until_answered(send, what)
        assert response.status_code == 302, (what, response.status_code, _errors(response))
        return response.headers["Location"]

    def wait_until(self, condition):
        """For a job, which may wait behind every kill. The run has the deadline."""
        while not (found := condition()):
            self.pause()
        return found

    def pause(self):
        if self.tally.is_abandoned:
            raise Abandoned
        time.sleep(0.5)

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


class OccasionalWriter(Writer):
    """Its turns are costly, so it takes one after each kill, and more while its job is awaited."""

    job = ""

    def play(self):
        tally = self.tally
        for number in count(1):
            kills = tally.kills
            self.take_turn(number)
            while tally.kills == kills and tally.awaited_job != self.job and not tally.is_over:
                self.pause()
            if tally.is_over:
                return


def _errors(response):
    return BeautifulSoup(response.content, "html.parser").select("h1, .error, .errorlist")
