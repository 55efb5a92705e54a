"""The mixed load, through `kh serve` on loopback, with more users at each step.

Each user polls every 15 s and opens a page every 30 s. One in ten previews and posts each minute.
A Creator works the desk, someone searches every 5 s, and an export runs.
"""

import asyncio
import html
import json
import random
import re
import time
from collections import defaultdict
from itertools import cycle, islice, zip_longest
from urllib.parse import urlencode

from kh_site.serving.sockets import allow_open_files
from tests.bench.visitor import Visitor
from tests.support.tab import Tab
from tests.support.wire import NO_ANSWER, Wire

#: The 95th percentile, in seconds, past which the site no longer holds its users.
LIMIT = 0.5
#: A process reads each template and compiles each query when it is first wanted.
WARM_UP_SECONDS = 20
WORDS = ["ford", "rope", "the", "toll house", "zeppelin"]
POLL = re.compile(rb'id="poll"[^>]*? hx-get="([^"]+)"')
REPLY = re.compile(r'<form id="reply".*?</form>', re.S)
HIDDEN = re.compile(r'<input type="hidden" name="(\w+)" value="([^"]*)"')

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
    """For a Tab, which the Creator needs. It notes how long each request took."""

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


async def player(visitor, scene, land, writes):
    """This and the others give their actions, each with the seconds between two of them."""
    last, reply = f"/scenes/{scene}/?page=last", f"/scenes/{scene}/reply/"
    pages, poll = [last, last, "/", f"/lands/{land}/"], [""]

    async def open_page(url=None, **options):
        if found := POLL.search(await visitor.open(url or random.choice(pages), **options)):
            poll[0] = html.unescape(found[1].decode())

    async def ask_for_news():
        # New posts come with the next poll's address, so a browser loads no page for them.
        await open_page(poll[0], htmx=True)

    async def write():
        [form] = REPLY.findall((await visitor.open(last)).decode())
        fields = defaultdict(list, body=[f"She counts {random.random()} stones. " * 30])
        for name, value in HIDDEN.findall(form):
            fields[name].append(html.unescape(value))
        await visitor.open(reply, fields | {"preview": "1"}, htmx=True)
        await visitor.open(reply, fields)

    await open_page(last)
    visitor.close()  # or the server would, while the rest of the crowd comes in
    return [(15, ask_for_news), (30, open_page), *[(60, write)] * writes]


def creator(wire, desks):
    def work():
        tab = Tab(client=wire, url=f"/desk/scenes/{next(desks)}/")
        tab.submit("Roll").submit("Publish", body=f"The rope holds for {random.random()} more.")

    return [(20, lambda: asyncio.to_thread(work))]


def searcher(visitor):
    return [(5, lambda: visitor.open(f"/search/?{urlencode({'q': random.choice(WORDS)})}"))]


async def act(actions, start, seconds, failures):
    """Each action starts at a random point of its period, so that users are not in step."""
    due = [
        (random.uniform(0, period) + period * number, place)
        for place, (period, _) in enumerate(actions)
        for number in range(seconds // period + 1)
    ]
    for after, place in sorted(one for one in due if one[0] < seconds):
        await asyncio.sleep(start + after - time.monotonic())
        if time.monotonic() > start + seconds:
            return
        try:
            await actions[place][1]()
        except (AssertionError, TimeoutError, EOFError, *NO_ANSWER) as failure:
            failures.append(failure)


async def step(site, seats, desks, users, seconds):
    """The time of each request, and what failed."""
    times, failures = [], []
    taken = list(islice(cycle(seats["players"]), users))
    visitors = [Visitor(site.url, cookies, times) for cookies, *_ in [*taken, taken[0]]]
    crowd = [
        await player(visitors[number], scene, land, writes=number % 10 == 0)
        for number, (_, scene, land) in enumerate(taken)
    ]
    working, exporting = (TimedWire(site.url, seats["creator"], times) for _ in range(2))
    crowd += [creator(working, desks), searcher(visitors[-1])]
    chronicle = Tab(client=exporting, url="/lands/big/chronicle/")
    times.clear()
    start = time.monotonic()
    await asyncio.gather(
        asyncio.to_thread(chronicle.submit, "Download"),
        *(act(actions, start, seconds, failures) for actions in crowd),
    )
    for visitor in visitors:
        visitor.close()
    return sorted(times), failures


def report(sites, steps, seconds):
    """The sites take turns, a step each, since the machine's own speed drifts."""
    allow_open_files(2 * max(map(max, steps.values())))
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
        asyncio.run(step(site, seats, desks, steps[0] // 2, WARM_UP_SECONDS))
        for users in steps:
            times, failures = asyncio.run(step(site, seats, desks, users, seconds))
            middle, p95 = (times[int(len(times) * share)] for share in (0.5, 0.95))
            failed = f"{len(failures)}: {failures[0]!r}" if failures else "0"
            cells = f"{len(times):,} | {middle * 1000:,.0f} ms | {p95 * 1000:,.0f} ms"
            yield f"| {name} | {users} | {cells} | {failed} |"
            if (missed := missed + 1 if p95 > LIMIT or failures else 0) == 2:
                return
