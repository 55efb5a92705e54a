from dataclasses import replace

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from acts.difficulty import writes
from acts.difficulty.comparing import standing
from acts.difficulty.ruling import Ruling
from kh_site.sharing.models import Audience
from kh_site.sharing.writes import share


@pytest.fixture
def theirs(cast):
    own, other = writes.home_list(cast.land), writes.home_list(cast.other_land)
    writes.add_entry(actor=cast.creator, into=own, ruling=Ruling("Fog", -1))
    entry = writes.add_entry(actor=cast.creator2, into=other, ruling=Ruling("Fog", -3))
    share(actor=cast.creator2, work=other, audience=Audience.ALL)
    assert gaps(cast) == [2]
    return entry


def gaps(cast):
    return [each.gap for each in standing(cast.land)]


def test_comparing_again_reads_no_whole_entry(cast, theirs):
    with CaptureQueriesContext(connection) as queries:
        assert gaps(cast) == [2]
    assert not [query for query in queries if '"keywords"' in query["sql"]]


def test_a_comparison_follows_each_change_to_what_is_shared(cast, theirs):
    actor = cast.creator2
    writes.edit_entry(actor=actor, entry=theirs, ruling=replace(theirs.ruling, modifier=-5))
    assert gaps(cast) == [4]
    writes.hold_entry(actor=actor, entry=theirs)
    assert gaps(cast) == []
    writes.release_entries(actor=actor, of=theirs.list, entries=[theirs])
    assert gaps(cast) == [4]
    share(actor=actor, work=theirs.list, audience=Audience.NOBODY)
    assert gaps(cast) == []
