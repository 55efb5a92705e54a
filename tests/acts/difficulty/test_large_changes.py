"""A large change reaches followers by a job, and an import is worked out with no lock held."""

import pytest

from acts.difficulty import following, importing
from acts.difficulty.ruling import Ruling
from acts.difficulty.writes import edit_entry, hold_entry
from kh_site.jobs.models import Job
from kh_site.lands.writes import found_land
from kh_site.sharing.writes import follow, share, stop_following
from tests.support.jobs import run_jobs
from tests.support.locks import watch
from tests.support.tab import Tab

PAGE = "/lands/saltmere/difficulty/import/"
FOGS = {f"Fog {number}": -number for number in range(1, 6)}
PASTE = "Situation\tModifier\n" + "".join(f"{name}\t{value}\n" for name, value in FOGS.items())
ARRIVING = "Changes are on their way"


@pytest.fixture
def followers(cast, rain, monkeypatch):
    for module in (following, importing):
        monkeypatch.setattr(module, "ROWS_AT_ONCE", 3)
    monkeypatch.setattr(following, "FEW", 2)
    share(actor=cast.creator, work=rain.list, audience="all")
    lands = [cast.other_land, found_land(actor=cast.creator2, name="Lowfell")]
    return [follow(actor=cast.creator2, land=land, source=rain.list) for land in lands]


def held_by(work):
    return sorted(work.entries.values_list("situation", "modifier"))


def import_fogs(cast):
    return Tab(cast.creator, PAGE).submit("Preview", rows=PASTE).submit("Import")


def test_a_large_import_is_whole_at_once_and_reaches_followers_by_a_job(cast, rain, followers):
    assert "5 added" in import_fogs(cast).text
    assert len(held_by(rain.list)) == 6
    tab = Tab(cast.creator2, followers[1].get_absolute_url())
    assert ARRIVING in tab.text
    assert [len(held_by(each)) for each in followers] == [1, 1]
    run_jobs()
    assert [held_by(each) for each in followers] == [held_by(rain.list)] * 2
    assert ARRIVING not in tab.get(tab.url).text


def test_a_job_that_was_killed_between_batches_doubles_nothing(cast, rain, followers):
    import_fogs(cast)
    given = Job.objects.get(task=following.UPDATE_FOLLOWERS).arguments
    next(following.mirror_batches(followers[0], given["first"], given["last"]))
    assert len(held_by(followers[0])) == 3
    run_jobs()
    assert held_by(followers[0]) == held_by(rain.list)


def test_the_job_heeds_what_has_happened_since_it_was_queued(cast, rain, followers):
    import_fogs(cast)
    first, second = rain.list.entries.filter(situation__in=["Fog 1", "Fog 2"]).order_by("pk")
    hold_entry(actor=cast.creator, entry=first)
    edit_entry(actor=cast.creator, entry=second, ruling=Ruling("Fog 2", -9))
    stop_following(actor=cast.creator2, work=followers[0])
    run_jobs()
    assert held_by(followers[0]) == [("Fog 2", -9), ("Light rain", -1)]
    assert held_by(followers[1]) == held_by(rain.list)[1:]


def test_a_long_list_and_a_change_for_many_followers_arrive_by_a_job(
    cast, rain, followers, monkeypatch
):
    import_fogs(cast)
    run_jobs()
    land = found_land(actor=cast.creator2, name="Farfell")
    late = follow(actor=cast.creator2, land=land, source=rain.list)
    monkeypatch.setattr(following, "FOLLOWERS_AT_ONCE", 2)
    edit_entry(actor=cast.creator, entry=rain, ruling=Ruling("Light rain", -7))
    assert held_by(late) == []
    assert ("Light rain", -1) in held_by(followers[0])
    run_jobs()
    assert held_by(late) == held_by(followers[0]) == held_by(rain.list)


def test_an_import_is_compared_and_made_ready_outside_its_transaction(cast, monkeypatch):
    planned = watch(monkeypatch, importing, "_plan")
    assert "5 added" in import_fogs(cast).text
    assert planned == ["unlocked", "unlocked"]


def test_an_edit_made_while_an_import_is_worked_out_is_not_overwritten(cast, rain, monkeypatch):
    tab = Tab(cast.creator, PAGE).submit("Preview", rows="Situation\tModifier\nLight rain\t-2\n")
    plan = importing._plan

    def overtaken(*args):
        made = plan(*args)
        edit_entry(actor=cast.creator, entry=rain, ruling=Ruling("Light rain", -7))
        return made

    monkeypatch.setattr(importing, "_plan", overtaken)
    assert "−7 → −2" in tab.submit("Import", take=rain.public_id).text
    assert held_by(rain.list) == [("Light rain", -7)]


def test_the_job_works_out_each_batch_with_no_lock_held(cast, rain, followers, monkeypatch):
    import_fogs(cast)
    planned = watch(monkeypatch, following, "plan_mirroring")
    run_jobs()
    assert planned == ["unlocked"] * 6


def test_a_batch_is_worked_out_again_if_its_source_changes(cast, rain, followers, monkeypatch):
    import_fogs(cast)
    real, fog = following._plan_batch, rain.list.entries.get(situation="Fog 1")

    def overtaken(*args):
        plan = real(*args)
        if not fog.is_held:
            hold_entry(actor=cast.creator, entry=fog)
        return plan

    monkeypatch.setattr(following, "_plan_batch", overtaken)
    given = Job.objects.get(task=following.UPDATE_FOLLOWERS).arguments
    next(following.mirror_batches(followers[0], given["first"], given["last"]))
    assert held_by(followers[0]) == [("Fog 2", -2), ("Light rain", -1)]
