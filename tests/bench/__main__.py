"""The benchmark. Each contender has a process of its own, and they take turns."""

import argparse
import json
import os
import platform
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from tests.bench import contender, importing, memory, whole_server, wide
from tests.bench.turns import TEXTS, Contender, take_turns
from tests.support.site import Site

PARTS = ["forums", "wide", "load", "imports", "memory"]
USERS = list(range(1_650, 3_750, 150))
PEERS = {
    "machina": ("machina_forum", "django-machina==1.3.1"),
    "Spirit": ("spirit_forum", "django-spirit==0.14.3"),
}


def peer_python(folder, requirement):
    import django

    python, uv = folder / "bin" / "python", [sys.executable, "-m", "uv", "--quiet"]
    subprocess.run([*uv, "venv", "--python", sys.executable, folder], check=True)
    wanted = [requirement, f"django=={django.__version__}"]
    subprocess.run([*uv, "pip", "install", "--python", python, *wanted], check=True)
    return python


def report(field):
    ours, floor = field["Ours"], field["Floor"]
    print(f"| Median, queries | {' | '.join(field)} | Ours ÷ floor |")
    print("|---" * (len(field) + 2) + "|")
    for case, times in ours.times.items():
        base = floor.times.get(case, floor.times[contender.FIRST_PAGE])
        cells = " | ".join(one.cell(case) for one in field.values())
        print(f"| {case} | {cells} | {median(times) / median(base):.2f} |")
    weights = " | ".join(f"{one.weight / 1000:.1f} kB" for one in field.values())
    print(f"| {contender.WEIGHT} | {weights} | |\n", flush=True)


def beside_other_forums(options):
    sizes = [1_000, 2_000] if options.quick else [1_000, 10_000, 100_000]
    with tempfile.TemporaryDirectory() as temporary, ExitStack() as stack:
        folder = Path(temporary)
        site = Site(folder / "ours", KH_DEMO=1, KH_POSTS_PER_HOUR=100_000)
        site.patience = 900
        paths = [site.kh("demo", "--long-scene", size).split()[-1] for size in sizes]
        (folder / "paths.json").write_text(json.dumps(paths))
        (folder / "texts.json").write_text(site.python(TEXTS))
        entrants = {"Floor": (sys.executable, "floor")}
        for name, (module, requirement) in PEERS.items():
            entrants[name] = (peer_python(folder / f"{module}-venv", requirement), module)
        entrants["Ours"] = (sys.executable, "ours")
        field = {}
        for name, (python, module) in entrants.items():
            field[name] = Contender(python, module, folder / module, sizes, site.environment)
            stack.callback(field[name].stop)
        take_turns(field.values(), options.rounds)
        stack.close()
        report(field)
        whole_server.report(site, dict(zip(sizes, paths, strict=True)))


def main():
    parser = argparse.ArgumentParser(prog="bin/bench", description=__doc__)
    add = parser.add_argument
    add("--rounds", type=int, default=60, help="times to run each case")
    add("--quick", action="store_true", help="stop at 2,000 posts, and 5 followers")
    add("--only", nargs="+", choices=PARTS, default=PARTS, help="the parts to run")
    add("--beside", metavar="COMMIT", help="measure this release too, in wide and load")
    add("--postgres", action="store_true", help="time the wide pages on PostgreSQL too")
    add("--times", type=int, choices=range(2, 21), metavar="N", default=10, help="the width")
    add(
        "--users",
        type=int,
        nargs="+",
        default=USERS,
        help="load steps (a release gets a third)",
    )
    add("--seconds", type=int, default=60, help="the length of each step")
    add("--cgroup", metavar="FOLDER", help="a capped control group for the site, in memory")
    options = parser.parse_args()
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}\n")
    if "forums" in options.only:
        beside_other_forums(options)
    if {"wide", "load"} & set(options.only):
        wide.report(options)
    if "imports" in options.only:
        importing.report_list(5 if options.quick else importing.FOLLOWERS)
    if "memory" in options.only:
        memory.report(options.cgroup)


main()
