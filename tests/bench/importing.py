"""Times `kh story import` on a made-up campaign, while someone goes on posting in the Land."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.support.long_story import FOUND_A_LAND, write_story
from tests.support.site import Site

#: Posts five times a second until its input closes, and prints the median and longest time.
PLAY = """
import select, statistics, sys, time
from acts.scenes.models import Scene
from acts.scenes.writes import post_talk
scene, times = Scene.objects.get(title="In play"), []
print("ready", flush=True)
while not select.select([sys.stdin], [], [], 0.2)[0]:
    start = time.perf_counter()
    post_talk(actor=scene.opened_by, scene=scene, body=f"Still here, {len(times)}.")
    times.append(time.perf_counter() - start)
print(f"{statistics.median(times):.2f} s, {max(times):.2f} s")
"""


def measure(folder, posts):
    site = Site(folder, KH_POSTS_PER_HOUR=100_000)
    site.patience = 900
    site.kh("migrate")
    site.python(FOUND_A_LAND)
    story = write_story(folder / "story", posts=posts)
    piped = {"env": site.environment, "stdout": subprocess.PIPE, "text": True}
    play = [*site.command, "shell", "--verbosity=0", "--command", PLAY]
    with subprocess.Popen(play, stdin=subprocess.PIPE, **piped) as player:
        player.stdout.readline()
        start = time.perf_counter()
        with subprocess.Popen([*site.command, "story", "import", "fenwick", story], **piped) as run:
            said = run.stdout.read()
            used = os.wait4(run.pid, 0)[2]
        seconds = time.perf_counter() - start
        waits = player.communicate()[0].strip()
    if f"Posts added: {posts:,} of" not in said:
        sys.exit(f"The import failed: {said}")
    megabytes = used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    processor = used.ru_utime + used.ru_stime
    return f"| {posts:,} | {seconds:.0f} s | {processor:.0f} s | {megabytes:.0f} MB | {waits} |"


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.bench.importing", description=__doc__)
    parser.add_argument("sizes", metavar="POSTS", nargs="*", type=int, default=[5_000, 50_000])
    sizes = parser.parse_args().sizes
    print("| Posts | Time | Processor | Peak memory | A post meanwhile: median, longest |")
    print("|---" * 5 + "|")
    for posts in sizes:
        with tempfile.TemporaryDirectory() as temporary:
            print(measure(Path(temporary), posts), flush=True)


main()
