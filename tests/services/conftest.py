from contextlib import ExitStack

import pytest

from tests.services.machinery import Machinery
from tests.support.jobs import travel  # noqa: F401
from tests.support.servers import RedisServer, SmtpServer


@pytest.fixture(params=["celery", "embedded"])
def machinery(request, transactional_db, tmp_path, travel, settings):  # noqa: F811
    settings.MAIL_IS_SET_UP = True
    with ExitStack() as stack:
        smtp = stack.enter_context(SmtpServer())
        redis = stack.enter_context(RedisServer(tmp_path)) if request.param == "celery" else None
        running = Machinery(tmp_path, smtp, redis, travel)
        stack.callback(running.kill)
        yield running
