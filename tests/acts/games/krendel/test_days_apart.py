"""A test can wait for days, while the rounds, the results and the cast move on."""

from acts.games.krendel.models import Round
from acts.notices.models import Notice
from acts.scenes.writes import retract_result
from characters.sheets.writes import hand_over_character
from tests.support.tab import Tab


def test_a_late_counter_is_paid_in_its_own_round_and_its_bonus_action_is_not_lost(
    cast, table, script_dice
):
    table.attack(table.first, table.hero, 2)
    table.desk().submit("Next round")
    script_dice(6)
    tab = table.in_scene(cast.player1).submit("Counter with Melee")
    assert "Countered: no effect" in tab.submit("Spend them", cancel=2, action=1).text
    turn = Round.objects.running_in(table.scene).turn_of(table.hero)
    assert (turn.free_counter, turn.bonus) == (1, 1)


def test_the_creators_owe_the_choice_of_a_character_who_has_lost_their_player(cast, table):
    table.attack(table.hero, table.first, 6, 9)
    owed = "Hild has to divide 6 successes"
    assert owed not in Tab(cast.creator, "/").text
    hand_over_character(actor=cast.creator, character=table.hero, player=None)
    assert owed in Tab(cast.creator, "/").text


def test_a_blow_settled_after_the_result_is_where_its_notice_leads(cast, table):
    table.attack(table.first, table.hero, 3)
    table.desk().submit("Publish", body="The wight’s arm comes down.")
    table.in_scene(cast.player1).submit("Let it through")
    notice = Notice.objects.get(user=cast.creator, title="Wight’s test is settled")
    assert "Hild takes 3 damage" in Tab(cast.creator, notice.url).text


def test_a_result_retracted_and_published_again_wounds_once(cast, table):
    order = table.order()
    table.attack(table.hero, table.first, 3, 9, order=order)
    table.desk(order).submit("Publish", body="It reels.")
    retract_result(actor=cast.creator, result=table.scene.orders.get().result)
    assert "Wight takes 5 damage" in table.desk(order).text
    table.desk(order).submit("Publish", body="It staggers.")
    assert (table.sheet(table.first).health, table.scene.orders.get().status) == (7, "answered")
