"""The worked fight, through the pages alone."""

from acts.desk.models import Act
from tests.support.tab import Tab


def roll(table, character, target, order=None, **more):
    desk = table.desk(order)
    desk.submit("Update", character=character.public_id)
    return desk.submit("Roll", skill="Melee", target=target.public_id, **more)


def test_the_whole_fight(cast, table, script_dice):
    hero, first, second = table.hero, table.first, table.second
    table.in_scene(cast.player1).submit("Send order", body="Hild swings her axe at the wight.")
    order = table.scene.orders.get()

    script_dice(6, 8)
    roll(table, hero, first, order)
    player = table.in_scene(cast.player1)
    assert "Wight counters with Melee: 8 against TN 6, a miss" in player.text
    assert table.sheet(first).health == 12
    player.submit("Spend them", action=1, damage=2)
    assert "Wight takes 4 damage" in player.text

    script_dice(3)
    roll(table, hero, first, order)
    assert table.sheet(first).health == 3
    assert "No action is left" in roll(table, hero, first, order).text

    script_dice(4)
    roll(table, first, hero)
    script_dice(3)
    table.in_scene(cast.player1).submit("Counter with Melee")
    assert table.sheet(hero).health == 7

    script_dice(7)
    assert "Ghast rolls Melee: 7 against TN 6, a miss" in roll(table, second, hero).text
    assert table.sheet(hero).health == 7

    table.desk().submit("Next round")
    table.desk().follow("Correct Hild’s sheet").submit("Save", health=3, reason="A long night")
    script_dice(10)
    roll(table, hero, second, order)
    table.in_scene(cast.player1).submit("Ask for an alternate result")
    assert "pitch an idea" in table.in_scene(cast.player2).text
    table.desk(order).submit("Give this result", damage=2)
    assert [table.sheet(one).health for one in (hero, first, second)] == [1, 3, 8]

    table.desk(order).submit("Publish", body="The barrow is quiet again.")
    order.refresh_from_db()
    assert order.status == "answered"
    assert "The barrow is quiet again." in table.in_scene(cast.player1).text

    assert Act.objects.filter(land=table.land, waiting_on="").count() == 5
    record = Tab(cast.creator, f"/desk/lands/{table.land.slug}/record/").text
    assert "Succeeded at a cost: 4 damage" in record
    wounds = hero.changes.filter(summary__startswith="Health").order_by("pk")
    assert [change.summary for change in wounds] == [
        "Health 8 → 7: 1 damage (Attack)",
        "Health 7 → 3: A long night",
        "Health 3 → 1: the cost of an alternate result (Attack)",
    ]
