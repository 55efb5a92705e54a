import gc
import os

import pytest
from django.core.cache import cache
from hypothesis import HealthCheck, settings

from kh_site import dice
from tests.support.cast import make_cast
from tests.support.chromium import browser_type_launch_args, visit  # noqa: F401
from tests.support.jobs import mailbox  # noqa: F401
from tests.support.prepared import check_prepared, wrongly_prepared  # noqa: F401

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")

# Parsed pages are large and full of cycles, so collecting them often is slow.
gc.set_threshold(50_000)

#: Left out of the default run, which keeps to three minutes. CI runs them all.
SLOW = (
    # These start whole sites or processes, or drive a browser.
    "tests/browser/",
    "tests/deploy/",
    "tests/kh_site/backups/",
    "tests/kh_site/serving/test_environment.py",
    "tests/kh_site/serving/test_serve.py",
    "tests/released/test_sites.py",
    "tests/services/",
    "tests/test_collecting.py",
    # These play at length, try many inputs, or ask for every page as every reader.
    "tests/access/test_every_route.py::test_a_route_serves",
    "tests/access/test_no_reader_waits.py",
    "tests/acts/demo/",
    "tests/acts/difficulty/test_suggestions.py",
    "tests/acts/test_stale_play.py",
    "tests/acts/turns/test_waiting.py",
    "tests/kh_site/prose/test_any_input.py",
    # These bring whole files in or take them out.
    "tests/acts/casts/",
    "tests/acts/chronicle/",
    "tests/acts/difficulty/test_other_sites.py",
    "tests/acts/guests/",
    "tests/acts/land_files/",
    "tests/acts/stories/test_",
    "tests/leaks/test_claims.py",
    # These play fights and the other games through their pages. Their dice are in acts/rules.
    "tests/acts/fights/",
    "tests/acts/games/krendel/",
    "tests/acts/games/viviiix/",
)


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="run the slow tests too")
    parser.addoption(
        "--check-prepared",
        action="store_true",
        help="compare every prepared call with its plain queryset",
    )


def leaves_out_slow(config):
    return not config.getoption("all") and config.args_source != config.ArgsSource.ARGS


def pytest_collection_modifyitems(config, items):
    if leaves_out_slow(config):
        config.hook.pytest_deselected(items=[one for one in items if one.nodeid.startswith(SLOW)])
        items[:] = [one for one in items if not one.nodeid.startswith(SLOW)]


def pytest_collection_finish():
    # The site collects garbage after large work, which need not walk every test and module.
    gc.freeze()


def pytest_terminal_summary(terminalreporter, config):
    if leaves_out_slow(config):
        terminalreporter.line(f"Left out as slow (add --all, or name them): {', '.join(SLOW)}")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("KH_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"Skips count as failures: {report.longrepr}"
    return report


@pytest.fixture
def cast(db):
    cache.clear()
    return make_cast()


@pytest.fixture
def script_dice(monkeypatch):
    """`script_dice(4, 6)` makes those the next faces. An unscripted roll fails the test."""
    faces = []

    class Scripted:
        def randint(self, low, sides):
            assert faces, "a die was rolled that the test did not script"
            assert low <= faces[0] <= sides, f"a d{sides} cannot show {faces[0]}"
            return faces.pop(0)

    monkeypatch.setattr(dice, "_random", Scripted())
    return lambda *more: faces.extend(more)
