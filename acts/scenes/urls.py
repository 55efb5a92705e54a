from django.urls import path

from acts.scenes.models import Scene
from acts.scenes.views import editing, following, land, marking, posts, replying, scene, staging

STORY, TALK, LORE = ({"kind": kind} for kind in Scene.Kind)

urlpatterns = [
    path("scenes/<slug:public_id>/", scene.scene, name="scene"),
    path("scenes/<slug:public_id>/new/", scene.new_posts, name="new_posts"),
    path("scenes/<slug:public_id>/unread/", scene.first_unread, name="first_unread"),
    path("scenes/<slug:public_id>/mark-read/", marking.mark_all_read, name="mark_all_read"),
    path("scenes/<slug:public_id>/follow/", following.follow, name="follow_scene"),
    path("scenes/<slug:public_id>/reply/", replying.reply, name="reply"),
    path("scenes/<slug:public_id>/summary/", editing.summary, name="summary"),
    path("scenes/<slug:public_id>/manage/", staging.manage, name="manage_scene"),
    path("scenes/<slug:public_id>/cast/<slug:character_id>/", staging.move, name="move"),
    path("scenes/<slug:public_id>/close/", staging.close, name="close_scene"),
    path("posts/<slug:public_id>/", posts.post, name="post"),
    path("posts/<slug:public_id>/quote/", posts.quote, name="quote"),
    path("posts/<slug:public_id>/unread/", marking.mark_unread, name="mark_unread"),
    path("posts/<slug:public_id>/history/", posts.history, name="post_history"),
    path("posts/<slug:public_id>/edit/", editing.edit, name="edit_post"),
    path("posts/<slug:public_id>/take-back/", posts.take_back, name="take_back"),
    path("posts/<slug:public_id>/kind/", posts.change_kind, name="change_kind"),
    path("characters/<slug:public_id>/posts/", posts.character_posts, name="character_posts"),
    path("lands/<slug:slug>/", land.land, name="land"),
    path("lands/<slug:slug>/scenes/new/", staging.open_scene, STORY, name="open_scene"),
    path("lands/<slug:slug>/talk/", land.threads, TALK, name="table_talk"),
    path("lands/<slug:slug>/talk/new/", staging.open_scene, TALK, name="open_talk"),
    path("lands/<slug:slug>/lore/", land.threads, LORE, name="lore"),
    path("lands/<slug:slug>/lore/new/", staging.open_scene, LORE, name="open_lore"),
]
