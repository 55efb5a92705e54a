"""Seeded property tests, and the limits."""

import random
import re
import sys
from contextlib import suppress
from html.parser import HTMLParser
from itertools import product

import pytest

from kh_site import prose
from tests.kh_site.prose.reading import as_read, html, open_passages, parse, soup

PAIRS = ["b", "i", "u", "s", "spoiler", "ooc", "quote", "center", "url", "color", "size"]
PAIRS += ["list", "table", "tr", "td", "th", "smaller", "*"]
MARKUP = [
    *(f"[{tag}]" for tag in PAIRS),
    *(f"[/{tag}]" for tag in PAIRS),
    *["[quote=Bram]", '[spoiler="T"]', "[color=red]", "[url=https://e.com]", "[*]", "[hr]"],
    *["*", "**", "_", "~~", "||", "|", "((", "))", "(", ")", "`", "```", "\\", "[", "]", "!"],
    *["](https://e.com)", "](javascript:x)", " https://e.com ", "![map](/pictures/abc/)"],
    *["\n", "\n", "\n\n", "\n\n", "\n> ", "\n>> ", "\n# ", "\n* ", "\n---\n", "\nOOC: ", "(OOC:"],
    *[" ", " ", "  ", "\t", '"', "“", "”", "'", "@Bram", "@", "<b>", "</b>", "<", ">", "&", "-"],
    *[
        "[list=1]",
        "[align=center]",
        "[/align]",
        "\n  * ",
        "\n  - ",
        " | ",
        "\n-|-\n",
        " OOC: ",
        "3",
    ],
    *["<script>", "<img src=x onerror=y>", "\x00", "\ud800", "\ufffc", "\xa0", "🐎", "ſ", "İ"],
]
SAFE = {
    **{tag: set() for tag in ("strong", "em", "u", "s", "sub", "sup", "code", "br", "hr")},
    **{tag: set() for tag in ("ul", "li", "h2", "h3", "blockquote", "summary", "small")},
    **{tag: set() for tag in ("ol", "table", "tbody", "tr")},
    **{tag: {"class"} for tag in ("p", "details", "td", "th")},
    "div": {"class", "tabindex"},
    "span": {"class", "tabindex"},
    "pre": {"tabindex"},
    "a": {"href", "rel", "class"},
    "img": {"src", "alt", "width", "height", "loading"},
}
BLOCKS = {"p", "h2", "h3", "ul", "ol", "hr", "pre", "div", "details", "blockquote"}


class Checker(HTMLParser):
    """Fails on HTML that is unsafe or badly nested."""

    def __init__(self, markup):
        super().__init__()
        self.open = []
        self.feed(markup)
        assert self.open == []

    def handle_starttag(self, tag, attrs):
        assert {name for name, _ in attrs} <= SAFE[tag]
        assert self.open or tag in BLOCKS
        assert not (tag in BLOCKS and "p" in self.open)
        for name, value in attrs:
            assert name not in ("href", "src") or re.match(r"(?i)https?://|mailto:|/[^/\\]", value)
        if tag not in ("br", "hr", "img"):
            self.open.append(tag)

    def handle_endtag(self, tag):
        assert self.open.pop() == tag

    def handle_data(self, data):
        assert self.open


def texts(seed, count, extra=()):
    """Random markup with numbered words in it, as a list of pieces."""
    chance = random.Random(seed)
    for _ in range(count):
        choices = chance.sample(MARKUP, chance.randint(3, 25)) + list(extra)
        yield [
            f"w{n}x" if chance.random() < 0.35 else chance.choice(choices)
            for n in range(chance.randint(1, 45))
        ]


def words(text):
    return re.findall(r"w\d+x", text)


def joined(passages):
    return (
        "".join(one.html for one in passages),
        "".join(one.html if one.story_html is None else one.story_html for one in passages),
        "\n\n".join(one.text for one in passages if one.text),
        "\n\n".join(one.source for one in passages),
    )


def test_random_markup_is_safe_and_keeps_every_word_in_order():
    for pieces in texts(1, 2_000):
        typed = "".join(pieces)
        shown = html(typed)
        Checker(shown)
        # A word in a picture's description is in an attribute.
        assert words(prose.to_text(shown, unfold=True)) == words(typed), typed


