"""Land files for tests: made, taken apart, imported and claimed."""

import io
import json
import re
from collections import Counter
from difflib import unified_diff
from html import unescape
from urllib.parse import urljoin, urlsplit
from zipfile import ZIP_DEFLATED, ZipFile

from django.test import Client
from django.urls import resolve

from acts.land_files.writes import export_land, import_land
from acts.scenes.models import Passage, Post
from kh_site.accounts.models import User
from kh_site.ids import ALPHABET, LENGTH
from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer
from tests.support.cast import make_user
from tests.support.downloads import chronicle_of
from tests.support.guests import claim_guest
from tests.support.site import ROOT

#: Written by the first release that had the format. They are never made again.
KEPT = {path.stem: path.read_bytes() for path in (ROOT / "tests/acts/land_files").glob("*/*.zip")}
ELSEWHERE = ("/static/", "/help/", "/account", "/inbox/", "/drafts/", "/library/")
MANIFEST = "land-file.json"
PUBLIC_ID = re.compile(rf"(?<=[/\".\[])[{ALPHABET}]{{{LENGTH}}}(?=[/\".\]])")


def exported(land):
    export_land(actor=land.keeper, land=land, file=(file := io.BytesIO()))
    return file.getvalue()


def imported(file, keeper, **options):
    return import_land(actor=keeper, file=io.BytesIO(file), **options).land


def moved(file, keeper):
    """The new Land, where `keeper` is the old one and every member has claimed their place."""
    land = imported(file, keeper, claims_keeper=True)
    for guest in land.guests.exclude(role="").select_related("user", "land"):
        user = User.objects.filter(username=guest.name).first() or make_user(guest.name)
        claim_guest(guest, user)
    return land


def unpacked(file):
    """Tables as lists of rows, the manifest as its object, and pictures as bytes."""
    with ZipFile(io.BytesIO(file)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    return {
        name.removesuffix(".jsonl"): [json.loads(line) for line in raw.splitlines()]
        if name.endswith(".jsonl")
        else json.loads(raw)
        if name == MANIFEST
        else raw
        for name, raw in members.items()
    }


def packed(members, *, recount=True, top="", method=ZIP_DEFLATED):
    tables = {name: rows for name, rows in members.items() if "." not in name}
    if recount:
        members[MANIFEST]["rows"] = {name: len(rows) for name, rows in tables.items() if rows}
    with ZipFile(file := io.BytesIO(), "w", method) as archive:
        for name, value in members.items():
            if name not in tables:
                archive.writestr(top + name, value if type(value) is bytes else json.dumps(value))
            elif value:
                archive.writestr(f"{top}{name}.jsonl", "\n".join(map(json.dumps, value)))
    return file.getvalue()


def with_ids_numbered(text):
    """Two copies of a Land differ in their public ids, but not in which ones are the same."""
    numbers = {}
    return PUBLIC_ID.sub(lambda id: f"#{numbers.setdefault(id[0], len(numbers))}", text)


def walk(land, user, each=2):
    """Follows the links from the Land's page, `each` to a route, and gives the pages by path."""
    client, queue = Client(), [land.get_absolute_url(), "/", "/desk/"]
    client.force_login(user)
    pages, taken, seen = {}, Counter(), set(queue)
    while queue:
        path = queue.pop(0)
        response = client.get(path, follow=True)
        if response.status_code != 200 or "text/html" not in response["Content-Type"]:
            continue
        pages[path] = response.content.decode()
        for href in re.findall(r'(?:href|hx-get)="([/?][^"#]*)', pages[path]):
            link = urljoin(path, unescape(href))
            if link not in seen and not link.startswith(ELSEWHERE):
                seen.add(link)
                parts = urlsplit(link)
                taken[route := (resolve(parts.path).url_name, parts.query.partition("=")[0])] += 1
                if taken[route] <= each:
                    queue.append(link)
    return pages


def assert_reads_the_same(land, copy, readers):
    """Each reader's chronicle, and every version of every passage that they may see."""
    for user in readers:
        first, second = (_as_read(one, user) for one in (land, copy))
        differences = "\n".join(unified_diff(first, second, n=0))
        assert not differences, f"{user} reads another {land}: {differences}"


def _as_read(land, user):
    viewer = Viewer(user)
    passages = Passage.objects.ever_visible_to(viewer).filter(post__scene__land=land)
    posts = Post.objects.visible_to(viewer).filter(scene__land=land).order_by("pk")
    parts = [
        *passages.values_list("version", "is_current", "is_sealed", "html", "story_html", "text"),
        *passages.order_by("post", "version", "position", "mentions__name").values_list(
            "mentions__name"
        ),
        *posts.values_list("kind", "posted_at", "withdrawn_at", "hidden_at", "order__status"),
        *land.acts.visible_to(viewer).values_list("rolled_at", "public_summary"),
    ]
    is_readable = Land.objects.visible_to(viewer).filter(pk=land.pk).exists()
    chronicle = chronicle_of(land, user).decode() if is_readable else ""
    text = "\n".join([*map(str, parts), chronicle.replace(land.get_absolute_url(), "/")])
    text = re.sub(r"data:image/\S+", "a picture", text)
    # A guest is one who had left, and so has no place to claim.
    return with_ids_numbered(re.sub(r" \\?\(guest\\?\)", "", text)).splitlines()
