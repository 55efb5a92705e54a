"""The picker's **Whole scene** button, which makes a scene modifier of one of its rows."""

from django.http import QueryDict

from acts.difficulty.picker import Picker
from acts.difficulty.scene_modifiers import set_scene_modifier
from acts.difficulty.scene_ticks import versions_shown
from acts.scenes.models import Scene
from kh_site.accounts.models import User


def after_whole_scene(actor: User, scene: Scene, data: QueryDict) -> QueryDict:
    """Carry out the button if it was pressed, and return the data to draw the panel from.

    It is an `update`, so that no panel takes it for Roll. A row that is at fault is left to say so.
    """
    match data.get("update", "").split():
        case ["scene", prefix, key]:
            rows = Picker(scene.land, data, prefix=prefix).active
        case _:
            return data
    pick = next((row.pick for row in rows if row.key == key), None)
    if pick is None:
        return data
    set_scene_modifier(
        actor=actor,
        scene=scene,
        label=pick.label,
        value=pick.value,
        entry=pick.entry,
        quantity=pick.quantity,
        ruling=pick.ruling,
        shown=versions_shown(data),
    )
    data = data.copy()
    data.setlist(f"{prefix}-pick", [one for one in data.getlist(f"{prefix}-pick") if one != key])
    for field in ("label", "value", "per", "unit", "beyond", "quantity"):
        data.pop(f"{prefix}-{field}-{key}", None)
    return data
