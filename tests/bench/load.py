"""The mixed load, through `kh serve` on loopback, with more users at each step.

Each user polls every 15 s and opens a page every 30 s. One in ten previews and posts each minute.
A Creator works the desk, someone searches every 5 s, and an export runs.
"""

import html
import json
import random
import re
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice, zip_longest

from tests.support.tab import Tab
from tests.support.wire import NO_ANSWER, Wire

#: The 95th percentile, in seconds, past which the site no longer holds its users.
LIMIT = 0.5
#: A process reads each template and compiles each query when it is first wanted.
WARM_UP_SECONDS = 20
WORDS = ["ford", "rope", "the", "toll house", "zeppelin"]
POLL = re.compile(r'id="poll"[^>]*? hx-get="([^"]+)"')
REPLY = re.compile(r'<form id="reply".*?</form>', re.S)
HIDDEN = re.compile(r'<input type="hidden" name="(\w+)" value="([^"]*)"')
HTMX = {"HX-Request": "true"}

SEATS = """
import json
from django.test import Client
from acts.scenes.models import Presence, Scene
from kh_site.accounts.models import User

def cookies(user):
    client = Client()
    client.force_login(user)
    return {name: cookie.value for name, cookie in client.cookies.items()}

scenes = Scene.objects.in_play().filter(is_private=False)
stays = Presence.objects.filter(scene__in=scenes, character__player__username__startswith="writer")
own = {stay.character.player: stay.scene for stay in stays.order_by("pk")}
print(json.dumps({
    "players": [(cookies(user), one.public_id, one.land.slug) for user, one in own.items()],
    "creator": cookies(User.objects.get(username="creator")),
    "desks": [one.public_id for one in scenes.filter(land__slug="big", orders__status="waiting")],
}))
"""


class TimedWire(Wire):
    """It connects anew for each request, and notes how long each took."""

    def __init__(self, origin, cookies, times):
        super().__init__(origin)
        self.cookies.load(cookies)
        self.times = times

    def request(self, *args, **options):
        start = time.perf_counter()
        try:
            response = super().request(*args, **options)
        finally:
            self.times.append(time.perf_counter() - start)
            self.connection.close()
        assert response.status_code < 400, f"{response.status_code} from {args[:2]}"
        return response


def player(wire, scene, land, writes):
    """This and the others give their actions, each with the seconds between two of them."""
    last, reply = f"/scenes/{scene}/?page=last", f"/scenes/{scene}/reply/"
    pages, poll = [last, last, "/", f"/lands/{land}/"], [""]

    def open_page(url=None, **options):
        if found := POLL.search(wire.get(url or random.choice(pages), **options).content.decode()):
            poll[0] = html.unescape(found[1])

    def ask_for_news():
        # New posts come with the next poll's address, so a browser loads no page for them.
        open_page(poll[0], headers=HTMX)

    def write():
        # Not through a Tab, whose parsing would take more of the machine than the posting does.
        [form] = REPLY.findall(wire.get(last).content.decode())
        fields = defaultdict(list, body=[f"She counts {random.random()} stones. " * 30])
        for name, value in HIDDEN.findall(form):
            fields[name].append(html.unescape(value))
        wire.post(reply, fields | {"preview": "1"}, headers=HTMX)
        wire.post(reply, fields, follow=True)

    open_page(last)
    return [(15, ask_for_news), (30, open_page), *[(60, write)] * writes]


def creator(wire, desks):
    def work():
        tab = Tab(client=wire, url=f"/desk/scenes/{next(desks)}/")
        tab.submit("Roll").submit("Publish", body=f"The rope holds for {random.random()} more.")

    return [(20, work)]


def searcher(wire):
    return [(5, lambda: wire.get("/search/", {"q": random.choice(WORDS)}))]


def act(actions, start, seconds, failures):
    """Each action starts at a random point of its period, so that users are not in step."""
    due = [
        (random.uniform(0, period) + period * number, place)
        for place, (period, _) in enumerate(actions)
        for number in range(seconds // period + 1)
    ]
    for after, place in sorted(one for one in due if one[0] < seconds):
        time.sleep(max(0, start + after - time.monotonic()))
        if time.monotonic() > start + seconds:
            return
        try:
            actions[place][1]()
        except (AssertionError, TimeoutError, *NO_ANSWER) as failure:
            failures.append(failure)


def step(site, seats, desks, users, seconds):
    """The time of each request, and what failed."""
    times, failures = [], []

    def wire(cookies):
        return TimedWire(site.url, cookies, times)

    crowd = [
        player(wire(cookies), scene, land, writes=number % 10 == 0)
        for number, (cookies, scene, land) in enumerate(islice(cycle(seats["players"]), users))
    ]
    crowd += [creator(wire(seats["creator"]), desks), searcher(wire(seats["players"][0][0]))]
    exporting = Tab(client=wire(seats["creator"]), url="/lands/big/chronicle/")
    times.clear()
    # Once every thread has started, or those that were late would all act at once.
    start = time.monotonic() + len(crowd) / 500
    with ThreadPoolExecutor(len(crowd)) as pool:
        acting = pool.map(lambda actions: act(actions, start, seconds, failures), crowd)
        time.sleep(max(0, start - time.monotonic()))
        exporting.submit("Download")
        list(acting)
    return sorted(times), failures


def report(sites, steps, seconds):
    """The sites take turns, a step each, since the machine's own speed drifts."""
    print("| Mixed load | Users | Requests | Median | p95 | Failed |\n" + "|---" * 6 + "|")
    climbs = [climb(name, site, steps[name], seconds) for name, site in sites.items()]
    for lines in zip_longest(*climbs):
        print(*filter(None, lines), sep="\n", flush=True)
    print()


def climb(name, site, steps, seconds):
    """A line for each step, up to the second running that the site does not hold."""
    seats, missed = json.loads(site.python(SEATS)), 0
    desks = cycle(dict.fromkeys(seats["desks"]))
    with site.serve("--demo"):
        step(site, seats, desks, steps[0] // 2, WARM_UP_SECONDS)
        for users in steps:
            times, failures = step(site, seats, desks, users, seconds)
            middle, p95 = (times[int(len(times) * share)] for share in (0.5, 0.95))
            failed = f"{len(failures)}: {failures[0]!r}" if failures else "0"
            cells = f"{len(times):,} | {middle * 1000:,.0f} ms | {p95 * 1000:,.0f} ms"
            yield f"| {name} | {users} | {cells} | {failed} |"
            if (missed := missed + 1 if p95 > LIMIT else 0) == 2:
                return
