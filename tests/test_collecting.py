"""Each process of a run lists the tests itself, and the run stops unless the lists are the same."""

import os
import subprocess
import sys
import time
from pathlib import Path

#: A zip holds the time of its making, to this many seconds.
ZIP_CLOCK = 2


def listed(hash_seed):
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "--all", "--collect-only", "--quiet"],
        cwd=Path(__file__).parent.parent,
        env=os.environ | {"PYTHONHASHSEED": hash_seed},
        capture_output=True,
        text=True,
        check=True,
    )
    return [line for line in run.stdout.splitlines() if "::" in line]


def test_no_name_of_a_test_depends_on_the_clock_or_on_chance():
    first = listed("1")
    time.sleep(ZIP_CLOCK)
    assert len(first) > 1000
    assert listed("2") == first
