"""Every way that a scene changes. Each takes the actor, checks them, and is atomic.

A refusal that the writer can mend is a ValidationError. Anything else is PermissionDenied.
"""

from acts.scenes.writes.editing import edit_post, may_edit, pin_summary
from acts.scenes.writes.inheriting import source_to_edit
from acts.scenes.writes.orders import may_withdraw, return_order, submit_order, withdraw_order
from acts.scenes.writes.posting import lock, rolled_back
from acts.scenes.writes.results import publish_result, retract_result
from acts.scenes.writes.saying import may_turn, say, turn_into_order, turn_into_say
from acts.scenes.writes.staging import (
    close_scene,
    move_in,
    move_out,
    open_scene,
    reopen_scene,
    revise_scene,
)
from acts.scenes.writes.talk import make_announcement, open_private_thread, post_talk
