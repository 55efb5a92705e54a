"""Preparing scenes, pinning handouts and grouping. Each write is for the Land's Creators."""

from acts.preparing.writes.scenes import (
    copy_prepared,
    delete_prepared,
    open_prepared,
    revise_notes,
    save_prepared,
)
