"""Times large imports on the default `kh serve`, while others go on posting and reading."""

import argparse
import io
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path
from random import Random

from tests.bench.players import HEADINGS, playing
from tests.support.long_story import WORDS, write_story
from tests.support.site import Site

ROWS, FOLLOWERS, CALM_SECONDS = 10_000, 50, 10
SHARE_A_LIST = """
from acts.difficulty.models import DifficultyList
from kh_site.accounts.models import User
from kh_site.lands.models import Land
from kh_site.lands.writes import found_land
from kh_site.sharing.writes import follow, share
land = Land.objects.get(slug="saltmere")
work = DifficultyList.objects.create(land=land, name="Everything")
share(actor=land.keeper, work=work, audience="all")
for number in range({followers}):
    keeper = User.objects.create_user(f"keeper{{number}}")
    follow(actor=keeper, land=found_land(actor=keeper, name=f"Fen {{number}}"), source=work)
print(work.get_absolute_url())
"""


@contextmanager
def demo_in_play():
    with tempfile.TemporaryDirectory() as temporary:
        site = Site(Path(temporary), KH_DEMO=1, KH_POSTS_PER_HOUR=100_000)
        site.patience = 900
        with site.serve("--demo"), playing(site) as times:
            yield site, times


def largest_list():
    """A CSV at the limit of rows, and just within that of bytes."""
    chance, lines = Random(0), ["situation,modifier,category,keywords,notes"]
    for number in range(ROWS):
        name, keywords, notes = (" ".join(chance.choices(WORDS, k=size)) for size in (3, 8, 61))
        lines.append(f"{name} {number},{number % 9 - 4},{WORDS[number % 40]},{keywords},{notes}")
    file = io.BytesIO("\n".join(lines).encode())
    file.name = "everything.csv"
    return file


def count_in(site, rows):
    with closing(sqlite3.connect(site.data / "site.sqlite3")) as database:
        return database.execute(f"SELECT count(*) FROM {rows}").fetchone()[0]


def report_list(followers=FOLLOWERS):
    print(f"| {ROWS:,} rows into a list that {followers} Lands follow | Time | {HEADINGS} |")
    print("|---" * 4 + "|")
    with demo_in_play() as (site, times):

        @contextmanager
        def spell(name):
            times()
            start = time.perf_counter()
            yield
            print(f"| {name} | {time.perf_counter() - start:.0f} s | {times()} |", flush=True)

        page = site.python(SHARE_A_LIST.format(followers=followers))
        tab, before = (
            site.enter("creator").get(f"{page}import/"),
            count_in(site, "difficulty_entry"),
        )
        with spell("Calm"):
            time.sleep(CALM_SECONDS)
        with spell("The preview and the import"):
            tab.submit("Preview", file=largest_list()).submit("Import")
        if f"{ROWS:,} added" not in tab.text:
            sys.exit(f"The import failed: {tab.text[:500]}")
        with spell("Mirroring"):
            while count_in(site, "jobs_job WHERE task LIKE '%.update_followers' AND attempts < 3"):
                time.sleep(1)
        if count_in(site, "difficulty_entry") - before != ROWS * (followers + 1):
            sys.exit("Not every follower has every row.")
    print()


def measure_story(posts):
    with demo_in_play() as (site, times):
        story = write_story(site.folder / "story", posts=posts)
        command = [*site.command, "story", "import", "carrow-ford", story]
        times()
        start = time.perf_counter()
        with subprocess.Popen(command, env=site.environment, stdout=subprocess.PIPE) as run:
            said = run.stdout.read().decode()
            used = os.wait4(run.pid, 0)[2]
        seconds, waits = time.perf_counter() - start, times()
    if f"Posts added: {posts:,} of" not in said:
        sys.exit(f"The import failed: {said}")
    megabytes = used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    processor = used.ru_utime + used.ru_stime
    return f"| {posts:,} | {seconds:.0f} s | {processor:.0f} s | {megabytes:.0f} MB | {waits} |"


def report_stories(sizes):
    print(f"| Posts of a story | Time | Processor | Peak memory | {HEADINGS} |")
    print("|---" * 6 + "|")
    for posts in sizes:
        print(measure_story(posts), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m tests.bench.importing", description=__doc__)
    parser.add_argument("sizes", metavar="POSTS", nargs="*", type=int, default=[5_000, 50_000])
    report_stories(parser.parse_args().sizes)
