import pytest

from acts.notices.models import Notice
from tests.support.jobs import mailbox, run_jobs, travel  # noqa: F401


@pytest.fixture
def table(cast, mailbox):  # noqa: F811
    """The cast on a site with mail, with the news of the scene's opening behind them."""
    run_jobs()
    Notice.objects.all().delete()
    return cast
