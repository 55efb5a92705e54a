"""The peak memory of one `kh serve`, on Linux, as it is given the largest inputs four at once."""

import io
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from pathlib import Path

from tests.bench import largest
from tests.bench.importing import SHARE_A_LIST, count_in
from tests.bench.players import THREAD
from tests.support.memory import lossless_webp, megabytes_of, picture
from tests.support.servers import ImapServer
from tests.support.site import Site

LAND = "/lands/saltmere/"
JOINING = 'echo $$ > "$0/cgroup.procs" && exec "$@"'
#: What a refusal says when the cause is the site and not the file.
SHORT_OF_MEMORY = "too little memory"


def send(url, button, given, tab, field="file", **typed):
    file = io.BytesIO(given[1])
    file.name = given[0]
    return tab.get(url).submit(button, **{field: file}, **typed)


def upload_picture(content, tab):
    tab = send(f"{LAND}pictures/", "Upload", ("map", content), tab, "picture", alt="A map")
    assert SHORT_OF_MEMORY not in tab.text, tab.text
    return tab


def upload_later(content, tab):
    time.sleep(45)  # so that the Land file's ids have been read
    tab.client.connection.close()
    return upload_picture(content, tab)


def import_land(site, file, tab):
    before = count_in(site, "sheets_condition")
    send("/land-files/upload/", "Import it", file, tab)
    wait_for_jobs(site)
    assert count_in(site, "sheets_condition") - before > 990_000
    return tab


def reply_by_mail(imap, raw, tab):
    imap.deliver(raw)
    while imap.count():
        time.sleep(3)
    assert not imap.count("FLAGGED")
    return tab


def trials(site, imap):
    """By name, the four things to do at once. Each takes a Creator's tab."""
    listed, thread = site.python(SHARE_A_LIST.format(followers=0)), site.python(THREAD)
    table = partial(partial, send, f"{listed}import/", "Preview")
    story = partial(partial, send, f"{LAND}story/upload/", "Read the files", field="files")
    webp, png = lossless_webp(4096), picture(5000, "PNG", compress_level=1)
    pictures = [png, webp, picture(5990, "JPEG", "RGB"), webp]

    def post(number, tab):
        body = f"{largest.LONGEST_POST}{number}"
        return tab.get(f"/scenes/{thread}/?page=last").submit("Preview", body=body).submit("Post")

    def export(form, tab):
        assert tab.client.get(f"{listed}export.{form}").status_code == 200
        return tab

    def chronicle(form, tab):
        return tab.get(f"{LAND}chronicle/").submit("Download", format=form, ooc="on")

    def export_land(tab):
        return tab.get(f"{LAND}export/").submit("Make the file")

    cast = partial(send, f"{LAND}characters/import/", "Preview", largest.cast())
    species = partial(send, f"{LAND}species/import/", "Preview", largest.species())
    site.kh("land", "export", "saltmere", exported := site.folder / "land.zip")
    land = largest.land_file(exported.read_bytes(), webp)
    full = table(largest.full_list())
    return {
        "The longest posts, with their previews": [partial(post, n) for n in range(4)],
        "Lists as CSV, JSON, HTML and XLSX": [table(one) for one in largest.lists()],
        "The fullest list, imported": [lambda tab: full(tab).submit("Import")],
        "That list, exported": [partial(export, one) for one in ("csv", "json", "xlsx", "json")],
        "Tables of Characters and of species": [cast, species] * 2,
        "Stories as a saved page, CSV, JSON and XLSX": [story(one) for one in largest.stories()],
        "Chronicles and a Land file": [
            *(partial(chronicle, one) for one in ("epub", "html", "md")),
            export_land,
        ],
        "Pictures": [partial(upload_picture, one) for one in pictures],
        "A picture, a table, a story and a post": [
            partial(upload_picture, webp),
            cast,
            story(largest.saved_page()),
            partial(post, 4),
        ],
        "Replies by mail": [partial(reply_by_mail, imap, one) for one in largest.mails()],
        "The fullest list, and three of the longest posts": [
            full,
            *(partial(post, n) for n in range(5, 8)),
        ],
        "A picture, and three of the longest posts": [
            partial(upload_picture, webp),
            *(partial(post, n) for n in range(8, 11)),
        ],
        "The fullest Land file, and three pictures": [
            partial(import_land, site, land),
            *(partial(upload_later, one) for one in pictures[:3]),
        ],
    }


def carry_out(site, action, tab):
    tab.client.connection.close()  # the site has dropped it, if it was idle for long
    assert action(tab).status == 200, tab.text[:300]
    wait_for_jobs(site)


def wait_for_jobs(site):
    while count_in(site, "jobs_job WHERE lane = 'long' AND attempts < 2"):
        time.sleep(0.5)


def held_in(cgroup):
    """What the cap cannot take back, which is all but the cache of files."""
    stat = dict(map(str.split, Path(cgroup, "memory.stat").read_text().splitlines()))
    return sum(int(stat[kind]) for kind in ("anon", "shmem", "kernel", "sock")) / 2**20


def measure(site, used, actions, tabs):
    start, peak = time.perf_counter(), 0
    with ThreadPoolExecutor(len(tabs)) as pool:
        doing = [pool.submit(carry_out, site, *one) for one in zip(actions, tabs, strict=False)]
        while wait(doing, timeout=0.1).not_done:
            peak = max(peak, used())
    for one in doing:
        one.result()
    return f"{time.perf_counter() - start:.0f} s | {peak:.0f} MB | {used():.0f} MB"


def report(cgroup=None):
    """With `cgroup`, the folder of a control group that has a cap, the site runs inside it."""
    print("| Four at once | Time | Peak | Afterwards |\n" + "|---" * 4 + "|")
    with tempfile.TemporaryDirectory() as temporary, ImapServer() as imap:
        site = Site(Path(temporary), KH_DEMO=1, IMAP_URL=imap.url)
        site.patience = 900
        site.kh("demo")
        planned = trials(site, imap)
        joining = ["sh", "-c", JOINING, cgroup] if cgroup else []
        with site.start(*joining, *site.command, "serve", "--demo") as server:
            used = partial(held_in, cgroup) if cgroup else partial(megabytes_of, server.popen.pid)
            tabs = [site.enter("creator") for _ in range(4)]
            for name, actions in planned.items():
                print(f"| {name} | {measure(site, used, actions, tabs)} |", flush=True)
    print()
