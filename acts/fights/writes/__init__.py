"""Every way that a fight, or a Land's stock of NPCs, changes."""

from acts.fights.writes.fighting import (
    begin_fight,
    end_fight,
    join_fight,
    leave_fight,
    next_round,
    save_choices,
    set_down,
)
from acts.fights.writes.npcs import add_npcs, remove_stock_npc, save_stock_npc
