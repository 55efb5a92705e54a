"""Old text comes through the parser word for word, and its secrets fail closed."""

import random

import pytest

from acts.stories.reading.records import Audience
from kh_site import prose
from tests.acts.stories.reading import sources as s
from tests.acts.stories.reading.sources import SECRET, html_of, kept_back, read, shown

SIGNS = """* ** _ __ ~~ || ` ``` \\ [ ] [[ ]] ( ) (( )) < > # • --- : = @ ! / { } [b] [/b] <i> </i>
[quote] [/quote] [quote=Bram] [spoiler] [/spoiler] [ooc] [/ooc] [private] [/private] [note=Bram]
[/note] [x] [/x] [code] [/code] [url] [/url] [*] [hr] OOC: private Joselle http://a.example/"""


def typed(folder, text):
    return read(folder, {"a.csv": s.table(s.row(text))}).posts[0]


@pytest.mark.parametrize(
    "text",
    [
        "3*2 and 4*5, or (1d6+2)*3 and 2**8 by 3**2",
        "[[Baron Aldous]] and [[a|b]] and [[1d20]]",
        "a `tick` and ```three``` and C:\\mill\\*.txt",
        "@Joselle, snake_case_name and ¯\\_(ツ)_/¯",
        "((2 + 3) × 4) is [sic] <3",
        "![a map](/pictures/abc123/) and [the keep](/lands/x/)",
        "- She ran.\n1. He did not.\n#1 fan",
        "https://example.org/a_b_c/*d*/e, she said",
        "An open [b] and a lone [/quote] and [dice]1d6[/dice]",
    ],
)
def test_what_our_markup_would_misread_is_kept(tmp_path, text):
    assert shown(typed(tmp_path, text)) == text


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("*so* **very** __far__", "<em>so</em> <strong>very</strong> <u>far</u>"),
        ("**bold *both***", "<strong>bold <em>both</em></strong>"),
        ("[b:1a2b3c4d]old[/b:1a2b3c4d]", "<strong>old</strong>"),
        ('[quote="Bram" post_id=4]Hi[/quote]', "Bram wrote:</p><p>Hi</p></blockquote>"),
        ("[spoiler=The end]eels[/spoiler]", "<summary>The end</summary><p>eels</p>"),
        ("[url=https://a.example/]here[/url]", 'href="https://a.example/"'),
        ("[list][*]one[*]two[/list]", "• one<br>• two"),
        ("Go. ((OOC: back soon))", '<span class="ooc-label">OOC: </span>back soon</span>'),
        ("one\n---\ntwo", "<p>one</p><hr><p>two</p>"),
    ],
)
def test_formatting_is_kept(tmp_path, text, html):
    assert html in html_of(typed(tmp_path, text))


def test_a_post_is_out_of_character_only_if_all_of_it_is(tmp_path):
    assert typed(tmp_path, "OOC: away\n((till Monday))").out_of_character
    assert not typed(tmp_path, "She waits.\nOOC: away").out_of_character


@pytest.mark.parametrize(
    "secret",
    [
        "[whisper=Bram]{}[/whisper]",
        "[psst:1a2b3c4d]{}\n\nand more[/psst:1a2b3c4d]",
        "[spoiler Bram]{}[/spoiler]",
        '<span style="display:none">{}</span>',
        "[private=Joselle]{}",
        "[private=Joselle]a [note=Bram]{}[/note][/private]",
        "[pvrt]{}[/]",
        "GM only:\n\n{}",
        "(Private to Joselle) {}",
        "[Private to Bram: {}]",
        "/w Joselle {}",
        "[spoiler=For Joselle]{}[/spoiler]",
        "[to Joselle]\n\n{}\n\n[end]",
        "{}\n\nthat is all[/private]",
        "[**private**]{}[/**private**]",
    ],
)
def test_a_doubtful_secret_is_for_creators_with_a_reason(tmp_path, secret):
    post = typed(tmp_path, "The wheel turns.\n\n" + secret.format(SECRET))
    (part,) = (part for part in post.parts if "drowned" in part.text)
    assert part.audience == Audience.CREATORS
    assert part.doubt
    assert SECRET in kept_back(post)
    assert "The wheel turns." in shown(post) + kept_back(post)


def test_text_before_a_mistyped_secret_stays_open_and_the_rest_keeps_its_words(tmp_path):
    post = typed(tmp_path, f"The wheel turns.\n\nGM only: {SECRET}")
    assert (shown(post), kept_back(post)) == ("The wheel turns.", f"GM only: {SECRET}")


def test_a_secret_leaves_no_gap_in_its_paragraph(tmp_path):
    post = typed(tmp_path, f"She nods [private=Bram, GM]{SECRET}[/private] and goes.\n\nLater.")
    assert [(part.text, part.readers) for part in post.parts] == [
        ("She nods and goes.", ()),
        (SECRET, ("Bram",)),
        ("Later.", ()),
    ]


def test_a_post_longer_than_the_site_allows_goes_on_in_further_parts(tmp_path):
    words = [f"w{number}*2" for number in range(12_000)]
    parts = typed(tmp_path, " ".join(words)).parts
    assert len(parts) > 2
    assert [word for part in parts for word in prose.parse(part.text, {})[0].text.split()] == words


def test_quotations_deeper_than_the_parser_allows_keep_their_names(tmp_path):
    post = typed(tmp_path, "".join(f"[quote=n{n}]" for n in range(30)) + "x" + "[/quote]" * 30)
    assert all(f"n{n}" in shown(post) for n in range(30))


def test_no_mixture_of_markup_is_refused_or_loses_a_word(tmp_path):
    dice = random.Random(16)
    signs = SIGNS.split()
    signs += [" ", "\n", "\n\n", "\n> ", "\n# ", "\n* ", "GM only", "/w "] * 3
    texts = [
        "".join("".join(dice.choices(signs, k=dice.randrange(5))) + f" word{n} " for n in range(8))
        for _ in range(200)
    ]
    files = {
        "a.csv": s.table(*map(s.row, texts)),
        "b.json": s.export(*(s.message(n, text) for n, text in enumerate(texts, 1))),
    }
    posts = read(tmp_path, files).posts
    assert len(posts) == 2 * len(texts)
    for post in posts:
        everything = shown(post) + kept_back(post)
        assert all(f"word{n}" in everything for n in range(8)), post.parts
