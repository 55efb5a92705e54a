import gzip

import pytest
from django.db import connection
from django.http import HttpResponse

from acts.scenes.models import Post
from kh_site.serving.middleware import EdgeMiddleware
from tests.support.tab import Tab
from tests.support.wire import encode_form


def send(tab, method, url, data):
    kind, body = encode_form(data)
    return tab.client.generic(method.upper(), url, body, kind)


def test_the_longest_post_fits_even_in_emoji(cast):
    tab = Tab(cast.player1, cast.scene.get_absolute_url())
    assert send(tab, *tab.fill("Send order", body="🐈" * 50_000)).status_code == 302
    assert "🐈" * 50_000 in Tab(cast.player1, cast.scene.get_absolute_url()).text


def test_a_form_past_the_limit_is_refused_with_the_limit(cast):
    tab, before = Tab(cast.player1, cast.scene.get_absolute_url()), Post.objects.count()
    response = send(tab, *tab.fill("Send order", body="x" * 8 * 2**20))
    assert response.status_code == 413
    assert b"8 MB" in response.content
    assert Post.objects.count() == before


@pytest.fixture
def edge(rf):
    """What the edge answers. If it lets the request in, that is the caller's address."""
    middleware = EdgeMiddleware(lambda request: HttpResponse(request.META["REMOTE_ADDR"]))
    return lambda **meta: middleware(rf.post("/", **meta))


@pytest.mark.parametrize(("size", "status"), [(32 * 2**20, 200), (32 * 2**20 + 1, 413)])
def test_a_request_past_the_limit_is_refused_by_its_header_alone(edge, size, status):
    assert edge(CONTENT_LENGTH=str(size)).status_code == status


@pytest.mark.parametrize(
    ("proxies", "caller"), [(0, "127.0.0.1"), (1, "192.0.2.3"), (2, "192.0.2.2")]
)
def test_only_our_own_proxies_are_believed_about_the_caller(edge, settings, proxies, caller):
    settings.PROXIES = proxies
    assert edge(HTTP_X_FORWARDED_FOR="192.0.2.1, 192.0.2.2, 192.0.2.3").text == caller


def test_a_proxy_that_hides_the_scheme_is_named_rather_than_looped(edge, settings):
    settings.PROXIES, settings.SECURE_SSL_REDIRECT = 1, True
    assert "X-Forwarded-Proto" in edge(HTTP_X_FORWARDED_FOR="192.0.2.1").text
    assert edge(HTTP_X_FORWARDED_FOR="192.0.2.1", HTTP_X_FORWARDED_PROTO="https").status_code == 200


def test_the_demo_answers_no_other_machine_even_through_a_proxy(edge, settings):
    settings.DEMO = True
    assert edge().status_code == edge(REMOTE_ADDR="::1").status_code == 200
    assert edge(REMOTE_ADDR="192.0.2.1").status_code == 403
    assert edge(HTTP_X_FORWARDED_FOR="192.0.2.1").status_code == 403


@pytest.mark.parametrize(
    ("cause", "zipped"),
    [("same-origin", True), ("none", True), ("cross-site", False), ("same-site", False)],
)
def test_a_page_is_compressed_unless_another_site_asked_for_it(cast, client, cause, zipped):
    headers = {"Accept-Encoding": "gzip", "Sec-Fetch-Site": cause}
    response = client.get(cast.scene.get_absolute_url(), headers=headers)
    assert response.has_header("Content-Encoding") is zipped
    assert b"The gate is shut." in (gzip.decompress if zipped else bytes)(response.content)


def test_nul_never_reaches_the_database(cast):
    """PostgreSQL refuses it wherever it stands."""
    tab, values = Tab(cast.player1, cast.scene.get_absolute_url()), []

    def note(execute, sql, params, many, context):
        values.extend(params or ())
        return execute(sql, params, many, context)

    with connection.execute_wrapper(note):
        assert "She leaps." in tab.submit("Send order", body="She\0 leaps.").text
        assert tab.get("/lands/saltmere/names/?scene=a%00").status == 404
        tab.client.cookies["sessionid"] = "a\0" * 8
        assert "Sign in" in tab.get("/").text
    assert "a" * 8 in values
    assert [value for value in values if "\0" in str(value)] == []


@pytest.mark.parametrize("path", ["/", "/accounts/login/", "/nowhere/"])
def test_every_page_allows_only_the_sites_own_scripts_styles_and_forms(db, client, path):
    policy = client.get(path)["Content-Security-Policy"]
    assert dict(rule.split(" ", 1) for rule in policy.split("; ")) == {
        "default-src": "'self'",
        "base-uri": "'none'",
        "form-action": "'self'",
        "frame-ancestors": "'none'",
        "img-src": "'self' data:",
        "object-src": "'none'",
    }
