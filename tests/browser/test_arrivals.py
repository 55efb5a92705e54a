"""Posts that arrive while someone reads or writes."""

from playwright.sync_api import expect

from acts.scenes.models import Order
from tests.support.chromium import PHONE

LONG = "The tide comes in, and the tide goes out.\n\n" * 12


def poll(page):
    with page.expect_response("**/new/*") as answer:
        page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    return answer.value.status


def test_a_result_arrives_without_moving_the_box_that_is_being_typed_in(visit, cast):
    order = cast.order(cast.isolde, LONG)
    page = visit(cast.player1, cast.scene.get_absolute_url(), PHONE)
    box = page.locator("#reply textarea")
    box.fill("Half a thought")
    assert poll(page) == 204
    top = box.bounding_box()["y"]

    cast.result(LONG + "She lands.", [order])
    assert poll(page) == 200
    expect(page.locator("#arrived")).to_contain_text("creator posted while you were writing")
    expect(page.locator(".posts > .post").last).to_contain_text("She lands.")
    expect(page.locator("[data-standing]")).to_have_text("Answered")
    expect(box).to_be_focused()
    assert abs(box.bounding_box()["y"] - top) <= 2
    assert poll(page) == 204

    page.get_by_role("button", name="Send order").click()
    expect(page.locator(".posts > .post").last).to_contain_text("Half a thought")
    assert Order.objects.count() == 2


def test_a_hidden_tab_does_not_poll(visit, cast):
    page, asked = visit(cast.player1, cast.scene.get_absolute_url()), []
    page.on("request", lambda request: "/new/" in request.url and asked.append(request))
    hide = (
        "hidden => Object.defineProperty(document, 'hidden', {value: hidden, configurable: true})"
    )
    page.evaluate(hide, True)
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    page.evaluate("fetch('/healthz')")
    assert asked == []
    page.evaluate(hide, False)
    assert (poll(page), len(asked)) == (204, 1)


def test_quote_adds_to_what_is_typed_and_leaves_the_secret_out(visit, cast):
    cast.result("The door opens. [private=Isolde]The abbot.[/private]")
    page = visit(cast.player1, cast.scene.get_absolute_url())
    box = page.locator("#reply textarea")
    box.fill("So far. ")
    page.get_by_label("More for this post").last.click()
    page.get_by_role("link", name="Quote").click()
    page.wait_for_function("() => document.querySelector('#reply textarea').value.includes('door')")
    assert box.input_value().startswith("So far.")
    assert "abbot" not in box.input_value()
