"""The modifiers that stand for a scene."""

from acts.difficulty.scene_modifiers import set_scene_modifier
from tests.access.table import CREATOR, Route


def plant(w):
    label = w.secret("Zyscenerain", CREATOR)
    w.scene_modifier = set_scene_modifier(actor=w.creator, scene=w.scene, label=label, value=-1)


ROUTES = [
    Route(
        "scene_modifier_lift",
        lambda w: [w.scene.public_id],
        post=CREATOR,
        data=lambda w: {"modifier": w.scene_modifier.public_id},
    ),
]
WITHOUT = {
    "It adds or removes the items that it names, and leaves the rest as they are.": (
        "scene_modifier_lift"
    )
}