def test_random_secrets_leave_the_open_text_as_if_they_had_never_been():
    checked = 0
    for pieces in texts(2, 1_200, extra=["§"] * 3):
        typed = "".join(pieces)
        # Marks that wrap nothing but a secret go with it, which is tested by example.
        if "§" not in typed or re.search(r'[*_~"“]§', typed):
            continue
        try:
            passages = parse(typed.replace("§", "[private=Isolde]abbot ((aside))[/private]"))
        except prose.ProseError:
            assert "`" in typed or "\\§" in typed, typed
            continue
        checked += 1
        shown = [passage for passage in passages if passage.audience is None]
        plain = parse(typed.replace("§", ""))
        assert len(passages) - len(shown) == typed.count("§"), typed
        assert joined(shown) == joined(plain), typed
        for passage in passages:
            Checker(passage.html)
        Checker(whole := as_read(passages))
        assert whole.count("abbot") == typed.count("§"), typed
        assert words(whole) == words(joined(shown)[0]), typed
    assert checked > 400


def mistyped(tag, keys):
    """The tag with each of these keys added, or struck in place of another, at every point."""
    return {
        tag[:at] + key + tag[at + over :]
        for at in range(len(tag))
        for key in ["", *keys]
        for over in (0, 1)
    }


@pytest.mark.parametrize(
    ("word", "names"),
    [*product(["private", "note"], ["", "=Isolde"]), ("language", "=Wemic")],
)
def test_a_mistyped_private_tag_never_publishes_its_secret(word, names):
    opener, closer, keys = f"[{word}{names}]", f"[/{word}]", "ax =/[]{(\\\n*"
    slips = [(one, closer) for one in mistyped(opener, keys)]
    slips += [(opener, one) for one in mistyped(closer, keys)]
    misspelt = mistyped(word, "x")
    slips += [(f"[{one}{names}]", f"[/{other}]") for one in misspelt for other in misspelt]
    for before, after in slips:
        with suppress(prose.ProseError):
            assert "abbot" not in html(f"Open. {before}abbot{after}"), (before, after)


def test_a_quotation_of_random_markup_has_the_same_words_folded_and_mentions_nobody():
    for pieces in texts(4, 1_000):
        typed = "".join(pieces)
        quoted = prose.quote("Isolde", [passage.source for passage in open_passages(typed)])
        shown, before = html(quoted), html(typed)
        assert [child.name for child in soup(shown).children] == ["blockquote"] * bool(before), (
            typed
        )
        assert not any(passage.mentions for passage in parse(quoted)), typed
        assert words(prose.to_text(shown)) == words(prose.to_text(before)), typed
        assert words(prose.to_text(shown, unfold=True)) == words(typed), typed


def steps(typed):
    """How many calls, of Python or C, it takes to parse this."""
    count = 0

    def tally(frame, event, arg):
        nonlocal count
        count += event in ("call", "c_call")

    sys.setprofile(tally)
    try:
        size = sum(len(passage.html) for passage in parse(typed))
    except prose.ProseError:
        size = 0
    finally:
        sys.setprofile(None)
    return count, size


@pytest.mark.parametrize(
    "unit",
    [
        *["[", "[a](", "![", "*a ", "*a* ", "_*", "((", "((a)) ", "||a", "`a``", "```a\n", "[b]"],
        *["[b]a[/b]", "[quote]a[/quote]", "> a\n", "\n\na", "@Bram ", "@", "'a ", "[note ", "<"],
        *["[a]", "[/a]", "(a only)", "for a:\n", "[[", "[[a|b]] ", "[npc=a]b[/npc]"],
        *[
            "a|b\n-|-\n",
            "[td]a[/td]",
            "  * a\n* a\n",
            '"a ',
            "3*2 ",
            "OOC: ",
            "[private to a:",
            "=a",
        ],
    ],
)
def test_four_times_the_text_is_four_times_the_work(unit):
    small, large = (steps(unit * (length // len(unit))) for length in (500, 2_000))
    assert large[0] < small[0] * 4.4
    assert large[1] <= small[1] * 4.4


def test_a_long_address_is_not_repeated_for_each_paragraph():
    assert len(html(f"[url=https://e.com/{'a' * 1_900}]" + "a\n\n" * 500 + "[/url]")) < 10_000


def test_a_post_may_be_exactly_as_long_as_the_limit_and_is_never_cut():
    assert len(parse("a" * prose.POST_LIMIT)[0].text) == 50_000
    with pytest.raises(prose.ProseError, match="50,001 characters, 1 over the limit of 50,000"):
        parse("a" * 50_001)


def test_nesting_and_secrets_have_limits():
    assert html(">" * prose.NESTING_LIMIT + " a").count("<blockquote>") == 20
    with pytest.raises(prose.ProseError, match="20 deep at most"):
        parse(">" * 21 + " a")
    assert len(parse("[note]a[/note]" * prose.SECRETS_LIMIT)) == 100
    with pytest.raises(prose.ProseError, match="100 private passages at most"):
        parse("[note]a[/note]" * 101)
