import pytest

from kh_site import prose
from tests.kh_site.prose.reading import html, parse, picked, soup


@pytest.mark.parametrize("dash", ["-", "–", "—", "+"])
def test_lines_of_dialogue_are_not_bullets(dash):
    typed = f"{dash} Halt, she said.\n{dash} Make me."
    assert html(typed) == f"<p>{dash} Halt, she said.<br>{dash} Make me.</p>"


@pytest.mark.parametrize("indent", ["\t", "    ", "\t\t", "\xa0" * 4, "\u2003"])
def test_an_indented_paragraph_is_a_paragraph(indent):
    assert html(f"{indent}It *rained*.\n\n{indent}On.") == "<p>It <em>rained</em>.</p><p>On.</p>"


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\x0b", "\u2028", "  \n"])
def test_a_verse_keeps_its_lines(end):
    assert html(end.join(["One", "Two", "Three", "Four"])) == "<p>One<br>Two<br>Three<br>Four</p>"


@pytest.mark.parametrize("rule", ["* * *", "***", "---", "___", "- - -", "  ===== ", "[hr]", "⁂"])
def test_a_rule_is_a_scene_break_even_right_under_text(rule):
    assert html(f"Dusk.\n{rule}\nDawn.") == "<p>Dusk.</p><hr><p>Dawn.</p>"


@pytest.mark.parametrize(
    "typed",
    [
        "1347. The year of the flood.",
        "2) Run.",
        "Salt & iron <3",
        "<script>alert(1)</script>",
        "<img src=x onerror=alert(1)>",
        "&amp; &copy;",
        "[sic]",
        "[ref]: https",
        "#1 in the lists",
        "* sighs *",
        "5 * 3 * 2",
        "snake_case_name",
        ">_< sorry",
        "¯\\_(ツ)_/¯",
        "C:\\maps\\keep",
        "[b]never closed",
        "never opened[/i]",
        "(a (nested) aside (or two))",
        "[click](javascript:alert(1))",
        "[url=javascript:alert(1)]click[/url]",
        "[dice]2d10[/dice]",
        "Þórunn 🐎 said “naïve—no”",
        "👩‍👩‍👧 e\u0301 שלום",
    ],
)
def test_ordinary_text_stays_that_very_text(typed):
    [passage] = parse(typed)
    assert soup(passage.html).get_text() == passage.text == prose.to_text(passage.html) == typed
    assert {tag.name for tag in soup(passage.html).find_all()} <= {"p", "span"}


@pytest.mark.parametrize(
    ("typed", "spoken"),
    [
        ('"Stand back," she said.', ["“Stand back,”"]),
        ("“Stand back,” she said. “Now.”", ["“Stand back,”", "“Now.”"]),
        ('“Mixed," she said.', ["“Mixed,”"]),
        ("„Halt“, sagte sie. «Non.»", ["„Halt“", "«Non.»"]),
        ("‘Don’t go,’ he said. 'Tis the boys' boat.", ["‘Don’t go,’"]),
        ('"Stand *well* back."', ["“Stand well back.”"]),
        ('*"Hush,"* she said.', ["“Hush,”"]),
        ('"Never closed.\n\nShe left.', ["“Never closed."]),
        ("”Hold the rope.” He did. ”Good.”", ["”Hold the rope.”", "”Good.”"]),
        ("“He said “run” and I ran,” she said.", ["“He said “run” and I ran,”"]),
        ('"He said "run" and I ran," she said.', ["“He said “run” and I ran,”"]),
        ('"Wait, "she said.', ["“Wait, “"]),
        ('He is 6\'2" tall, with a 12" knife.', []),
        ('((Is "parry" a Skill?)) `"code"`', []),
    ],
)
def test_speech_is_set_off_from_deeds(typed, spoken):
    assert picked(typed, ".speech") == spoken


@pytest.mark.parametrize(
    "pasted",
    [
        "One.\r\n\r\n\r\n\r\nTwo.\r\n",
        "\ufeffOne.\xa0\n\n\xa0\n\n\u200b\nTwo.",
        "One.\u2029Two.\x0c",
        "\n\n\tOne.\x00\n \n\t\n\tTwo.",
    ],
)
def test_a_paste_from_a_word_processor_has_no_doubled_blank_lines(pasted):
    assert html(pasted) == "<p>One.</p><p>Two.</p>"


def test_text_with_nothing_to_read_has_no_passages():
    assert parse(" \n[b] [/b]\n> \n(( ))") == []
