"""The one modifier that mattered most to a roll, in any game."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Reason:
    #: "thanks to", "owing to" or "despite": a cause of the outcome, and never its effect.
    link: str
    label: str
    value: int
    #: Without it alone, the roll would have gone another way.
    is_decisive: bool


def main_reason(
    modifiers: Sequence[tuple[str, int]],
    total: int,
    verdict: Callable[[int], int],
    grade: Callable[[int], object] | None = None,
) -> Reason | None:
    """None if the dice would have come to the same alone.

    For a total, `verdict` gives 1, 0 or -1 for success, neither or failure, and `grade` anything
    finer that the game has.
    """
    grade = grade or verdict
    outcome, net = verdict(total), sum(value for _, value in modifiers)
    decisive = [one for one in modifiers if verdict(total - one[1]) != outcome]
    weighty = decisive or [one for one in modifiers if grade(total - one[1]) != grade(total)]
    if not weighty and grade(total - net) != grade(total):
        weighty = [one for one in modifiers if one[1] * net > 0]
    if not weighty:
        return None
    label, value = max(weighty, key=lambda one: (abs(one[1]), one[1] * outcome))
    link = "despite" if value * outcome < 0 else "thanks to" if value > 0 else "owing to"
    return Reason(link, label, value, is_decisive=bool(decisive))
