"""Tables as rulebooks print them and game masters keep them."""

import json

import pytest

from acts.difficulty.exchange import COLUMNS, lines_in, rows_of
from acts.difficulty.ruling import Ruling
from acts.difficulty.tables.arranging import Choice, Choices, arrange
from acts.difficulty.tables.modifiers import read_modifier
from kh_site.sharing.files.grid import Refused
from kh_site.sharing.files.reading import read_source, read_table
from kh_site.sharing.files.writing import write_table
from tests.acts.difficulty.test_files import read, workbook

TWO = "Fog −2 | Dusk −1"
PAGE = """<html><head><meta charset=utf-8><title>Rules</title><script>let td = "<td>"</script>
<body><h2>Seeing</h2><p>Take -4 at night, or so.<table><colgroup><col><col></colgroup>
<tr><th>Weather<th>Check&nbsp;Modifier<tr><td><p><b>Fog</b></p><td>&ndash;2<tr><td>Dusk<td>-1
</table><p>More prose, 3.</p>"""


def told(text, **choice):
    source = read_source(text.encode() if isinstance(text, str) else text, COLUMNS)
    rulings = [line.ruling for line in lines_in(arrange(source, Choices(usual=Choice(**choice))))]
    return " | ".join(
        f"{each.situation} {each.rule}"
        + (f" [{each.category}]" if each.category else "")
        + (f" <{each.notes}>" if each.notes else "")
        for each in rulings
    )


