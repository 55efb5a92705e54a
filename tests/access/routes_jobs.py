from kh_site import clock
from kh_site.jobs.models import Job, Lane
from tests.access.table import ADMINISTRATOR, ANYONE, NOBODY, Route


def plant(world):
    world.failed_job = Job.objects.create(
        task="kh_site.jobs.tasks.send_account_mail",
        arguments={"message": {"body": world.secret("zzresetlinkinjob", NOBODY)}},
        lane=Lane.MAIL,
        run_at=clock.now(),
        attempts=1,
        error="The mail server refused the address (code 550).",
        failed_at=clock.now(),
    )


def job(world):
    return [world.failed_job.public_id]


ROUTES = [
    Route("healthz", get=ANYONE, is_page=False),
    Route("jobs", get=ADMINISTRATOR),
    Route("send_test_mail", post=ADMINISTRATOR),
    Route("retry_jobs", post=ADMINISTRATOR),
    Route("retry_job", job, post=ADMINISTRATOR),
    Route("discard_job", job, post=ADMINISTRATOR),
]
