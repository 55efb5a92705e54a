import json

from playwright.sync_api import expect

from characters.sheets.writes import add_language
from tests.support.processes import wait_until


def test_a_player_picks_a_language_and_says_something_in_it(cast, visit):
    add_language(actor=cast.creator, land=cast.land, name="Wemic", speakers=[cast.isolde])
    page = visit(cast.player1, cast.scene.get_absolute_url())
    box = page.locator("textarea[name=body]")
    box.fill("Run")
    box.select_text()
    page.get_by_role("button", name="Language", exact=True).click()
    page.get_by_role("button", name="Wemic").click()
    expect(box).to_have_value("[language=Wemic]Run[/language]")
    page.get_by_role("button", name="Say", exact=True).click()
    expect(page.locator(".post.say .prose")).to_have_text("[In Wemic: Run]")
    assert not cast.scene.orders.exists()

    other = visit(cast.player2, cast.scene.get_absolute_url())
    expect(other.locator(".post.say .prose")).to_have_text("[something in Wemic]")


def test_the_service_worker_shows_a_push_and_keeps_nothing(cast, visit):
    page = visit(cast.player1, "/inbox/settings/")
    expect(page.get_by_role("button", name="Turn on notifications")).to_be_visible()
    page.context.grant_permissions(["notifications"])
    tools, workers = page.context.new_cdp_session(page), []
    tools.on(
        "ServiceWorker.workerRegistrationUpdated",
        lambda said: workers.extend(said["registrations"]),
    )
    tools.send("ServiceWorker.enable")
    assert tools.send("Page.getAppManifest")["errors"] == []
    wait_until(lambda: page.wait_for_timeout(10) or workers, "the service worker")
    shown = {"title": "A result is waiting", "body": "Saltmere", "navigate": page.url, "tag": "a"}
    message = {"origin": workers[0]["scopeURL"], "registrationId": workers[0]["registrationId"]}
    with page.context.service_workers[0].expect_event("console") as said:
        page.context.service_workers[0].evaluate(
            "registration.showNotification = async (title, { body }) => console.log(title, body); 0"
        )
        data = json.dumps({"web_push": 8030, "notification": shown})
        tools.send("ServiceWorker.deliverPushMessage", message | {"data": data})
    assert said.value.text == "A result is waiting Saltmere"

    answer = page.goto(page.url.replace("/inbox/settings/", cast.scene.get_absolute_url()))
    assert (answer.headers["cache-control"], answer.from_service_worker) == (
        "private, no-store",
        False,
    )
    assert page.evaluate("caches.keys()") == []
