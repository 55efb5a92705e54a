"""The writers who import: stories, and entries of a difficulty list that other Lands follow."""

import io

from tests.deploy.faults.jobs import STORY_HALF_IN
from tests.deploy.faults.writer import OccasionalWriter
from tests.support.long_story import write_story

#: A batch ends with its scene, so a story takes this many transactions.
SCENES, POSTS = 10, 100
#: Enough that a job takes them to each follower, in two transactions.
ENTRIES = 210


class StoryWriter(OccasionalWriter):
    job = STORY_HALF_IN

    def __init__(self, url, tally, folder, *, upload_page, creator):
        super().__init__(url, tally)
        self.folder, self.upload_page, self.creator = folder, upload_page, self.tab(creator)
        self.brought_in = set()

    def take_turn(self, number):
        first, tab = number * POSTS, self.creator
        files = self._files(first)
        self.read(tab, self.upload_page)
        page = self.press(f"upload {first}", tab, "Read the files", files=files)
        self.wait_until(lambda: not self.read(tab, page).page.select("progress"))
        self.write(f"story {first}", tab, "Bring it in")
        self.tally.consequences += [f"post {n}" for n in range(first, first + POSTS)]
        self.wait_until(lambda: not self.read(tab, page).page.select("progress"))
        assert f"{POSTS} posts came in." in tab.text, tab.text
        self.brought_in.add(page)
        self._discard_copies()

    def _files(self, first):
        folder = self.folder / f"story-{first}"
        files = []
        write_story(folder, posts=POSTS, scenes=SCENES, names=10, first=first)
        for path in sorted(folder.iterdir()):
            files.append(io.BytesIO(path.read_bytes()))
            files[-1].name = path.name
        return files

    def _discard_copies(self):
        """An upload has no one-time key, so one that is sent again may wait there twice."""
        links = self.read(self.creator, self.upload_page).page.select("main a[href^='/stories/']")
        for page in {link["href"] for link in links} - self.brought_in:
            self.press(f"discard {page}", self.read(self.creator, page), "Discard the upload")
            self.tally.by_hand.append("second copies of an upload discarded")


class ListWriter(OccasionalWriter):
    """`lands` hold the list or follow it, and `last_follower` is the page of the last to hear."""

    job = "update_followers"

    def __init__(self, url, tally, *, import_page, last_follower, lands, creator):
        super().__init__(url, tally)
        self.import_page, self.last_follower, self.lands = import_page, last_follower, lands
        self.creator = self.tab(creator)

    def take_turn(self, number):
        names, tab = [f"Fog {number}-{row}" for row in range(ENTRIES)], self.creator
        rows = "Situation\tModifier\n" + "".join(f"{name}\t-2\n" for name in names)
        self.preview(self.read(tab, self.import_page), "Preview", rows=rows)
        self.write(f"list {number}", tab, "Import")
        self.tally.consequences += [f"entry {n} in {land}" for n in names for land in self.lands]
        self.wait_until(lambda: "on their way" not in self.read(tab, self.last_follower).text)
