"""The Creators' hide and the Administrator's are separate."""

from importlib import import_module

import pytest
from django.apps import apps

from acts.care import hiding
from acts.care.models import Report
from acts.care.reports import report_post
from kh_site.moderation.models import LogEntry
from tests.support.cast import make_user
from tests.support.tab import Tab


@pytest.fixture
def report(cast):
    post = cast.order(cast.isolde, "Something vile.").post
    return report_post(actor=cast.player2, post=post, to="administrator", reason="Vile.")


@pytest.fixture
def host(cast):
    return make_user("host", is_administrator=True)


def is_shown(cast):
    return "Something vile" in Tab(cast.player2, cast.scene.get_absolute_url()).text


@pytest.mark.parametrize("creator_is_first", [True, False])
def test_the_administrators_restore_leaves_a_creators_hide_and_both_reasons(
    cast, host, report, creator_is_first
):
    creator = Tab(cast.creator, f"/posts/{report.post.public_id}/hide/")
    administrator = Tab(host, f"/reports/{report.public_id}/")
    hides = [(creator, "Off topic."), (administrator, "Against the rules.")]
    for tab, reason in hides if creator_is_first else hides[::-1]:
        tab.submit("Hide the post", reason=reason)
    assert "The Creators’ own still stands" in administrator.submit("Restore the post").text
    assert not is_shown(cast)
    for page in (Tab(cast.player1, "/inbox/"), Tab(cast.creator, "/desk/lands/saltmere/care/")):
        assert "Off topic." in page.text
        assert "Against the rules." in page.text
    creator.get(f"/posts/{report.post.public_id}/hide/").submit("Restore the post")
    assert is_shown(cast)


def test_a_creator_lifts_their_own_hide_and_not_the_administrators(cast, host, report):
    hiding.hide_post(actor=cast.creator, post=report.post)
    hiding.hide_reported_post(actor=host, report=report)
    Tab(cast.creator, f"/posts/{report.post.public_id}/hide/").submit("Lift the Creators’ hide")
    assert not is_shown(cast)
    hiding.restore_reported_post(actor=host, report=report)
    assert is_shown(cast)


@pytest.mark.parametrize("creator_hid_it", [True, False])
def test_the_migration_finds_a_creators_earlier_hide_in_the_log(cast, host, report, creator_hid_it):
    if creator_hid_it:
        hiding.hide_post(actor=cast.creator, post=report.post)
    hiding.hide_reported_post(actor=host, report=report)
    if creator_hid_it:
        # Release 1.0 wrote nothing in the Land's log for a second hide.
        LogEntry.objects.filter(actor=host, land=cast.land).delete()
    Report.objects.update(creators_hid_too=False)
    import_module("acts.care.migrations.0003_creators_hid_too").find_earlier_hides(apps, None)
    assert Report.objects.get().creators_hid_too is creator_hid_it
