"""Stories to bring in, and the steps of bringing one."""

import csv
import io
from datetime import UTC, datetime, timedelta

from django.core.files.uploadedfile import SimpleUploadedFile

from acts.scenes.models import Post
from acts.scenes.reading import entries
from acts.stories import writes
from acts.stories.models import StoryImport
from kh_site.lands.viewer import Viewer
from tests.support.jobs import run_jobs

BEGAN = datetime(2021, 3, 3, 18, tzinfo=UTC)
COLUMNS = ["scene", "author", "speaker", "time", "text", "private to"]


def row(text, author="marrow", speaker="", scene="The Ford", at=None, to=""):
    return [scene, author, speaker, at, text, to]


def table(*rows, name="story.csv"):
    """A CSV file. A row with no time of its own comes an hour after the one above."""
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(COLUMNS)
    for number, one in enumerate(rows):
        at = one[3] or BEGAN + timedelta(hours=number)
        writer.writerow([*one[:3], at.isoformat(), *one[4:]])
    return SimpleUploadedFile(name, out.getvalue().encode())


def previewed(cast, *files, land=None):
    land = land or cast.land
    uploaded = writes.upload_story(actor=land.keeper, land=land, files=files)
    run_jobs()
    return afresh(uploaded)


def begun(story_import, **options):
    writes.begin_import(actor=story_import.run_by, story_import=story_import, **options)
    return story_import


def bring(story_import, **options):
    begun(story_import, **options)
    run_jobs()
    return afresh(story_import)


def imported(cast, *rows, land=None, **options):
    return bring(previewed(cast, table(*rows), land=land), **options)


def undo(story_import):
    writes.undo_import(actor=story_import.run_by, story_import=story_import)
    run_jobs()
    return afresh(story_import)


def afresh(story_import):
    return StoryImport.objects.get(pk=story_import.pk)


def old_posts():
    return Post.objects.exclude(imported=None).order_by("scene", "posted_at")


def read_by(user, posts=None):
    """The text of each imported post, as this reader gets it."""
    viewer = Viewer(user)
    posts = old_posts() if posts is None else posts
    return [entry.text for entry in entries(viewer, posts.visible_to(viewer))]
