from django.urls import path

from acts.stories.views import imports, preview, review

urlpatterns = [
    path("lands/<slug:slug>/story/upload/", imports.upload, name="upload_story"),
    path("lands/<slug:slug>/story/review/", review.review, name="review_story"),
    path("stories/<slug:public_id>/", imports.story_import, name="story_import"),
    path("stories/<slug:public_id>/names/", preview.names, name="story_names"),
    path("stories/<slug:public_id>/scenes/", preview.scenes, name="story_scenes"),
    path("stories/<slug:public_id>/secrets/", preview.secrets, name="story_secrets"),
    path("stories/<slug:public_id>/read-again/", preview.read_again, name="story_read_again"),
    path("stories/<slug:public_id>/carry-on/", imports.carry_on, name="story_carry_on"),
    path("stories/<slug:public_id>/discard/", imports.discard, name="story_discard"),
    path("stories/<slug:public_id>/undo/", imports.undo, name="story_undo"),
    path("stories/<slug:public_id>/play-on/", imports.play_on, name="story_play_on"),
]
