"""What writers on other forums type."""

import pytest

from kh_site import prose
from tests.kh_site.prose.reading import ISOLDE, html, parse, picked, soup


def text(typed):
    return prose.to_text(html(typed), unfold=True)


def requoted(typed):
    """What a quotation of it shows."""
    quotation = soup(html(prose.quote("", [passage.source for passage in parse(typed)])))
    return quotation.blockquote.decode_contents()


@pytest.mark.parametrize(
    "typed",
    [
        "Damage 3*2 and fire 4*2.",
        "“Sh*t,” she says. “Oh, sh*t.”",
        "f**k this and f**k that, f*ck*ng hell",
        "10%*2 and 5%*3, 3 *2 and 4* 2, 5’*10’ and 5’*20’",
        "2*3*4 and 2**3**4",
        "(1+2)*3 and 4*(5+6)",
        "Str*2 plus Dex*2",
        "Stars: [*] [*] [*] out of five",
        "[*] [*] [*] out of five",
        "/w both hands",
        "/w Longsword",
    ],
)
def test_it_stays_as_typed(typed):
    assert text(typed) == typed
    assert not soup(html(typed)).select("em, strong, li")


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("**Place:**the quay", "<strong>Place:</strong>the quay"),
        ("*Note:*wet **Place**quay", "<em>Note:</em>wet <strong>Place</strong>quay"),
        ("**Name: **Bram", "<strong>Name:</strong> Bram"),
        ("Rank 3 **2 left**", "Rank 3 <strong>2 left</strong>"),
        ("un**believ**able", "un<strong>believ</strong>able"),
        ("*un*likely", "<em>un</em>likely"),
        ("*oh sh*t now* and **3*2**", "<em>oh sh*t now</em> and <strong>3*2</strong>"),
        ("[smaller]a[/smaller] [bigger]b[/bigger]", '<small>a</small> <span class="big">b</span>'),
        ("[abbr=Hit points]HP[/abbr]", '<abbr title="Hit points">HP</abbr>'),
        ("[attachment=0]map.png[/attachment]", "map.png"),
        ("[b:1a2b3c4d]a[/b:1a2b3c4d]", "<strong>a</strong>"),
        ("[color=#ff0000:1a2b3c4d]a[/color:1a2b3c4d]", '<span class="colour-red">a</span>'),
        ("[align=left]a[/align] [right]b[/right] [indent]c[/indent]", "a b c"),
    ],
)
def test_formatting_within_a_line(typed, shown):
    assert html(typed) == requoted(typed) == f"<p>{shown}</p>"


@pytest.mark.parametrize(
    ("typed", "as_if"),
    [
        ("[align=center]a[/align]", "[center]a[/center]"),
        ("a[hr][/hr]b", "a[hr]b"),
        ("[hider=Kit]a[/hider]", "[spoiler=Kit]a[/spoiler]"),
        ("[details=Kit]a[/details]", "[spoiler=Kit]a[/spoiler]"),
        ('[quote="Ann":1a2b3c4d]a[/quote:1a2b3c4d]', "[quote=Ann]a[/quote]"),
        ("[list:1a2b3c4d][*:1a2b3c4d]a[/*:m:1a2b3c4d][/list:u:1a2b3c4d]", "* a"),
        ("[ul][li]a[/li][li]b[/li][/ul]", "* a\n* b"),
        ("[img=https://example.org/a.png]a[/img]", "[a](https://example.org/a.png)"),
        ("[img=20x30]https://example.org/a.png[/img]", "https://example.org/a.png"),
        ("[*]a\n[*]b", "* a\n* b"),
    ],
)
def test_another_forums_tag_is_one_of_ours(typed, as_if):
    assert html(typed) == html(as_if)


@pytest.mark.parametrize(
    "typed",
    [
        "![Private room at the inn](/pictures/abc/)",
        "[x] done [/] half [ ] none. [accordion][slide=a]b[/slide][/accordion] [language barrier]",
        'The sign reads: "Private: keep out". Who goes? Bram only\n[ooc=GM]Is it wet?[/ooc]',
        "[Secret passage](https://example.org/a)",
        "[fieldset=Kit][box]a[/box][/fieldset] [float=right]b[/float] [h2]c[/h2] [tt]d[/tt]",
    ],
)
def test_it_is_posted(typed):
    assert [passage.audience for passage in parse(typed)] == [None]


@pytest.mark.parametrize(
    ("typed", "aside"),
    [
        ("She climbs.\n*OOC: is it wet?*", "is it wet?"),
        ("She climbs.\n_OOC:_ is it wet?", "is it wet?"),
        ("She climbs.\n[i]OOC: is it wet?[/i]", "is it wet?"),
        ("She climbs. OOC: is it wet?", "is it wet?"),
        ("She **OOC:** is it wet?\nclimbs.", "is it wet?"),
        ("She climbs. [OOC is it wet?]", "is it wet?"),
        ("She climbs. (OOC - is it wet?)", "is it wet?"),
        ("She ((OOC: is it wet?)) climbs.", "is it wet?"),
        ("She climbs. [ooc=Status]Unhurt[/ooc]", "Status\n\nUnhurt"),
    ],
)
def test_it_is_out_of_character(typed, aside):
    [passage] = parse(typed)
    assert passage.ooc == (aside,)
    assert passage.html.count("OOC") == 1
    assert prose.to_text(passage.story_html).split() == ["She", "climbs."]


