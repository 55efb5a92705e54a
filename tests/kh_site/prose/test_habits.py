import re
from pathlib import Path

import pytest
from django.conf import settings

from kh_site import prose
from kh_site.prose.colours import COLOURS
from tests.kh_site.prose.reading import BRAM, ISOLDE, ODO, THORUNN, html, parse, picked, soup


@pytest.mark.parametrize(
    ("typed", "selector"),
    [
        ("*it*", "em"),
        ("_it_", "em"),
        ("**it**", "strong"),
        ("***it***", "em strong, strong em"),
        ("~~it~~", "s"),
        ("> it", "blockquote p"),
        (">>it", "blockquote blockquote p"),
        ("[it](https://example.com/a_(b))", "a[href='https://example.com/a_(b)']"),
        ("[it](/scenes/abc/)", "a[href='/scenes/abc/']"),
        ("[b]it[/B]", "strong"),
        ("[I]it[/i]", "em"),
        ("[u]it[/u]", "u"),
        ("[S]it[/S]", "s"),
        ("<B>it</b>", "strong"),
        ("<i>it</i>", "em"),
        ("[b]_it_[/b]", "strong em"),
        ("[URL=https://example.com/?a=1&b=2]it[/url]", "a[href='https://example.com/?a=1&b=2']"),
        ('[url="example.com"]it[/url]', "a[href='https://example.com']"),
        ('[Quote="Bram"]it[/QUOTE]', "blockquote .attribution + p"),
        ("[COLOR=Red]it[/color]", ".colour-red"),
        ("[colour=#000080]it[/colour]", ".colour-blue"),
        ("[color=yellow]it[/color]", ".colour-gold"),
        ("[color=white]it[/color]", ".colour-plain"),
        ("[color=x;background:url(y)]it[/color]", ".colour-plain"),
        ("[size=200][font=Papyrus]it[/font][/size]", "p"),
        ("[center]it[/center]", ".centred p"),
        ("# it", "h2"),
        ("* it", "ul li"),
        ("[list][*]it[/list]", "ul li"),
        ("```\nit\n```", "pre code"),
    ],
)
def test_formatting_from_elsewhere_works(typed, selector):
    assert picked(typed, selector) == ["it"]
    assert "style=" not in html(typed)


def test_every_colour_is_in_the_stylesheet():
    css = Path(settings.ASSETS_DIR, "static/css/prose.css").read_text()
    assert set(re.findall(r"\.colour-(\w+)", css)) == COLOURS - {"plain"}


def test_an_address_is_a_link_without_the_sentence_around_it():
    typed = "See (https://example.com/a_b_c), www.example.com. ||http://example.com/x||"
    assert [a["href"] for a in soup(html(typed)).select("a")] == [
        "https://example.com/a_b_c",
        "https://www.example.com",
        "http://example.com/x",
    ]


def test_a_picture_from_another_site_is_only_a_link():
    assert picked("![a map](https://example.com/m.png)", "a") == ["a map"]
    assert "<img" not in html("[img]https://example.com/m.png[/img]")


def test_tags_may_cross_each_other_and_paragraphs():
    assert html("[b]a [i]b\n\nc[/b] d[/i]") == (
        "<p><strong>a <em>b</em></strong></p><p><strong><em>c</em></strong><em> d</em></p>"
    )


@pytest.mark.parametrize("tag", ["[b]x[/b]", "<i>x</i>", "*x*", "||x||", "((x))", "[spoiler]x"])
def test_a_formatting_tag_between_backticks_is_text(tag):
    assert picked(f"Type `{tag}` here", "code") == [tag]


SPOILERS = [
    "[spoiler]the abbot[/spoiler]",
    '[SPOILER="Who"]the abbot[/spoiler]',
    "It was ||the abbot||.",
    "It was [spoiler]the *abbot*[/spoiler].",
    "||Listen.\n\nthe abbot||",
    "[spoiler]Never closed.\n\nthe abbot",
    "[spoiler]a [spoiler=b]c[/spoiler] the abbot[/spoiler]",
    "||[quote=abbot]hm[/quote]||",
    "||[him](https://example.com/abbot)||",
    "||![the abbot](/pictures/abc/)||",
]


@pytest.mark.parametrize("typed", SPOILERS)
def test_a_spoiler_is_folded_and_stays_so_in_a_quote_or_a_mail(typed):
    for shown in (html(typed), html(prose.quote("Bram", [p.source for p in parse(typed)]))):
        assert "abbot" in str(soup(shown).select_one(".spoiler:not([open])"))
        assert "abbot" not in prose.for_mail(shown, "") + prose.to_text(shown)
        assert "[Spoiler" in prose.to_text(shown)


def test_folding_keeps_the_title_and_everything_outside():
    shown = html('Salt & *iron*\n[spoiler="A < B"]x[/spoiler]\n\n* * *\n* one\n* two')
    assert prose.to_text(shown) == "Salt & iron\n\n[Spoiler: A < B]\n\n* * *\n\n• one\n• two"
    assert prose.for_mail(shown, "").startswith(
        "<p>Salt &amp; <em>iron</em></p><p>[Spoiler: A &lt; B]</p>"
    )
    assert "\n\nx\n\n" in prose.to_text(shown, unfold=True)


