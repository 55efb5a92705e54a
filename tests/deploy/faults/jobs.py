"""The site's jobs as its database has them, and the Administrator who looks after them."""

from tests.deploy.faults.database import select
from tests.deploy.faults.writer import Writer

STORY_HALF_IN = "import_story, half in"
GAVE_UP = "Its worker kept stopping."


def running_jobs(site):
    """The lease of each, with its task's name. A story that is half in is named apart."""
    half_in = "SELECT 1 FROM stories_storyimport WHERE state = 'writing' AND posts_done > 0"
    rows = select(site, f"SELECT lease, task, EXISTS({half_in}) FROM jobs_job WHERE lease <> ''")
    names = {}
    for lease, task, is_half_in in rows:
        name = task.rpartition(".")[2]
        names[lease] = STORY_HALF_IN if name == "import_story" and is_half_in else name
    return names


def jobs_left(site, package=""):
    """The look for replies never ends, and is not counted."""
    tasks = [task for (task,) in select(site, "SELECT task FROM jobs_job")]
    return sum(task.startswith(package) and not task.startswith("acts.replies") for task in tasks)


class Administrator(Writer):
    """It retries a job that has been killed on each of its tries. Any other failure is a fault."""

    def __init__(self, url, tally, site, *, session):
        super().__init__(url, tally)
        self.site, self.administrator = site, self.tab(session)

    def play(self):
        failed = "SELECT public_id, task, error FROM jobs_job WHERE failed_at IS NOT NULL"
        while True:
            for job, task, error in select(self.site, failed):
                assert error == GAVE_UP, f"{task} failed: {error}"
                tab = self.read(self.administrator, "/administration/jobs/")
                self.press(f"retry {job}", tab, "Retry", within=f":has(> form[action*='{job}'])")
                self.tally.by_hand.append("jobs retried")
            self.pause()
