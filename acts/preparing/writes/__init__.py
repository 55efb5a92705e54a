"""Preparing scenes, pinning handouts and grouping. Each write is for the Land's Creators."""

from acts.preparing.writes.groups import group_npcs, group_scenes, rename_group
from acts.preparing.writes.pins import pin, unpin
from acts.preparing.writes.scenes import (
    copy_prepared,
    delete_prepared,
    open_prepared,
    revise_notes,
    save_prepared,
)