@pytest.mark.parametrize(
    "text",
    [
        "Footing\tCheck Modifier\nFog\t-2\nDusk\t-1",
        "Weather,Modifier\nFog,-2\nDusk,-1",
        "Cover,Cover DM\nFog,DM–2\nDusk,–1 DM",
        "Weather;Effect\nFog;-2\nDusk;-1",
        "Fog,-2\nDusk,-1",
        "-2\tFog\n-1\tDusk",
        "Our rules, new edition\nSpot DM,When\n-2,Fog\n-1,Dusk\nUse the worst, and no other one.",
        "#,Weather,Mod.\n1,Fog,-2\n2,Dusk,-1",
        "Weather,DM,Weather,DM\nFog,-2,Dusk,-1",
        "Weather\tFog\tDusk\nModifier\t-2\t-1",
        "# Sight\n\nIn fog, take care.\n\n| Weather | DM |\n|:--|--:|\n| **Fog** | **-2** |\n"
        "| [Dusk](#dusk) | _-1_ |\n\nAnd so, at -3, on.\nThe end",
        "Weather | Modifier\n- | -\nFog | -2\nDusk | -1\nProse just below.",
        "| | |\n|-|-|\n|Fog|-2|\n|Dusk|-1|",
        "+------+----+\n| Fog  | -2 |\n+------+----+\n| Dusk | -1 |\n+------+----+",
        PAGE,
        "Table 3: Sight\nWeather \t Modifier\t\nFog\xa0\t–2\t\n\nDusk \t–1\t\n",
        "Weather\nModifier\nFog\n-2\nDusk\n-1",
        "Weather\n\tModifier\n\tFog\n\t-2\n\tDusk\n\t-1\n",
        "Modifier\nWeather\n-2\nFog\n-1\nDusk",
        "Fog\n\n-2\n\nDusk\n\n-1\n",
        "Weather Modifier\nFog –2\nDusk –1",
        "Weather    Modifier\nFog        -2\nDusk ...... -1",
        "• Fog: -2\n• Dusk (-1)",
        "-2 Fog\n-1 Dusk",
        '{"Fog": -2, "Dusk": -1}',
        '{"Fog": {"modifier": -2}, "Dusk": {"modifier": "-1"}}',
        '[["Fog", -2], ["Dusk", -1]]',
        '{"headers": ["Weather", "DM"], "rows": [["Fog", -2], ["Dusk", -1]]}',
        '{"name": "Sight", "rows": [{"weather": "Fog", "dm": -2}, {"weather": "Dusk", "dm": -1}]}',
        pytest.param(
            workbook(["Sight"], [], [None, "Weather", "DM"], [None, "Fog", -2], [None, "Dusk", -1]),
            id="workbook",
        ),
    ],
    ids=lambda text: ascii(text[:30]),
)
def test_names_beside_numbers_are_a_list(text):
    assert told(text) == TWO


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        (
            "Condition,Modifier\nWeather,\nFog,-2\nLight:,\nDusk,-1",
            "Fog −2 [Weather] | Dusk −1 [Light]",
        ),
        ("Weather,\nFog,-2", "Fog −2 [Weather]"),
        ("When,DM\nSize,\n\xa0Tiny,-2\nAimed,+1", "Tiny −2 [Size] | Aimed +1"),
        (
            "When,DM\nRain,\nLight,-1\nArmour,\nLight,-2",
            "Rain: Light −1 [Rain] | Armour: Light −2 [Armour]",
        ),
        (
            "<table><tr><th>Skill<th>Case<th>DM<tr><td rowspan=2>Spot<td>Fog<td>-2"
            "<tr><td>Dusk<td>-1</table>",
            "Fog −2 [Spot] | Dusk −1 [Spot]",
        ),
        (
            '{"Weather": {"Fog": -2}, "Light": {"Dusk": -1}}',
            "Fog −2 [Weather] | Dusk −1 [Light]",
        ),
        (
            "## Weather\n|When|DM|\n|-|-|\n|Fog|-2|\n## Prices\n|Item|Cost|\n|-|-|\n|Rope|5|\n"
            "## Light\n|DM|When|\n|-|-|\n|-1|Dusk|",
            "Fog −2 [Weather] | Dusk −1 [Light]",
        ),
        (
            "Weather\tModifier\nFog\t-2\n\nModifier\tLight\n-1\tDusk",
            "Fog −2 [Weather] | Dusk −1 [Light]",
        ),
        (
            "situation,modifier\nFog,-2*\nDusk¹,-1\n* At sea, or on a moor,\n¹ Not for elves,",
            "Fog −2 <At sea, or on a moor> | Dusk −1 <Not for elves>",
        ),
        (
            "|When|DM|\n|-|-|\n|Fog|-2<sup>1</sup>|\n|Dusk[^a]|-1|\n"
            "\n<sup>1</sup> At sea\n[^a]: Once",
            "Fog −2 <At sea> | Dusk −1 <Once>",
        ),
        ("When\tDM1\nFog2\t-3\n1 They stack.\n2 At sea.", "Fog −3 <At sea.\nThey stack.>"),
        ("Fog, thick -2\nRain, light -1", "Fog, thick −2 | Rain, light −1"),
        ("•\tFog -2\n•\tDusk -1", TWO),
        ("Fog,–0\nSight,+1 if aiming", "Fog 0 | Sight +1 <if aiming>"),
        ("Jump,-1 per 2 ft over 12", "Jump −1 for every 2 ft beyond 12"),
        ("Cover,DM\nPartial,-2\nTotal,-5", "Partial −2 | Total −5"),
        ("Difficulty,DM\nEasy,+4\nHard,-2", "Easy +4 | Hard −2"),
        ("Law Level,DM\n0,+2\n1–3,0", "Law Level 0 +2 | Law Level 1–3 0"),
        ('Task\tDM\n"Push" a mule\t-2', '"Push" a mule −2'),
        ("Lock,DM,Time\nRusty,-2,1 hour", "Rusty −2 <Time: 1 hour>"),
        (
            f"DM,Task\n-2,Cross the ford in spate. It is {'very ' * 30}deep.",
            f"Cross the ford in spate −2 <Cross the ford in spate. It is {'very ' * 30}deep.>",
        ),
        ("situation,modifier\nFog*,-2\n10 m²,1", "Fog* −2 | 10 m² +1"),
    ],
    ids=lambda text: ascii(text[:24]),
)
def test_categories_footnotes_and_words_are_read(text, meant):
    assert told(text) == meant


@pytest.mark.parametrize(
    ("words", "meant"),
    [
        ("-1 per 10 feet", (-1, 10, "feet", None, "")),
        ("–1 for every 10 full meters", (-1, 10, "meters", None, "")),
        ("-1 per 2 ft. over 12 ft.", (-1, 2, "ft", 12, "")),
        ("−2/10 yards of range", (-2, 10, "yards", None, "of range")),
        ("+1 per hour", (1, 1, "hours", None, "")),
        ("-2 for each foe beyond the first", (-2, 1, "foe", 1, "")),
        ("+1 for every three allies", (1, 3, "allies", None, "")),
        ("-2 (if within 10 feet)", (-2, None, "", None, "if within 10 feet")),
        ("Hard (–2)", (-2, None, "", None, "Hard")),
        ("±0", (0, None, "", None, "")),
    ],
)
def test_a_modifier_in_words(words, meant):
    assert tuple(vars(read_modifier(words)).values()) == meant


