"""A page that was drawn before a change neither undoes it nor overlooks it."""

from django.urls import reverse

from acts.desk.models import Act
from acts.games.viviiix.models import HouseRules, Sheet
from tests.support.tab import Tab


def sheets(table):
    url = reverse("viviiix_sheet", args=[table.hero.public_id])
    return Tab(table.creator, url), Tab(table.creator, url)


def house_rules(table):
    url = reverse("viviiix_house_rules", args=[table.land.slug])
    return Tab(table.creator, url), Tab(table.creator, url)


def skill(name, level):
    return {"row1-name": name, "row1-level": level, "row1-stat": "agility"}


def levels(table):
    return {one["name"]: one["level"] for one in Sheet.objects.get(character=table.hero).skills}


def test_saving_a_stat_keeps_a_skill_that_was_added_meanwhile(table):
    a, b = sheets(table)
    b.submit("Save", **skill("Climbing", 2))
    a.submit("Save", vigor=2)
    assert levels(table) == {"Swordplay": 4, "Climbing": 2}
    assert table.unknown(table.hero).stats["vigor"] == 2


def test_two_skills_added_in_the_same_row_are_both_kept(table):
    a, b = sheets(table)
    b.submit("Save", **skill("Climbing", 2))
    a.submit("Save", **skill("Riding", 3))
    assert levels(table) == {"Swordplay": 4, "Riding": 3, "Climbing": 2}


def test_two_changes_to_one_skill_or_stat_are_shown_and_can_be_sent_again(table):
    a, b = sheets(table)
    b.submit("Save", vigor=3, **{"row0-level": 5})
    a.submit("Save", vigor=2, **{"row0-level": 6})
    assert a.changed_to == ["Swordplay 5, from Accuracy", "3"]
    assert levels(table) == {"Swordplay": 5}
    a.submit("Save")
    assert (levels(table), table.unknown(table.hero).stats["vigor"]) == ({"Swordplay": 6}, 2)


def test_house_rules_changed_in_two_tabs_are_all_kept(table):
    a, b = house_rules(table)
    b.submit("Save", sides4="d8", accuracy="Aim")
    a.submit("Save", grows_after=3)
    rules = HouseRules.of(table.land)
    assert (rules.table[4].sides, rules.names["accuracy"], rules.grows_after) == (8, "Aim", 3)


def test_a_table_that_has_changed_is_not_given_up_unseen(table):
    house_rules(table)[0].submit("Save", sides4="d8")
    a, b = house_rules(table)
    b.submit("Save", sides5="d10")
    assert "The table was changed" in a.submit("Go back to the reconstruction").text
    assert a.value("sides5") == "10"
    assert "A reconstruction" in a.submit("Go back to the reconstruction").text


def test_a_stat_is_raised_only_from_the_value_shown(table):
    house_rules(table)[0].submit("Save", grows_after=1)
    table.check(tosses_now=True)
    desk = table.desk()
    table.give(table.hero, control=7, accuracy=5, level=4)
    assert "Accuracy is 5 now" in desk.submit("Raise it").text
    assert table.unknown(table.hero).stats["accuracy"] == 5


def test_a_correction_sent_again_keeps_a_threshold_that_was_corrected_meanwhile(table):
    act = table.check(threshold=13, tosses_now=True, die=lambda sides: 2)
    a, b = (Tab(table.creator, reverse("viviiix_correct", args=[act.public_id])) for _ in range(2))
    b.submit("Correct it", threshold=9, reason="Easier")
    assert "changed while you looked" in a.submit("Correct it", modifier=1, reason="Fog").text
    a.submit("Correct it")
    assert Act.objects.get().summary == "Swordplay: 14 against threshold 9, success."


def test_a_check_is_stopped_once_if_its_skill_has_changed(table):
    desk = table.desk(table.order())
    table.give(table.hero, control=7, accuracy=4, level=6)
    desk.submit("Roll", skill="skill:Swordplay", threshold=9)
    assert (desk.changed_to, Act.objects.count()) == (["Hild’s Swordplay 6"], 0)
    desk.submit("Roll")
    assert Act.objects.count() == 1


def test_a_check_is_stopped_once_if_a_stat_in_its_odds_has_changed_and_by_no_other(table):
    def odds(order):
        return table.desk(order).submit("Update", skill="skill:Swordplay", threshold=9)

    desk = odds(table.order())
    table.give(table.hero, control=7, accuracy=5, level=4)
    assert "Control 7 + Accuracy 5" in desk.submit("Roll").changed_to[0]
    desk.submit("Roll")
    desk = odds(table.order("She waits."))
    table.give(table.hero, control=7, accuracy=5, level=4, others=2)
    desk.submit("Roll")
    assert Act.objects.count() == 2
