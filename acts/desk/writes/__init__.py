"""Every way that the desk changes, whatever the game."""

from acts.desk.writes.acts import (
    Judged,
    change_act,
    check_not_rolled,
    record_act,
    reveal_act,
    rolls_so_far,
)
from acts.desk.writes.orders import rule_no_act, tick_order

__all__ = [
    "Judged",
    "change_act",
    "check_not_rolled",
    "record_act",
    "reveal_act",
    "rolls_so_far",
    "rule_no_act",
    "tick_order",
]
