"""Private and foreign words stay where they were written."""

import pytest

from kh_site import prose
from tests.kh_site.prose.reading import ISOLDE, as_read, html, parse, soup


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("She says § and waits.", "She says {word} and waits."),
        ("She says §, and waits.", "She says {word}, and waits."),
        ("§ she says.", "{word} she says."),
        ("She says §", "She says {word}"),
        ("un§able", "un{word}able"),
        ("a § § b § c", "a {word} {word} b {word} c"),
        ("a §\nb\n§ c", "a {word}<br>b<br>{word} c"),
        ("**a** § *b § c*", "<strong>a</strong> {word} <em>b {word} c</em>"),
        ('"Take § this"', '<span class="speech">“Take {word} this”</span>'),
        ("a *§* & b", "a {<em>word</em>} &amp; b"),
        ("[u]a §[/u] b", "<u>a</u> {<u>word</u>} b"),
    ],
)
def test_private_words(typed, read):
    passages = parse(
        "First.\n\n" + typed.replace("§", "[private=Bram]word[/private]") + "\n\nLast."
    )
    assert as_read(passages) == f"<p>First.</p><p>{read}</p><p>Last.</p>"


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("It is [private]not [/private]locked.", "It is {not} locked."),
        ("It is[private] not[/private] locked.", "It is {not} locked."),
        ("It is [private] not [/private] locked.", "It is {not} locked."),
        ("[private]Not [/private]locked.", "{Not} locked."),
        ("Locked[private] still[/private].", "Locked {still}."),
        ("a[private] b [/private]c", "a {b} c"),
        ("un[Private to Bram: lock]able", "un{lock}able"),
    ],
)
def test_a_space_just_inside_the_tags_still_parts_the_words(typed, read):
    assert as_read(parse(typed)) == f"<p>{read}</p>"


@pytest.mark.parametrize(
    "frame", ["> a § b\n> c", "* x\n* a § b\n* c", "x|y\n-|-\na § b|c", "[npc=Odo]a § b\n\nc[/npc]"]
)
def test_they_stay_in_their_quotation_item_or_cell(frame):
    assert "a {word} b" in as_read(parse(frame.replace("§", "[private]word[/private]")))


def test_several_paragraphs_stay_in_order_but_a_list_follows_the_sentence():
    assert as_read(parse("a [private]1\n\n2[/private] b")) == "<p>a {1<br><br>2} b</p>"
    listed = "<p>a b</p><ul><li>1</li></ul>"
    assert as_read(parse("a [private]\n* 1\n[/private] b")) == listed


def test_words_in_a_link_follow_it_and_are_no_part_of_it():
    assert as_read(parse("[a [private]1[/private] b](https://e.com)")).endswith("</p><p>1</p>")


def test_the_story_has_a_place_of_its_own():
    shown, secret, aside = parse(
        "((hm)) a [private]1 ((2))[/private] b ((c [private]3[/private] d))"
    )
    start, end, before, words, _ = secret.story_insertion
    assert shown.story_html[:start] + before + words + shown.story_html[end:] == "<p>a 1 b</p>"
    assert aside.insertion
    assert (aside.story_insertion, aside.story_html) == (None, "")


def test_foreign_words_leave_a_mark_that_says_nothing_of_them():
    short, long = (
        f'"[language=wemic]{words}[/language]," she says.' for words in ("No", "a\n\nb c")
    )
    assert html(short) == html(long)
    assert soup(html(short)).get_text() == "“[something in Wemic],” she says."
    shown, foreign = parse(short)
    assert (foreign.language, foreign.audience, foreign.text) == ("Wemic", {ISOLDE}, "No")
    assert soup(as_read([shown, foreign])).get_text() == "“{No},” she says."
    assert soup(html(prose.quote("Bram", [shown.source]))).select_one(".foreign")


def test_a_languages_name_is_never_markup():
    typed = "[language=thieves cant]Run[/language](https://example.org)"
    assert soup(html(typed)).select_one(".foreign").get_text() == "[something in Thieves’ *Cant*]"
    assert "{Run}" in as_read(parse(typed))


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("[language=Wemick]a[/language]", "no language called “Wemick”. Did you mean Wemic?"),
        ("He says [In Wemic: a]", "Everyone would read"),
        ("[old court: a]", "Everyone would read"),
        ("[language=]a[/language]", "Name the language"),
        ("[language=old court]a[/language]", "None of your Characters knows Old Court"),
        ("[language]a[/language]", "never opened"),
        ("[language=Wemic]a", "never closed"),
        ("[language=Wemic]a[/private]", "must end with"),
        ("[private][language=Wemic]a[/language][/private]", "still open"),
    ],
)
def test_doubtful_foreign_words_are_refused(typed, cause):
    with pytest.raises(prose.ProseError, match=cause):
        parse(typed)
