from tests.support.tab import Tab


def test_a_dice_tag_in_an_order_rolls_nothing(cast, script_dice):
    tab = Tab(cast.player1, cast.scene.get_absolute_url())
    tab.submit("Send order", body="She leaps. [dice]2d10[/dice]")
    assert tab.page.select_one(".post.order .prose").get_text() == "She leaps. [dice]2d10[/dice]"


def test_the_preview_is_what_gets_posted(cast):
    typed = '"Þórunn 🐎," *she* said. ((Far?)) [private=bram]||Run.||[/private]\n\n* * *\n\nEnd.'
    tab = Tab(cast.player1, cast.scene.get_absolute_url()).submit("Preview", body=typed)
    previewed = str(tab.page.select_one("#preview .prose"))
    assert "Private to Bram" in previewed
    assert str(tab.submit("Send order").page.select_one(".post.order .prose")) == previewed