NESTED = "<ul><li>a<ul><li>b</li><li>c</li></ul></li><li>d</li></ul>"


@pytest.mark.parametrize(
    ("typed", "shown", "plain"),
    [
        ("[list=1][*]a[*]b[/list]", "<ol><li>a</li><li>b</li></ol>", "1. a\n2. b"),
        ("[list=a]\n[*]a[/*]\n[/list]", '<ol type="a"><li>a</li></ol>', "1. a"),
        ("* a\n  * b\n  * c\n* d", NESTED, "• a\n  • b\n  • c\n• d"),
        ("* a\n\t- b\n\t- c\n* d", NESTED, "• a\n  • b\n  • c\n• d"),
        ("[list][*]a[list][*]b[*]c[/list][*]d[/list]", NESTED, "• a\n  • b\n  • c\n• d"),
        (
            "[list=1][*]a\n\nb[*]c[/list]",
            "<ol><li>a<p>b</p></li><li>c</li></ol>",
            "1. a\n  b\n2. c",
        ),
        ("* a\n- Halt.", "<ul><li>a</li></ul><p>- Halt.</p>", "• a\n\n- Halt."),
    ],
)
def test_lists(typed, shown, plain):
    assert (html(typed), requoted(typed), text(typed)) == (shown, shown, plain)


@pytest.mark.parametrize(
    "typed",
    [
        "Kit:\n| Item | Cost |\n|---|--:|\n| *Rope* | 3 |\n| | `a|b` |\nDone.",
        "Kit:\n\nItem | Cost\n--- | ---:\n*Rope* | 3\n| | `a|b`\n\nDone.",
        "Kit:[table width=90][tr][th]Item[/th][th=right]Cost[/th][/tr]\n[tr]\n[td]*Rope*[/td]\n"
        "[td=right]3[/td]\n[/tr][tr][td][/td][td=right]`a|b`[/td][/tr][/table]Done.",
    ],
)
def test_a_table_has_its_cells_and_scrolls(typed):
    assert picked(typed, ".scrolls[tabindex] th") == ["Item", "Cost"]
    assert picked(typed, "td") == ["Rope", "3", "", "a|b"]
    assert picked(typed, "td.align-right") == ["3", "a|b"]
    assert text(typed) == "Kit:\n\nItem | Cost\nRope | 3\n | a|b\n\nDone."
    assert requoted(typed) == html(typed)


def test_a_spoiler_in_a_cell_stays_folded():
    assert "abbot" not in prose.to_text(html("a | b\n-|-\nc | ||the abbot||"))


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("\"It's the boys' boat,\" she said.", "“It’s the boys’ boat,” she said."),
        ("'Tis 'fine', like the '90s.", "’Tis ‘fine’, like the ’90s."),
        ('"Wait—" he said—"*now*."', "“Wait—” he said—“now.”"),
        ('He is 6\'2" with a 12" knife. "I am 12"', 'He is 6\'2" with a 12" knife. “I am 12”'),
        ("`\"a\" 'b'` https://example.org/it's", "\"a\" 'b' https://example.org/it's"),
    ],
)
def test_quotation_marks_are_shown_curled_and_kept_as_typed(typed, shown):
    [passage] = parse(typed)
    assert text(typed) == shown
    assert not set("“”‘’") & set(passage.source + passage.text)


def test_an_address_keeps_its_last_underscore_unless_that_ends_italics():
    assert picked("See https://example.org/u/reeve_.", "a") == ["https://example.org/u/reeve_"]
    assert picked("_See https://example.org/u_", "em a") == ["https://example.org/u"]


def test_a_paragraph_runs_the_way_of_its_first_letter():
    typed = "«مرحبا» Bram، أين المفتاح؟\n\nBram says שלום.\n\n* שלום"
    assert [one.get("dir") for one in soup(html(typed)).select("p, li")] == ["rtl", None, "rtl"]


def test_rpols_private_line_is_a_private_passage():
    shown, secret = parse("She nods. [Private to Isolde: the [b]key[/b]]")
    assert (shown.text, secret.audience, secret.text) == ("She nods.", {ISOLDE}, "the key")


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("[Private to Isodle: the key]", "Did you mean Isolde?"),
        ("[Private to Isolde: the key :] is here]", "not clear which"),
        ("[Private to Isolde: [private=Bram]a[/private]]", "inside another"),
        ("[private=Bram][Private to Isolde: a][/private]", "inside another"),
        ("`[Private to Isolde: a]`", "backticks"),
    ],
)
def test_a_doubtful_private_line_is_refused(typed, cause):
    with pytest.raises(prose.ProseError, match=cause):
        parse(typed)
