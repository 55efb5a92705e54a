"""What the panel says of an entry's past: "You ruled −1 the last four times"."""

from decimal import Decimal
from itertools import takewhile

from acts.difficulty.models import RECENT_KEPT, Entry
from acts.difficulty.uses import Pick
from kh_site.numbers import signed

TIMES = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]


def precedent(entry: Entry, pick: Pick) -> str:
    ruling, said = entry.ruling, []
    if ruling.per and pick.quantity is None:
        said.append(f"The list gives {ruling.rule}.")
    elif (listed := ruling.value_at(pick.quantity)) != pick.value:
        said.append(f"The list gives {signed(listed)}.")
    recent = [(value, size and Decimal(size)) for value, size in entry.recent[:RECENT_KEPT]]
    if alike := [use for use in recent if use[1] == pick.quantity] or recent:
        value, size = alike[0]
        run = len(list(takewhile(lambda use: use == alike[0], alike)))
        when = f"the last {TIMES[run - 2]} times" if run > 1 else "last time"
        measure = f" for {ruling.measure(size)}" if size is not None else ""
        said.append(f"You ruled {signed(value)}{measure} {when}.")
    return " ".join(said)
