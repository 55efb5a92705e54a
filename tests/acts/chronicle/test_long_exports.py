from datetime import timedelta

import pytest

from acts.care.hiding import hide_post
from acts.chronicle import edition, tasks, writes
from acts.chronicle.models import Export
from acts.scenes.writes import edit_post
from kh_site import clock
from kh_site.jobs.models import Job
from kh_site.lands.writes import remove_member
from tests.support.jobs import run_jobs
from tests.support.prepared import set_limit
from tests.support.tab import Tab

FORM = "/lands/saltmere/chronicle/"


@pytest.fixture(autouse=True)
def everything_is_long(monkeypatch):
    monkeypatch.setattr(writes, "POSTS_AT_ONCE", 0)


def ask(user, format="md", **chosen):
    return Tab(user, FORM).submit("Download", format=format, **chosen)


def fetch(tab):
    """The finished file's text, or None if it is not served."""
    response = tab.client.get(f"{Export.objects.last().get_absolute_url()}file/")
    return response.getvalue().decode() if response.status_code == 200 else None


@pytest.mark.parametrize("who", ["player1", None])
def test_a_long_chronicle_is_made_by_a_job_for_its_requester_alone(cast, who):
    tab = ask(who and getattr(cast, who))
    assert tab.page.select_one("progress")["value"] == "0"
    assert tab.page.select_one("noscript meta[http-equiv=refresh]")
    assert fetch(tab) is None
    run_jobs()
    assert not tab.get(tab.url).page.select("meta[http-equiv=refresh]")
    assert b"The gate is shut." in tab.follow("Download saltmere.md").response.getvalue()
    for other in (cast.creator, None):
        assert fetch(Tab(other)) is None
    assert cast.player1.notices.filter(title="Your chronicle is ready").exists() == bool(who)


def test_a_job_keeps_to_what_was_chosen(cast):
    cast.result("Open. ((Aside.)) [private]Abbot.[/private]")
    tab = ask(cast.creator, share="on", ooc="on")
    run_jobs()
    assert "Aside." in fetch(tab)
    assert "Abbot." not in fetch(tab)


@pytest.mark.parametrize("is_to_share", [True, False])
def test_a_finished_chronicle_says_whether_it_is_safe_to_share(cast, is_to_share):
    tab = ask(cast.creator, **({"share": "on"} if is_to_share else {}))
    run_jobs()
    said = tab.get(tab.url).text
    assert ("a copy to share" in said, "secrets too" in said) == (is_to_share, not is_to_share)
    assert ("as a copy to share" in tab.get(FORM).text) == is_to_share


def test_the_bar_moves_as_the_job_works(cast, monkeypatch):
    for number in range(3):
        cast.result(f"Wave {number}.")
    tab, seen, read = ask(cast.player1), [], edition.entries

    def look_then_read(*args, **options):
        seen.append(tab.get(tab.url).page.select_one("progress")["value"])
        return read(*args, **options)

    set_limit(monkeypatch, edition, "BATCH", 1)
    monkeypatch.setattr(writes, "PROGRESS_SECONDS", 0)
    monkeypatch.setattr(edition, "entries", look_then_read)
    run_jobs()
    assert seen == ["0", "25", "50", "75"]


LOSSES = {
    "the post is hidden": lambda cast, post: hide_post(actor=cast.creator, post=post),
    "it was meant for Bram": lambda cast, post: edit_post(
        actor=cast.creator, post=post, body="Open.\n\n[private=Bram]Abbot.[/private]"
    ),
    "they leave": lambda cast, post: remove_member(
        actor=cast.player1, membership=cast.player1.memberships.get()
    ),
}


@pytest.mark.parametrize("loss", LOSSES)
def test_a_file_is_withheld_once_its_reader_may_not_see_all_of_it(cast, loss):
    post = cast.result("Opne.\n\n[private=Isolde]Abbot.[/private]")
    tab = ask(cast.player1)
    run_jobs()
    edit_post(actor=cast.creator, post=post, body="Open.\n\n[private=Isolde]Abbot.[/private]")
    cast.result("More.")
    assert "Abbot" in fetch(tab)
    LOSSES[loss](cast, post)
    assert fetch(tab) is None
    assert "out of date" in tab.get(tab.url).text


def test_a_visitor_loses_the_file_when_the_land_closes_its_doors(cast):
    tab = ask(None)
    run_jobs()
    assert fetch(tab)
    cast.land.is_public = False
    cast.land.save()
    assert fetch(tab) is None


def test_asking_twice_or_running_twice_makes_one_file(cast):
    assert ask(cast.player1).url == ask(cast.player1).url
    late_twin = Export.objects.get()
    run_jobs()
    writes.build(late_twin)
    file = Export.objects.get().file
    assert file.storage.exists(file.name)
    assert cast.player1.notices.filter(title__contains="chronicle").count() == 1


def test_a_file_is_cleared_away_after_a_day(cast):
    tab = ask(cast.player1)
    run_jobs()
    file = Export.objects.get().file
    tasks.clear_old_exports()
    assert fetch(tab)
    with clock.set_to(clock.now() + timedelta(hours=25)):
        assert fetch(tab) is None
        tasks.clear_old_exports()
    assert not Export.objects.exists()
    assert not file.storage.exists(file.name)


def test_a_job_that_failed_says_so(cast):
    tab = ask(cast.player1)
    Job.objects.update(failed_at=clock.now())
    assert "could not be made" in tab.get(tab.url).text


def test_long_chronicles_are_limited_for_each_reader(cast, monkeypatch):
    monkeypatch.setattr(writes, "EXPORTS_PER_HOUR", 1)
    assert "Waiting its turn" in ask(cast.player1).text
    assert "this site’s limit" in ask(cast.player1, "epub").text
    assert "Waiting its turn" in ask(cast.player2).text


def test_an_address_alone_starts_no_job(cast):
    assert Tab(None, f"{FORM}?format=html").value("format") == "html"
    assert not Export.objects.exists()


@pytest.mark.parametrize(("most", "jobs"), [(5_000, 0), (500, 1)])
def test_a_few_very_long_posts_are_left_to_a_job_too(cast, monkeypatch, most, jobs):
    monkeypatch.setattr(writes, "POSTS_AT_ONCE", 500)
    monkeypatch.setattr(writes, "HTML_AT_ONCE", most)
    cast.result("The tide turns. " * 50)
    ask(cast.player1)
    assert Export.objects.count() == jobs
