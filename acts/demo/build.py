"""The demo, played into being through the real write functions."""

from django.db import transaction

from acts.demo import around_the_story, company, silent_bell, tide_gate
from acts.demo.stage import Stage

#: Each has `add(stage)`, and may use what those before it made.
PARTS = [
    company,
    silent_bell,
    tide_gate,
    around_the_story,
]


@transaction.atomic
def build_demo() -> None:
    with Stage() as stage:
        for part in PARTS:
            stage.go_back(days=14)
            part.add(stage)