@pytest.mark.parametrize(
    ("typed", "asides"),
    [
        ("She leaps. ((How far?))", ["How far?"]),
        ("((How far (roughly))) She leaps.", ["How far (roughly)"]),
        ("She ((sorry :( )) leaps.", ["sorry :("]),
        ("She leaps. ((Either a) run or b) hide))", ["Either a) run or b) hide"]),
        ("She leaps.\n((How far?\n\nAnd how high?))", ["How far?\n\nAnd how high?"]),
        ("She [OOC]How far?[/ooc] leaps.", ["How far?"]),
        ("OOC: How far?\nShe leaps.", ["How far?"]),
        ("She leaps.\n  ooc: How far?", ["How far?"]),
        ("She leaps.\n**OOC:** How far?", ["How far?"]),
        ("She leaps.\n(OOC) How far?", ["How far?"]),
        ("She leaps.\nOOC - How far?", ["How far?"]),
        ("She leaps.\n[OOC] How far?", ["How far?"]),
        ("She leaps. (OOC: how far (roughly)?)", ["how far (roughly)?"]),
        ("She leaps. [OOC: how far?]", ["how far?"]),
    ],
)
def test_out_of_character_talk_is_marked_and_left_out_of_the_story(typed, asides):
    [passage] = parse(typed)
    assert list(passage.ooc) == asides
    assert soup(passage.html).select(".ooc .ooc-label")
    assert passage.story_html == "<p>She leaps.</p>"


def test_a_sum_in_brackets_is_not_out_of_character():
    [passage] = parse("((2 + 3) × 4) paces.\n\nShe counts (twice (slowly)).")
    assert (passage.ooc, passage.story_html) == ((), None)


@pytest.mark.parametrize(
    ("typed", "mentioned"),
    [
        ("@Bram, look.", {BRAM}),
        ("@bram’s knife and *@ISOLDE*", {BRAM, ISOLDE}),
        ("@thorunn and @Þórunn Eldjárn", {THORUNN}),
        ("((@Odo, the Younger?))", {ODO}),
        ("@Bramble, me@Bram, @nobody, `@Bram`, https://example.com/@Bram", set()),
        ("> @Bram\n\n[quote]@Isolde[/quote]", set()),
        ("[private=Isolde]@Bram did it, @Isolde.[/private]", {ISOLDE}),
        ("[quote]a [private=Bram]@Bram[/private][/quote]", set()),
    ],
)
def test_a_mention_counts_outside_quotes_and_for_those_who_may_read_it(typed, mentioned):
    assert set().union(*(passage.mentions for passage in parse(typed))) == mentioned


@pytest.mark.parametrize("typed", ["[/quote] @Bram", "\\[/quote] @Bram", "`[/quote]` @Bram `"])
@pytest.mark.parametrize("author", ["Isolde", 'Ann]"[/quote] @Bram'])
def test_nothing_breaks_out_of_a_quotation(typed, author):
    for source in (typed, parse(typed)[0].source):
        [passage] = parse(prose.quote(author, [source]) + "Mine.")
        assert not passage.mentions
        assert [child.name for child in soup(passage.html).children] == ["blockquote", "p"]


def test_a_quotation_of_plain_prose_reads_as_it_was_typed():
    typed = '"Run!" (she cried) [sic] - to half_elf & co. #1!\n- Why?\n\n1347. So it went!'
    assert prose.quote("Bram", [parse(typed)[0].source]) == f'[quote="Bram"]\n{typed}\n[/quote]\n\n'


def test_a_picture_needs_a_description():
    [passage] = parse(prose.picture_markup("abc", 'A [torn] "map"', (800, 600)))
    image = soup(passage.html).img
    assert (image["src"], image["alt"], image["width"]) == (
        "/pictures/abc/",
        'A (torn) "map"',
        "800",
    )
    assert passage.pictures == {"abc"}
    with pytest.raises(prose.ProseError, match="Describe each picture"):
        parse("![ ](/pictures/abc/)")


def test_the_manual_is_ordinary_markdown():
    page = soup(prose.render_manual("# A `b`?\none\ntwo\n## A b\n|n|\n|-:|\n|<b>1|\n\n1. item"))
    assert [heading["id"] for heading in page.select("h1, h2")] == ["a-b", "a-b-1"]
    assert page.select_one("p").get_text() == "one\ntwo"
    assert page.select_one(".scrolls td.align-right").get_text() == "<b>1"
    assert page.select("ol li")
    assert not page.select("[style], br")


@pytest.mark.parametrize(
    ("typed", "as_if"),
    [
        ("[sblock=Why]a[/sblock]", "[spoiler=Why]a[/spoiler]"),
        ("[spoilers]a[/spoilers]", "[spoiler]a[/spoiler]"),
        ("[quote author=Bram]a[/quote]", "[quote=Bram]a[/quote]"),
        (">.> a\n>_> b", "\\>.> a\n\\>_> b"),
    ],
)
def test_other_forums_spellings_mean_what_they_meant_there(typed, as_if):
    assert parse(typed)[0].html == parse(as_if)[0].html
