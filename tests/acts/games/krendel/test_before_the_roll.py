"""No roll can be undone, so the panel says what is amiss beforehand."""

from acts.games.krendel.models import SkillTest


def test_an_attack_on_nobody_is_pointed_out(table):
    desk = table.desk(table.order()).submit("Update", skill="Melee")
    assert "no sheet will take the damage" in desk.text
    assert "no sheet will take" not in desk.submit("Update", target=table.first.public_id).text


def test_a_spent_action_is_pointed_out_and_the_forecast_spends_nothing(table):
    table.give(table.hero, full_power=2)
    desk = table.desk(table.order()).submit("Begin a round")
    aim = {"skill": "Melee", "target": table.first.public_id, "power": 2}
    assert not desk.submit("Update", **aim).page.select(".roll-warning")
    assert "Power 2 /2" in desk.text
    desk.submit("Spend Hild’s action").submit("Update", **aim)
    assert "No action is left this round. Begin the next" in desk.text
    assert desk.submit("Roll").text.count("No action is left") == 1
    assert not SkillTest.objects.exists()


def test_a_roll_that_nobody_ordered_is_hidden_unless_a_fight_is_on(cast, table, script_dice):
    script_dice(9)
    desk = table.desk().submit("Update", character=table.first.public_id)
    desk.submit("Roll", other_skill="Stealth")
    assert "Wight rolls Stealth" in desk.text
    assert "Stealth" not in table.in_scene(cast.player1).html
    assert desk.submit("Begin a round").value("is_open") == "on"
