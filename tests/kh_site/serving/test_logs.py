import io
import logging

import pytest
from django.db import IntegrityError, connection, transaction
from django.test import Client
from django.urls import path

from kh_site.serving.logs import DiscreetFormatter

SECRET = "marrow" + "bone"  # in halves, as a traceback shows lines of source


def breaks(request, token):
    raise ValueError(f"cannot read {request.POST['body']}")


urlpatterns = [path("invitations/<token>/", breaks)]


@pytest.fixture
def log():
    """What the site's own handler writes."""
    handlers = logging.getLogger().handlers
    (handler,) = [h for h in handlers if isinstance(h.formatter, DiscreetFormatter)]
    written = io.StringIO()
    before = handler.setStream(written)
    yield written.getvalue
    handler.setStream(before)


@pytest.mark.urls(__name__)
def test_a_failed_request_is_logged_by_route_and_frames(db, log):
    client = Client(raise_request_exception=False)
    response = client.post(f"/invitations/{SECRET}/?q={SECRET}", {"body": SECRET})
    assert response.status_code == 500
    assert "500 POST /invitations/<token>/" in log()
    assert "in breaks" in log()
    assert "ValueError" in log()
    assert SECRET not in log()


@pytest.mark.urls(__name__)
def test_a_stale_form_is_logged_without_its_token(db, log):
    Client(enforce_csrf_checks=True).post(f"/invitations/{SECRET}/", {"body": SECRET})
    assert "403 POST /invitations/<token>/" in log()
    assert SECRET not in log()


def test_an_unknown_host_name_is_logged_with_the_setting_to_mend(db, client, log):
    assert client.get("/", headers={"Host": "elsewhere.example"}).status_code == 400
    assert "KH_SITE_URL" in log()


def test_a_row_that_the_database_refused_is_not_quoted(db, log):
    insert = "INSERT INTO django_session (session_key, session_data) VALUES ('key', %s)"
    with pytest.raises(IntegrityError) as refused, transaction.atomic():
        connection.cursor().execute(insert, [SECRET])
    logging.getLogger("acts").error("Failed: %s", refused.value, exc_info=refused.value)
    assert "SQLITE_CONSTRAINT_NOTNULL" in log() or "23502" in log()
    assert SECRET not in log()


@pytest.mark.parametrize("detail", [True, False])
def test_the_host_may_ask_for_messages_in_full(detail):
    record = logging.makeLogRecord({"msg": "Failed: %s", "args": (ValueError(SECRET),)})
    assert (SECRET in DiscreetFormatter(detail).format(record)) is detail