@pytest.mark.parametrize(
    "words",
    [
        "–1 to –2",
        "1-2",
        "-2/-4",
        "-2/half",
        "15 or 20",
        "Law Level –5",
        "see text",
        "+2d10",
        "-1D",
        "+60 gp",
        "10%",
        "8+",
        "x2",
        "10 + damage",
        "—",
        "21 or higher",
        "+2 (+4 if prone)",
        "-1 per 10 feet (max -5)",
        "-2 each",
        "1/2",
        "-1 per 10 feet or part",
        "-1 per 2 feet over 4 yards",
        "-1 per 10 feet under 30",
        "-2, -4",
    ],
)
def test_words_that_do_not_mean_one_thing_are_never_read_as_a_number(words):
    with pytest.raises(Refused, match=r"Row 3, column B \(DM\)"):
        read(f"When\tDM\nFog\t-2\nOdd\t{words}\nDusk\t-1")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("When,Melee,Ranged\nProne,-4,-2", r"B \(Melee\) and column C \(Ranged\) could each be"),
        ("Prone –4 –2\nDazed –1 –1", "could each be the modifier"),
        ("Item,Weight,Colour\nRope,5,Brown", "no “situation” or “modifier” column"),
        ("When\tDM\nSnared\t–21\n1 Also slowed.", "may be –2 with footnote 1"),
        ("Law,see text\nFog,-2", "Row 1, column B"),
        *[
            (f"Crime{mark}DM\nAssault{mark}Law Level –5\nMurder{mark}Law Level +0", "Row 3, col")
            for mark in (",", ", ", ";", "\t", " | ")
        ],
        ("Assault\tLaw Level –5\nTheft\tLaw Level –3\nArson\tLaw Level –2\nFog\t-2", "Row 2, col"),
        ("Fog - 2\nDusk -1\nRain -1", "−2 or \\+2"),
        ("Weather,Modifier\nFog,-2\nHail,", "Row 3, column B"),
        ('{"Fog": -2, "Law": "see text"}', "Item 2"),
        ('{"Fog": -2, "Mud": [-1, -2]}', "Item 2"),
        ('{"Fog": null, "Mud": -1}', "Item 1"),
        ("Nothing but prose, on page 12.\nAnd more of it.", "needs a header"),
    ],
)
def test_what_needs_a_person_is_refused_with_its_place(text, said):
    with pytest.raises(Refused, match=said):
        read(text)


def test_a_column_is_chosen_by_heading_or_letter_or_each_is_read():
    text = "When,Melee,Ranged\nProne,-4,-2\nFlanking,+2,—"
    assert told(text, modifier="melee") == told(text, modifier="B") == "Prone −4 | Flanking +2"
    assert told(text, modifier="each") == (
        "Prone (Melee) −4 | Flanking (Melee) +2 | Prone (Ranged) −2"
    )


@pytest.mark.parametrize(
    ("header", "is_warned"),
    [
        *[(f"Task,{each}\n", True) for each in ("Difficulty", "Climb DC¹", "TN", "Target Number")],
        ("", True),
        ("Task,Modifier\n", False),
        ("Task Difficulties\nTask,DM\n", False),
    ],
)
def test_numbers_that_may_be_targets_are_warned_of_and_can_be_turned(header, is_warned):
    text = f"{header}Pick a vault lock,25"
    [section] = read_table(text.encode(), COLUMNS).sections
    assert ("a plus is easier" in section.warning) == is_warned
    assert told(text, is_turned=True) == "Pick a vault lock −25"


def test_json_has_no_row_of_totals():
    entries = [{"situation": "Half", "modifier": -2}, {"situation": "Total", "modifier": -2}]
    assert told(json.dumps(entries)) == "Half −2 | Total −2"


def test_a_list_with_over_five_megabytes_of_notes_comes_back_through_xlsx():
    rulings = [Ruling(f"Case {n}", -1, notes=f"{n} {'long notes ' * 180}.") for n in range(2_800)]
    assert read(write_table("xlsx", COLUMNS, rows_of(rulings), {})) == rulings
