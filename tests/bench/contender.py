"""One contender's process: it builds its site, then times a request whenever it is asked to.

This runs in the peers' environments too, so it imports nothing but Django.
"""

import gzip
import json
import re
import sys
import time
from itertools import count
from pathlib import Path
from urllib.parse import urlencode, urljoin

PAGE = 25
FIRST_PAGE = "First page of 1,000 posts"
SEND = "Send a post"
WEIGHT = "Page weight"

_LINKED = re.compile(r"""<(?:script|link)\b[^>]*?(?:src|href)=["']([^"']+?\.(?:js|css))["'?]""")
_IMPORTED = re.compile(r"""(?:from|import)\s+["'](\.[^"']+\.js)["']""")


def last_page(size):
    return f"Last page of {size:,}"


def given():
    """The folder to work in, the posts' texts as (source, html), and the threads' lengths."""
    folder = Path(sys.argv[1])
    return folder, json.loads((folder.parent / "texts.json").read_text()), json.loads(sys.argv[2])


def shared_settings(folder):
    """The database is set up as ours is, so that every contender waits for the disk alike."""
    options = {
        "transaction_mode": "IMMEDIATE",
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
    }
    database = {"ENGINE": "django.db.backends.sqlite3", "NAME": folder / "db.sqlite3"}
    return {
        "DATABASES": {"default": database | {"OPTIONS": options, "CONN_MAX_AGE": None}},
        "SECRET_KEY": "for the benchmark only",
        "ALLOWED_HOSTS": ["localhost"],
        "STATIC_URL": "/static/",
        "DEFAULT_AUTO_FIELD": "django.db.models.AutoField",
    }


def signed_in(user):
    from django.test import Client

    client = Client(SERVER_NAME="localhost")
    client.force_login(user)
    return client


def page_case(client, url, post_marker):
    """A case is a function that gets ready, and returns the request to be timed."""
    shown = client.get(url).content.decode().count(post_marker)
    assert shown == PAGE, f"{url} shows {shown} posts"
    return lambda: lambda: expect(200, client.get(url))


def get(client, url, status=200, **options):
    return lambda: lambda: expect(status, client.get(url, **options))


def send_case(client, url, texts, fields):
    numbers = count()

    def ready():
        number = next(numbers)
        data = fields(f"{texts[number % len(texts)][0]} Number {number}.")
        return lambda: expect(302, post(client, url, data))

    return ready


def post(client, url, data, **options):
    """Encoded as a browser would, and not as Django's test client does."""
    body = urlencode(data, doseq=True)
    return client.post(url, body, "application/x-www-form-urlencoded", **options)


def expect(status, response):
    assert response.status_code == status, (response.status_code, response.content[:3000])


def page_weight(client, url):
    """The page, its styles and its scripts, each gzipped, as they are served."""
    from django.conf import settings
    from django.contrib.staticfiles import finders

    html = client.get(url).content
    total, waiting, seen = len(gzip.compress(html, 6)), _LINKED.findall(html.decode()), set()
    while waiting:
        name = waiting.pop().removeprefix("/static/")
        if name not in seen and "//" not in name:
            seen.add(name)
            content = Path(finders.find(name) or Path(settings.STATIC_ROOT, name)).read_bytes()
            total += len(gzip.compress(content))
            waiting += [urljoin(name, path) for path in _IMPORTED.findall(content.decode())]
    return total


def answer(cases, weight):
    from django.db import connection

    facts = {"queries": {}, "weight": weight}
    for name, ready in cases.items():
        ready()()
        request, statements = ready(), []

        def note(execute, sql, *rest, statements=statements):
            statements.append(sql)
            return execute(sql, *rest)

        with connection.execute_wrapper(note):
            request()
        facts["queries"][name] = len(statements)
    print(json.dumps(facts), flush=True)
    for line in sys.stdin:
        request = cases[line.strip()]()
        start = time.perf_counter()
        request()
        print(time.perf_counter() - start, flush=True)
