"""Every way that the desk changes, whatever the game."""

from acts.desk.writes.acts import (
    Judged,
    change_act,
    check_not_rolled,
    record_act,
    reveal_act,
    rolls_so_far,
)
from acts.desk.writes.asides import answer_question, roll_plain, save_notes
from acts.desk.writes.changes import drop_change, stage_change
from acts.desk.writes.orders import hand_back, rule_no_act, tick_order
from acts.desk.writes.telling import set_act_aside, tick_act
