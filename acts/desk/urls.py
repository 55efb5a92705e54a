from django.urls import include, path

from acts.desk.views import changes, desk, drawers, next_scenes, orders, record, result, telling

in_scene = [
    path("", desk.scene_desk, name="desk_scene"),
    path("poll/", desk.poll, name="desk_poll"),
    path("no-act/", orders.no_act, name="desk_no_act"),
    path("tick/", orders.tick, name="desk_tick"),
    path("return/", orders.hand_back, name="desk_return"),
    path("answer/", orders.answer, name="desk_answer"),
    path("publish/", result.publish, name="desk_publish"),
    path("changes/drop/", changes.drop, name="desk_drop_change"),
    path("next/", next_scenes.next_scenes, name="desk_next_scenes"),
    path("next/<slug:prepared_id>/", next_scenes.open_next, name="desk_open_next"),
    path("split/", next_scenes.split, name="desk_split"),
    path("previous/", drawers.previous, name="desk_previous"),
    path("pinned/", drawers.pinned, name="desk_pinned"),
    path("notes/", drawers.notes, name="desk_notes"),
    path("plain-rolls/", drawers.plain_rolls, name="desk_plain_rolls"),
    path("characters/<slug:character_id>/", changes.sheet, name="desk_sheet"),
    path("characters/<slug:character_id>/order/", drawers.stand_in, name="desk_stand_in"),
]

urlpatterns = [
    path("desk/", desk.queue, name="desk"),
    path("desk/scenes/<slug:public_id>/", include(in_scene)),
    path("desk/lands/<slug:slug>/record/", record.record, name="record"),
    path("desk/lands/<slug:slug>/record/plain/", record.plain_record, name="plain_record"),
    path("desk/acts/<slug:public_id>/", record.act, name="act"),
    path("desk/acts/<slug:public_id>/reveal/", record.reveal, name="act_reveal"),
    path("desk/acts/<slug:public_id>/tick/", telling.tick, name="act_tick"),
    path("desk/acts/<slug:public_id>/set-aside/", telling.set_aside, name="act_set_aside"),
]
