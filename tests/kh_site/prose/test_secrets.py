import pytest

from kh_site import prose
from tests.kh_site.prose.reading import (
    BRAM,
    ISOLDE,
    ODO,
    THORUNN,
    html,
    open_passages,
    parse,
    soup,
)


@pytest.mark.parametrize(
    ("typed", "audience"),
    [
        ("[private=Isolde]abbot[/private]", {ISOLDE}),
        ('[note="Isolde, Bram"]abbot[/note]', {ISOLDE, BRAM}),
        ("[private=Isolde;Bram]abbot[/private]", {ISOLDE, BRAM}),
        ("[private='Isolde' and @Bram,]abbot[/private]", {ISOLDE, BRAM}),
        ("[private=Isolde, and Bram]abbot[/private]", {ISOLDE, BRAM}),
        ("[private]abbot[/private]", set()),
        ("[private=GM]abbot[/private]", set()),
        ("[Private=“iSOLDE”]abbot[/PRIVATE]", {ISOLDE}),
        ("[ private = Ísolde ]abbot[ / private ]", {ISOLDE}),
        ("[private=thorunn]abbot[/private]", {THORUNN}),
        ("[private=Odo, the Younger]abbot[/private]", {ODO}),
        ("[private=Odo the Younger, Bram]abbot[/private]", {ODO, BRAM}),
        ("[pri\u200bvate=Isolde]abbot[/private]", {ISOLDE}),
    ],
)
def test_a_secret_is_for_those_named(typed, audience):
    before, secret, after = parse(f"Before.\n\n{typed}\n\nAfter.")
    assert (secret.html, secret.audience) == ("<p>abbot</p>", audience)
    assert (before.html, after.html) == ("<p>Before.</p>", "<p>After.</p>")


def test_a_tag_inside_a_secret_does_not_end_it():
    [secret] = parse("[private=Isolde]Run. [ooc]Sorry![/ooc] It was the abbot.[/private]")
    assert (secret.audience, secret.text) == ({ISOLDE}, "Run. Sorry! It was the abbot.")


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("[private=Isodle]x[/private]", "called “Isodle”. Did you mean Isolde?"),
        ("[private=Isolde, Zed]x[/private]", "called “Zed”"),
        ("[private=Isolde Bram]x[/private]", "called “Isolde Bram”"),
        ("[private=]x[/private]", "Name someone"),
        ("a\n\n[private=Isolde]x", "Line 3: [private=Isolde] is never closed"),
        ("[note]x", "never closed"),
        ("x[/private]", "never opened"),
        ("[private=Isolde]x[private]", "still open"),
        ("[private=Bram]a[private=Isolde]b[/private][/private]", "still open"),
        ("[private=Isolde]x[/note]", "must end with [/private]"),
        ("[private=Isolde][/private] x", "nothing in it"),
        ("`[private=Isolde]x[/private]`", "backticks"),
        ("it`s [private=Isolde]x[/private] that`s all", "backticks"),
        ("```\n[private]x[/private]\n```", "backticks"),
        ("\\[private]x[/private]", "backslash"),
        ("[no[private]x[/private]te]y", "middle of another"),
        ("[se[private]x[/private]cret]y", "middle of another"),
    ],
)
def test_a_doubtful_secret_is_refused_with_its_cause(typed, cause):
    with pytest.raises(prose.ProseError) as refusal:
        parse(typed)
    assert cause in str(refusal.value)


