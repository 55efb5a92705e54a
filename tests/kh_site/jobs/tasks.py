"""Tasks for the tests of the outbox."""

from datetime import timedelta

from kh_site import clock
from kh_site.celery import app
from kh_site.jobs.models import Job
from kh_site.jobs.outbox import GiveUp, Later
from tests.support.processes import wait_until

done = []


@app.task
def note(word):
    done.append(word)


@app.task
def fail(word=""):
    raise RuntimeError(word)


@app.task
def give_up():
    raise GiveUp("It is hopeless.")


@app.task
def put_off():
    raise Later(clock.now() + timedelta(hours=1))


@app.task
def outlast_its_lease():
    first_end = Job.objects.get().run_at
    wait_until(lambda: Job.objects.get().run_at > first_end, "the lease to be renewed")
