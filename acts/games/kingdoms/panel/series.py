"""Fills a new panel from Acts that were rolled together, for Again."""

from collections.abc import Sequence
from urllib.parse import urlencode

from django.http import QueryDict

from acts.desk.models import Act
from acts.desk.seat import NO_ORDER
from acts.difficulty.models import SceneModifier, Use
from acts.difficulty.picker import Pick, Picker
from acts.games.kingdoms.breakdown import RollBreakdown
from acts.games.kingdoms.panel.sheets import Sheets
from acts.games.kingdoms.panel.side import fill_in


def again_query(group: Sequence[Act]) -> str:
    """The part of the desk's address that asks for the next of this series."""
    first = group[0]
    params = {"again": first.public_id, "who": first.character.public_id}
    order = first.order
    if len(group) > 1 and RollBreakdown.read(first.details).is_contest:
        params |= {"mode": "contest", "foe": group[1].character.public_id}
    elif len(group) > 1:
        params["mode"] = "party"
        order = next((act.order for act in group if act.order), None)
    return urlencode({"order": order.post.public_id if order else NO_ORDER} | params)


def carry_over(
    data: QueryDict, act: Act, sheets: Sheets, standing: Sequence[SceneModifier], prefix: str = ""
) -> None:
    """Fill in one side as it was. A creation earns Creativity once, so that is left out."""
    old = RollBreakdown.read(act.details)
    uses = Use.objects.filter(land=sheets.land, act=act.public_id).select_related("entry")
    used = {use.label: use for use in uses if not use.entry.retired_at}
    picks = [
        Pick(one.label, one.value, used[one.label].entry, used[one.label].quantity)
        if one.label in used
        else Pick(one.label, one.value)
        for one in old.rulings
        if one.label not in old.from_scene
    ]
    # The scene's modifiers are today's, and one of them may have been this Act's own ruling.
    picks = [
        pick for pick in picks if not any(one.is_for(pick.label, pick.entry) for one in standing)
    ]
    own = fill_in(Picker.data_for(picks), old, sheets, act.character)
    unlifted = [one for one in old.conditions if one in sheets.conditions[act.character_id]]
    own.setlist("conditions", [str(one) for one in unlifted])
    own["with_order"] = "on" if act.order_id else ""
    for name, values in own.lists():
        data.setlist(f"{prefix}{name}", values)
    data["question"] = act.question
