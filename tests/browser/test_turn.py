"""The product's main job, with JavaScript and without."""

import pytest
from playwright.sync_api import expect

from acts.desk.models import Act
from acts.scenes.models import Order


@pytest.mark.parametrize("scripts", [True, False], ids=["htmx", "no JavaScript"])
def test_a_player_orders_the_creator_resolves_and_the_player_reads(
    visit, cast, script_dice, scripts
):
    player = visit(cast.player1, cast.scene.get_absolute_url(), java_script_enabled=scripts)
    player.get_by_label("What does Isolde do?").fill('"Now," she says, and *leaps*.')
    player.get_by_role("button", name="Preview").click()
    expect(player.locator(".preview em")).to_have_text("leaps")
    player.get_by_role("button", name="Send order").click()
    expect(player.locator("[data-standing]")).to_have_text("Waiting")
    expect(player.get_by_label("What does Isolde do?")).to_have_value("")

    creator = visit(cast.creator, "/desk/", java_script_enabled=scripts)
    creator.get_by_role("link", name="Isolde").first.click()
    creator.get_by_label("Jumping").check()
    creator.locator("[name=question]").fill("Does she clear the zqgap?")
    script_dice(4, 6)
    creator.get_by_role("button", name="Roll").first.click()
    expect(creator.get_by_text("modest success").locator("visible=true").first).to_be_visible()
    expect(creator.locator("[name=answers]")).to_be_checked()
    creator.locator("textarea[name=body]").fill("She lands on the far leaf.")
    creator.get_by_role("button", name="Publish").click()
    expect(creator.locator("[name=answers]")).to_have_count(0)
    assert (Act.objects.count(), Order.objects.get().status) == (1, "answered")

    player.goto(cast.scene.get_absolute_url())
    expect(player.locator(".post").last).to_contain_text("She lands on the far leaf.")
    expect(player.locator("[data-standing]")).to_have_text("Answered")
    assert "zqgap" not in player.content()
    assert "modest success" not in player.content()
