"""One Player posts in a thread and another reads it, over HTTP, each about four times a second.

They have a process of their own, so that the work being measured does not delay their clocks.
"""

import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from itertools import count
from statistics import median

from tests.support.tab import Tab
from tests.support.wire import Wire

HEADINGS = "A post: median, longest | A reader: median, longest"
THREAD = """
from acts.scenes.models import Scene
print(Scene.objects.filter(land__slug="saltmere", kind="talk", is_private=False)[0].public_id)
"""


@contextmanager
def playing(site):
    """In a demo that is being served. Gives a function for the times since its last call."""
    page = f"/scenes/{site.python(THREAD)}/?page=last"
    command = [sys.executable, "-m", __name__, site.url, page]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as run:

        def times():
            print(file=run.stdin, flush=True)
            return run.stdout.readline().strip() or sys.exit("A post or a page failed.")

        times()
        yield times


def enter(url, account):
    tab = Tab(client=Wire(url), url="/")
    token = {"csrfmiddlewaretoken": tab.value("csrfmiddlewaretoken")}
    return tab.send("post", f"/demo/enter/{account}/", token)


def repeat(ask, status, rest, times):
    for number in count():
        start = time.perf_counter()
        assert ask(number).status_code == status
        times.append(time.perf_counter() - start)
        time.sleep(rest)


def main(url, page):
    poster, reader = enter(url, "player1").get(page), enter(url, "player2")
    _, action, form = poster.fill("Post")
    del form["shown"]  # or a post that is like the last would be taken for a repeat
    posts, reads = [], []

    def post(number):
        return poster.client.post(action, form | {"body": f"Still here, {time.time()}."})

    # The reader is the slower, so there is nearly always a new post to move the read mark past.
    work = [(post, 302, 0.2, posts), (lambda _: reader.client.get(page), 200, 0.27, reads)]
    threads = [threading.Thread(target=repeat, args=each, daemon=True) for each in work]
    for thread in threads:
        thread.start()
    for _ in sys.stdin:
        # A request that is under way counts for the spell in which it began.
        ends = [(times, len(times)) for times in (posts, reads)]
        while any(len(times) == length for times, length in ends):
            if not all(thread.is_alive() for thread in threads):
                return
            time.sleep(0.05)
        cells = [f"{median(times):.3f} s, {max(times):.2f} s" for times in (posts, reads)]
        print(" | ".join(cells), flush=True)
        posts.clear()
        reads.clear()


if __name__ == "__main__":
    main(*sys.argv[1:])
