"""An inserted row is the row that Django would have stored."""

import pytest
from django.db import IntegrityError, transaction
from django.forms.models import model_to_dict

from kh_site import clock
from kh_site.inserting import insert
from kh_site.jobs.models import Job
from kh_site.web.models import SpentKey


def test_each_row_gets_its_own_id_and_every_kind_of_value_comes_back(db):
    jobs = [
        Job(task=f"100%s'{n}", arguments={"n": n, "é": [None]}, run_at=clock.now())
        for n in range(3)
    ]
    insert(*jobs)
    assert [model_to_dict(Job.objects.get(pk=job.pk)) for job in jobs] == [
        model_to_dict(job) for job in jobs
    ]
    jobs[0].save()
    assert Job.objects.count() == 3


def test_a_key_that_is_given_is_kept_and_cannot_be_used_twice(db):
    insert(SpentKey(digest="abc", location="/first/"))
    with pytest.raises(IntegrityError), transaction.atomic():
        insert(SpentKey(digest="abc", location="/second/"))
    assert SpentKey.objects.get(pk="abc").location == "/first/"
