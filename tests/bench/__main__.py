"""The benchmark. Each contender has a process of its own, and they take turns."""

import argparse
import json
import os
import platform
import random
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from tests.bench import contender, whole_server
from tests.support.site import ROOT, Site

PEERS = {
    "machina": ("machina_forum", "django-machina==1.3.1"),
    "Spirit": ("spirit_forum", "django-spirit==0.14.3"),
}
TEXTS = """
import json
from acts.scenes.models import Passage
found = Passage.objects.filter(post__scene__title="The Long Night", is_private=False)[:60]
print(json.dumps([(passage.source, passage.html) for passage in found]))
"""


class Contender:
    def __init__(self, python, module, folder, sizes, environment):
        folder.mkdir(exist_ok=True)
        self.process = subprocess.Popen(
            [python, "-m", f"tests.bench.{module}", folder, json.dumps(sizes)],
            cwd=ROOT,
            env=environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        facts = json.loads(self.read())
        self.queries, self.weight = facts["queries"], facts["weight"]
        self.times = {case: [] for case in self.queries}

    def read(self):
        return self.process.stdout.readline() or sys.exit("A contender failed: see above.")

    def time(self, case):
        print(case, file=self.process.stdin, flush=True)
        self.times[case].append(float(self.read()))

    def stop(self):
        self.process.communicate()

    def cell(self, case):
        if case not in self.times:
            return ""
        return f"{median(self.times[case]) * 1000:.1f} ms, {self.queries[case]}"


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


def main():
    parser = argparse.ArgumentParser(prog="bin/bench", description=__doc__)
    parser.add_argument("--rounds", type=int, default=60, help="times to run each case")
    parser.add_argument("--quick", action="store_true", help="stop at 2,000 posts")
    options = parser.parse_args()
    sizes = [1_000, 2_000] if options.quick else [1_000, 10_000, 100_000]
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}\n")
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
        turns = [(one, case) for one in field.values() for case in one.times]
        for number in range(options.rounds):
            random.Random(number).shuffle(turns)
            for one, case in turns:
                one.time(case)
        stack.close()
        report(field)
        whole_server.report(site, dict(zip(sizes, paths, strict=True)))


main()
