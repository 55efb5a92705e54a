from django.urls import path

from acts.preparing.views import groups, pins, scenes
from acts.preparing.writes.groups import NPCS
from acts.scenes.models import Scene

STORY, LORE, NPC = ({"kind": kind} for kind in (Scene.Kind.STORY, Scene.Kind.LORE, NPCS))

urlpatterns = [
    path("lands/<slug:slug>/scenes/prepare/", scenes.prepare, name="prepare_scene"),
    path("prepared/<slug:public_id>/", scenes.show, name="prepared"),
    path("prepared/<slug:public_id>/edit/", scenes.edit, name="edit_prepared"),
    path("prepared/<slug:public_id>/open/", scenes.open_scene, name="open_prepared"),
    path("prepared/<slug:public_id>/copy/", scenes.copy, name="copy_prepared"),
    path("prepared/<slug:public_id>/delete/", scenes.delete, name="delete_prepared"),
    path("prepared/<slug:public_id>/pins/", pins.of_prepared, name="prepared_pins"),
    path("scenes/<slug:public_id>/pins/", pins.of_scene, name="scene_pins"),
    path("lands/<slug:slug>/adventures/", groups.arrange, STORY, name="adventures"),
    path("lands/<slug:slug>/lore/groups/", groups.arrange, LORE, name="lore_groups"),
    path("lands/<slug:slug>/characters/groups/", groups.arrange, NPC, name="npc_groups"),
]
