"""Starts each contender's process, and has them take turns."""

import json
import random
import subprocess
import sys
from statistics import median

from tests.support.site import ROOT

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


def take_turns(contenders, rounds):
    turns = [(one, case) for one in contenders for case in one.times]
    for number in range(rounds):
        random.Random(number).shuffle(turns)
        for one, case in turns:
            one.time(case)
