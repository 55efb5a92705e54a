"""What only the real server shows: throughput, start-up, memory, search and export."""

import re
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

from tests.support.wire import Wire

SECONDS, CLIENTS = 5, 4

#: Run in a fresh process for each size, so that its peak memory is its own.
JOB = """
import resource, time
from statistics import median
from acts.chronicle.export import write_export
from acts.chronicle.edition import Edition
from acts.scenes.models import Scene
from kh_site.accounts.models import User
from kh_site.lands.viewer import Viewer
from tests.bench.contender import expect, signed_in

scene, user = Scene.objects.get(public_id="{scene}"), User.objects.get(username="player1")
client, times = signed_in(user), []
for _ in range({times}):
    start = time.perf_counter()
    {job}
    times.append(time.perf_counter() - start)
print(median(times), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""
SEARCH = "expect(200, client.get('/search/', {'q': %r, 'scene': scene.public_id}))"
JOBS = {
    "Search, a word in most posts": (SEARCH % "gate", 5),
    "Search, a phrase of common words": (SEARCH % '"the sea the gate"', 5),
    "Search, a word in no post": (SEARCH % "zeppelin", 5),
    "Export as EPUB": ("write_export(Edition(Viewer(user), scene.land, scene), 'epub').close()", 1),
}


def resident_megabytes(pid):
    """Of a process and all that it started. Linux only."""
    own = int(re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024
    children = (path.read_text().split() for path in Path(f"/proc/{pid}/task").glob("*/children"))
    return own + sum(resident_megabytes(child) for some in children for child in some)


def requests_a_second(site, cookies, url):
    def client(_):
        wire, done, end = Wire(site.url), 0, time.monotonic() + SECONDS
        wire.cookies = cookies
        while time.monotonic() < end:
            assert wire.get(url).status_code in (200, 204)
            done += 1
        return done

    with ThreadPoolExecutor(CLIENTS) as pool:
        return sum(pool.map(client, range(CLIENTS))) / SECONDS


def report(site, paths):
    sizes = list(paths)[1:]
    print(f"| Time, peak memory | {' | '.join(f'{size:,} posts' for size in sizes)} |")
    print("|---" * (len(sizes) + 1) + "|")
    for name, (job, times) in JOBS.items():
        cells = []
        for size in sizes:
            code = JOB.format(scene=paths[size].split("/")[2], times=times, job=job)
            seconds, kilobytes = map(float, site.python(code).split())
            cells.append(f"{seconds * 1000:,.0f} ms, {kilobytes / 1024:.0f} MB")
        print(f"| {name} | {' | '.join(cells)} |", flush=True)

    # The orders sent so far have left notices to make, which would share the server's time.
    site.python("from kh_site.jobs.runner import Lane, drain; drain(Lane.QUICK)")
    starts = []
    for _ in range(3):
        start = time.perf_counter()
        with site.serve("--demo"):
            site.tab()
            starts.append(time.perf_counter() - start)
    print("\n| Through `kh serve` | |\n|---|---|")
    print(f"| From the command to the first page | {median(starts):.1f} s |")
    with site.serve("--demo") as server:
        last = f"{paths[sizes[-1]]}?page=last"
        tab = site.enter("player1").get(last)
        poll = tab.page.select_one("#poll")["hx-get"]
        for name, url in [(f"Last page of {sizes[-1]:,}, gzipped", last), ("Idle poll", poll)]:
            print(f"| {name} | {requests_a_second(site, tab.client.cookies, url):.0f} a second |")
        print(f"| Resident memory after that | {resident_megabytes(server.popen.pid):.0f} MB |")
