import json
from datetime import timedelta

import pytest
from django.conf import settings
from django.core.exceptions import ValidationError
from PIL import Image

from acts.notices.models import Notice
from acts.push.services import service_at
from acts.push.writes import subscribe
from acts.scenes import writes
from acts.turns.writes import nudge
from kh_site.jobs.models import Job
from kh_site.outbound import FetchError
from tests.support.jobs import run_jobs
from tests.support.push import PushStandIn
from tests.support.tab import Tab

GRACE = timedelta(minutes=6)


@pytest.fixture
def service(cast, settings):
    settings.ALLOW_FETCH = ["127.0.0.1"]
    run_jobs()
    Notice.objects.all().delete()
    with PushStandIn() as running:
        yield running


@pytest.fixture
def phone(cast, service):
    browser = service.subscribed(cast.player1)
    run_jobs()
    assert browser.shown.pop()["title"] == "Notifications are on"
    return browser


def titles(browser, after=GRACE):
    run_jobs()
    run_jobs(after=after)
    return [shown["title"] for shown in browser.shown]


def test_a_result_and_a_nudge_arrive_and_hold_no_words_of_the_story(cast, phone):
    crypt = cast.private_scene(cast.isolde)
    assert titles(phone, timedelta()) == []
    nudge(actor=cast.creator, scene=crypt, line="Hurry.")
    assert titles(phone) == ["Your table is waiting for you", "A result is waiting"]
    assert {shown["body"] for shown in phone.shown} == {"Saltmere"}
    assert not any(words in json.dumps(phone.shown) for words in ("Crypt", "dark", "Hurry"))
    opened = Tab(cast.player1, phone.shown[-1]["navigate"].removeprefix(settings.SITE_URL))
    assert "It is dark down here." in opened.text


def test_nothing_is_pushed_that_was_taken_back_or_read_or_is_for_another(cast, phone):
    cast.result("[private=Bram]Not hers.[/private]")
    retracted = cast.result("A slip.")
    run_jobs()
    writes.retract_result(actor=cast.creator, result=retracted)
    cast.result("Read in time.")
    run_jobs()
    Tab(cast.player1, cast.scene.get_absolute_url())
    assert titles(phone) == []


def test_each_device_has_its_own_choices_and_can_be_turned_off(cast, service, phone):
    tab = Tab(cast.player1, "/inbox/settings/")
    laptop = service.browser(tab.page.select_one("#subscribe")["data-key"])
    token = {"csrfmiddlewaretoken": tab.value("csrfmiddlewaretoken")}
    tab.send("post", "/devices/new/", token | {"name": "Laptop"} | laptop.subscription)
    assert laptop.endpoint not in tab.html
    tab.submit("Save for Laptop", wants=["others"])
    cast.result()
    cast.order(cast.bram, "@Isolde, look.")
    assert titles(phone) == ["A result is waiting"]
    assert titles(laptop) == ["Notifications are on", "You have a notice"]
    tab.submit("Turn off for A phone")
    assert [one.name for one in cast.player1.devices.all()] == ["Laptop"]


def test_a_browser_leaves_whoever_used_it_before(cast, phone):
    subscribe(actor=cast.player2, name="The same", **phone.subscription)
    assert not cast.player1.devices.exists()


def test_a_dead_subscription_is_dropped(cast, service, phone):
    service.browsers.clear()
    cast.result()
    assert (titles(phone), cast.player1.devices.count(), Job.objects.count()) == ([], 0, 0)


def test_a_busy_service_is_tried_again_when_it_says(cast, service, phone):
    service.answers.append((429, {"Retry-After": "600"}))
    cast.result()
    assert titles(phone) == titles(phone, 2 * GRACE) == []
    assert titles(phone, 3 * GRACE) == ["A result is waiting"]


@pytest.mark.parametrize(
    ("endpoint", "is_known"),
    [
        ("https://fcm.googleapis.com/fcm/send/a", True),
        ("https://web.push.apple.com/a", True),
        ("https://wns2-db5p.notify.windows.com/w/?token=a", True),
        ("http://fcm.googleapis.com/a", False),
        ("https://fcm.googleapis.com.example.org/a", False),
        ("https://example.org/.push.apple.com", False),
    ],
)
def test_only_a_push_service_is_called(endpoint, is_known):
    if is_known:
        assert service_at(endpoint).url == endpoint
    else:
        with pytest.raises(FetchError):
            service_at(endpoint)


def test_keys_that_are_no_browsers_are_refused(cast, phone):
    for wrong in ({"p256dh": "AAAA"}, {"auth": "AAAA"}, {"auth": "é"}):
        with pytest.raises(ValidationError, match="cannot be read"):
            subscribe(actor=cast.player2, name="A", **phone.subscription | wrong)


def test_the_manifest_has_what_installing_needs(db):
    address = Tab(None, "/").page.select_one("link[rel=manifest]")["href"]
    manifest = json.loads(Tab(None, address).html)
    assert (manifest["display"], manifest["start_url"]) == ("standalone", "/")
    assert {icon["sizes"] for icon in manifest["icons"]} == {"192x192", "512x512"}
    for icon in manifest["icons"]:
        with Image.open(settings.ASSETS_DIR / icon["src"].lstrip("/")) as picture:
            assert "{}x{}".format(*picture.size) == icon["sizes"]
