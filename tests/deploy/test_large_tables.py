"""A large table is imported by a process of its own, beside a real server."""

import io
import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.processes import wait_until

PAGE = "/lands/saltmere/difficulty/import/"
ROWS = 4_000
COUNT = """
from acts.difficulty.models import Entry
print(Entry.objects.filter(situation__startswith="Þorp ").count())
"""


def table():
    rows = "".join(f"Þorp {n},{n % 9 - 4},{os.urandom(16).hex()}\n" for n in range(ROWS))
    file = io.BytesIO(f"situation,modifier,notes\n{rows}".encode())
    file.name = "places.csv"
    return file


def living(group):
    command = ["ps", "-A", "-o", "pid=,pgid=,stat="]
    rows = map(str.split, subprocess.check_output(command, text=True).splitlines())
    return {int(pid) for pid, its, state in rows if int(its) == group and "Z" not in state}


@pytest.fixture
def importing(new_site):
    """The site, its server, and a function that confirms a preview and gives the new process."""
    site = new_site(with_demo=True)
    with site.serve("--demo", "--workers", "1") as server, ThreadPoolExecutor(1) as pool:
        tab = site.enter("creator").get(PAGE).submit("Preview", file=table())
        _, action, form = tab.fill("Import")
        usual = living(server.popen.pid)

        def confirm():
            tab.client.connection.close()  # the site drops one that is idle for long
            answer = pool.submit(tab.client.post, action, form)
            [child] = wait_until(lambda: living(server.popen.pid) - usual, "the table's process")
            return child, answer

        yield site, server, confirm


def test_pages_do_not_need_its_process_and_one_that_is_killed_can_be_sent_again(importing):
    site, server, confirm = importing
    child, answer = confirm()
    os.kill(child, signal.SIGSTOP)
    assert site.enter("player1").get("/lands/saltmere/").status == 200
    os.kill(child, signal.SIGKILL)
    assert answer.result().status_code == 503
    assert "cut short" in answer.result().content.decode()
    assert site.python(COUNT) == "0"
    for _ in range(2):
        assert confirm()[1].result().status_code == 302
    assert site.python(COUNT) == str(ROWS)
    assert "Traceback" not in server.output


def test_its_process_ends_with_a_killed_server(importing):
    site, server, confirm = importing
    confirm()
    server.stop(signal.SIGKILL)
    wait_until(lambda: not living(server.popen.pid), "every process to end")
    assert site.python(COUNT) == "0"
