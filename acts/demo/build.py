"""The demo, played into being through the real write functions."""

from importlib import import_module

from django.db import transaction

from acts.demo.stage import Stage
from kh_site.jobs.outbox import Lane
from kh_site.jobs.runner import drain

#: Modules beside this one. Each has `add(stage)`, and may use what those before it made.
PARTS = [
    "company",
    "precedents",
    "silent_bell",
    "tide_gate",
    "around_the_story",
    "sheets",
    "desk_habits",
    "sharing",
    "krendel_land",
    "viviiix_land",
    "looking_after",
    "turn_keeping",
]


@transaction.atomic
def build_demo() -> None:
    with Stage() as stage:
        for part in PARTS:
            stage.go_back(days=14)
            try:
                module = import_module(f"acts.demo.{part}")
            except ModuleNotFoundError:
                continue
            module.add(stage)
    drain(Lane.QUICK)