@pytest.mark.parametrize(
    "typed",
    [
        "[privat=Isolde]x[/privat]",
        "[pirvate=Isolde]x",
        "[privte]x",
        "[privately=Bram]x",
        "[private Isodle]x",
        "[private: Isolde]x",
        "[private=Isolde x",
        "[private=Isolde\n]x",
        "[private=Isolde]x[\\private]",
        "[private=Isolde]x/private]",
        "private=Isolde]x",
        "private]x",
        "[*private*=Isolde]x[/*private*]",
        "[[b]private[/b]=Isolde]x",
        "{private=Isolde}x{/private}",
        "<private>x</private>",
        "(private=Isolde)x",
        "［private=Isolde］x［/private］",
        "[pri\xadvate=Isolde]x",
        "[рrivate=Isolde]x",
        "[noet=Isolde]x[/noet]",
        "[note Isolde]x",
        "[noteIsolde]x",
        "[note to Isolde: x]",
        "[whisper=Isolde]x[/whisper]",
        "[whisper Bram]x",
        "[whisper]x[/whisper]",
        "[secret]x",
        "[hide]x[/hide]",
        "[gm]x[/gm]",
        "[GM only] x",
        "[Isolde only] x",
        "[pm=Zed]x",
        "[psst=Isolde]x[/psst]",
        "((private to Isolde: x))",
        "Private to Isolde: x",
        "/w Isolde x",
        "/w Isodle x",
        "/gm x",
        "[only Isolde] x",
        "> !whisper Isolde x",
        "[prvt Isolde]x[/pvrt]",
        "[psst]x[/psst]",
        "[Isolde]x[/Isolde]",
        "[pzruiate]x[/ipriivte]",
        "[rpvt Isodle]x[/tvp]",
        "[rpvt=Isodle]x[/tvp]",
        "[psst] [she nods] x[/hush]",
        "[psst]x[/]",
        "[psst]x[\\psst]",
        "[psst]x[psst/]",
        "[ psst ]x[ / psst ]",
        "{psst}x{/psst}",
        "<Isolde>x</Isolde>",
        "[for Isolde]x[/done]",
        "[to Isolde]x[end]",
        "[whispered to Isolde]x[end whisper]",
        "[p Isolde]x[/p]",
        "[spoiler: Isolde]x[/spoiler]",
        "[langauge=Elvish]x[/langauge]",
        "[lang=Elvish]x",
        "[language Elvish]x[/languag]",
        "language=Elvish]x",
        "[hider=Isolde]x[/hider]",
        "[details=GM]x[/details]",
        "[hider=Private]x[/hider]",
        "[spoiler=GM]x[/spoiler]",
        "((GM only - I am the thief))",
        "((secret: I steal it))",
        "((private — x))",
        "Bram swims. GM only: x",
        "Rain. Private to Isolde: x",
        "[ooc]GM only: x[/ooc]",
        "![GM only: the map](/pictures/abc/)",
        "/w gm x",
        "I nod. /w Isolde x",
        "[ooc=GM only]x[/ooc]",
        "((DM only, x))",
        "[Pvt to GM: x]",
        "[b]GM only[/b]\nx",
        "# GM only\nx",
        "[Language Elvish: x]",
        "[language Elvish]x",
        "[Private to Isolde: x",
        "[whipser Isolde]x",
        "[secert] x",
        "[secret: x]",
        "[For Isolde only] x",
        "[Isolde's eyes only] x",
        "(Isolde & Bram only) x",
        "((only for the GM: x))",
        "**GM only:** x",
        '[spoiler="For Isolde"]x[/spoiler]',
        "[spoiler=Private]x[/spoiler]",
        "Private: x",
        "Private to the Creators: x",
        "OOC: Private to Isodle: x",
        "Secret to Isolde, Bram: x",
        "{private Isolde}x",
    ],
)
def test_anything_that_looks_like_a_try_at_a_secret_is_refused(typed):
    with pytest.raises(prose.ProseError, match="looks like a try at a private passage"):
        parse(typed)


@pytest.mark.parametrize(
    "typed",
    [
        "[sic] [not now] [nods] [no] [vote] [none] [pirate] [primate] [whispers] [hidden]",
        "[Note: I am away on Friday] [note the door] [Note: Isolde is asleep] [notes]",
        "[whispers to Isolde] [to Bram] [GM: roll for it] [in private] [pirate Bram]",
        "It is a private matter (private, I said), and a note to Isolde.",
        "Private Odo salutes. (Note: he is late.) The secret (secret!) is out.",
        "[quote=Isolde]a[/quote] [spoiler=Bram]b[/spoiler] [dice=2d10]",
        "https://example.com/private/note?private=1 and [a](https://example.com/?note=2)",
        "(w/ a knife) (to/from) <3 (x=2) (only Bram) [and/or]",
        "Secret: she cannot swim.\nSecret to happiness: cheese.\nNote to GM: I am away.",
        "Private Bram: Sir!\nMembers only: a sign. (For now only.) For Isolde: a rose.",
        "[sic] So there. [/rant] [table][tr][td]a[/td][/tr][/table] [npc=Bram]Hm.[/npc]",
        "[quote author=Bram]a[/quote] [spoiler=For the curious]b[/spoiler]",
        "He dident [sic] go. [she nods] [Note: I am away] So there. [/lecture]",
        "[nods] [to Bram] So there. [/joke] [b]a[/b] [p]b[/p] [say Bram]c[/say]",
        "[flashback] Snow. [end flashback] [*nods*] [1] [\\o/] [w/ a knife] [...] {a} [/2]",
        "[whispers to Isolde] Run. [End of scene] <script>a</script>",
        "<script>a</script> <title>b</title> <Bram> said <3 and > that </3 >",
    ],
)
def test_ordinary_prose_is_not_taken_for_a_secret(typed):
    assert [passage.audience for passage in parse(typed)] == [None]


