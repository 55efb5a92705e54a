"""A worker that is killed in the middle of a story, twice, and the one that takes over."""

import sqlite3
import subprocess
from contextlib import closing

from tests.support.long_story import FOUND_A_LAND, write_story
from tests.support.processes import wait_until
from tests.support.site import Site

POSTS = 1_200
BEGIN = """
from pathlib import Path
from django.core.files import File
from acts.stories import writes
from kh_site.jobs.runner import drain
files = [File(path.open("rb"), path.name) for path in Path("story").iterdir()]
upload = writes.upload_story(actor=keeper, land=land, files=files)
drain("long")
writes.begin_import(actor=keeper, story_import=upload)
"""
#: Each starts late enough for the lease of the one before to have run out.
WORK = """
from datetime import timedelta
from kh_site import clock
from kh_site.jobs.runner import drain
with clock.set_to(clock.now() + timedelta(hours={})):
    drain("long")
"""


def test_a_killed_import_loses_and_doubles_nothing(tmp_path):
    site = Site(tmp_path)
    site.kh("migrate")
    write_story(tmp_path / "story", posts=POSTS, scenes=20, names=20)
    site.python(FOUND_A_LAND + BEGIN)

    def column(query):
        with closing(sqlite3.connect(site.data / "site.sqlite3", timeout=60)) as database:
            return [row[0] for row in database.execute(query)]

    def count(table):
        return column(f"SELECT COUNT(*) FROM {table}")[0]

    for hours in (0, 1):
        before = count("stories_importedpost")
        command = [*site.command, "shell", "--command", WORK.format(hours)]
        with subprocess.Popen(command, env=site.environment) as worker:
            try:
                wait_until(lambda was=before: count("stories_importedpost") > was, "a batch")
            finally:
                worker.kill()
        assert before < count("stories_importedpost") < POSTS
    site.python(WORK.format(2))

    sources = column("SELECT source FROM scenes_revision WHERE source <> 'Meanwhile.'")
    assert sorted(one.split()[-1] for one in sources) == sorted(f"Post{n}." for n in range(POSTS))
    assert (count("scenes_scene"), count("sheets_character")) == (21, 19)
    assert count("stories_heldpart") == POSTS // 50
    assert column("SELECT COUNT(DISTINCT post_id) FROM search_wording") == [POSTS + 1]
    assert column("SELECT state || ' ' || posts_added FROM stories_storyimport") == [
        f"done {POSTS}"
    ]
    assert not list((site.data / "imports").iterdir())
