import os

import pytest
from django.core.cache import cache
from hypothesis import HealthCheck, settings

from kh_site import dice
from tests.support.cast import make_cast
from tests.support.chromium import browser_type_launch_args, visit  # noqa: F401
from tests.support.jobs import mailbox  # noqa: F401

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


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