def test_a_name_that_could_be_two_characters_is_refused_unless_it_is_exact():
    names = {"Tom Reed": 1, "Tom Ash": 2, "José": 3, "Jose": 4, "The Abbot": 5}
    for typed, cause in [("Tom", "Tom Ash or Tom Reed"), ("JOSE", "Jose or José"), ("The", "No ")]:
        with pytest.raises(prose.ProseError, match=cause):
            parse(f"[private={typed}]x[/private]", names)
    assert parse("[private=tom ash, José]x[/private]", names)[0].audience == {2, 3}


def test_a_first_name_cannot_catch_the_secrets_of_the_creators():
    names = {"GM Smith": 1, "Creator of Storms": 2}
    for typed, audience in [("gm", set()), ("Creator", set()), ("GM Smith", {1})]:
        assert parse(f"[private={typed}]x[/private]", names)[0].audience == audience


def test_a_character_named_like_a_list_cannot_catch_the_secrets_of_others():
    names = {"Isolde": 1, "Bram": 2, "Isolde, Bram": 3}
    assert parse("[private=Isolde, Bram]x[/private]", names)[0].audience == {1, 2}


@pytest.mark.parametrize(
    ("typed", "as_if"),
    [
        ("She smiles § and leaves.", "She smiles and leaves."),
        ("One.\n\n§\n\n§\n\nTwo.", "One.\n\nTwo."),
        ('"Take § this," *she § said*.', '"Take this," *she said*.'),
        ("> One § two.\n> Three.", "> One two.\n> Three."),
        ("[quote=Bram]One.\n\n§\n\nTwo.[/quote]", "[quote=Bram]One.\n\nTwo.[/quote]"),
        ("[spoiler]One.\n\n§\n\nTwo.[/spoiler]", "[spoiler]One.\n\nTwo.[/spoiler]"),
        ("((One.\n\n§ Two.))", "((One.\n\nTwo.))"),
        ("* One §\n* §\n* Two", "* One\n* Two"),
        ("One. [spoiler=Who]§[/spoiler]", "One."),
        ("One. ((§)) [b]§[/b] ||§|| [u]Two §[/u]", "One. [u]Two[/u]"),
        ("One.\n\n> §\n\nOOC: §\n\n# §", "One."),
        ('One. **§** "§" Two.', "One. Two."),
    ],
)
def test_a_secret_leaves_no_gap(typed, as_if):
    shown = open_passages(typed.replace("§", "[private=Isolde]abbot[/private]"))
    [plain] = parse(as_if)
    assert "".join(passage.html for passage in shown) == plain.html
    assert "\n\n".join(passage.text for passage in shown) == plain.text
    assert "\n\n".join(passage.source for passage in shown) == plain.source


def test_a_secret_on_lines_of_its_own_stands_between_the_paragraphs():
    passages = parse("[private]1[/private]\na\n[private]2[/private]\nb\n\n[private]3[/private]")
    assert [passage.text for passage in passages] == ["1", "a", "2", "b", "3"]
    assert not any(passage.insertion for passage in passages)


@pytest.mark.parametrize(
    ("frame", "selector"),
    [("((a §))", ".ooc"), ("||a §||", ".spoiler"), ("> §", "blockquote"), ("*§*", "em")],
)
def test_a_secret_keeps_the_marks_that_it_stood_under(frame, selector):
    secret = parse(frame.replace("§", "[private]abbot[/private]"))[-1]
    assert "abbot" in soup(secret.html).select_one(selector).get_text()


def test_text_with_one_audience_takes_no_secret_and_no_picture():
    assert prose.render("A *tall* man [sic].") == html("A *tall* man [sic].")
    for typed in ("[private]x[/private]", "[privat=Bram]x", "![a map](/pictures/abc/)"):
        with pytest.raises(prose.ProseError, match="cannot go here"):
            prose.render(typed)


def test_a_heading_that_promises_privacy_is_refused_unless_the_text_is_confidential():
    typed = "Tall.\nGM only: a spy."
    assert "a spy" in prose.render(typed, is_confidential=True)
    with pytest.raises(prose.ProseError, match="Line 2: “GM only:” looks like a secret"):
        prose.render(typed)
