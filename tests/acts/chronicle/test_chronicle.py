import shutil
import subprocess
from io import BytesIO
from zipfile import ZipFile, is_zipfile

import pytest
from bs4 import BeautifulSoup
from django.db import connection
from django.test.utils import CaptureQueriesContext
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from acts.care.hiding import hide_post
from acts.chronicle import edition
from acts.chronicle.export import FORMATS
from acts.chronicle.formats import epub
from acts.chronicle.formats.commonmark import MarkdownWriter
from acts.desk.models import Act
from acts.scenes.models import Scene
from acts.scenes.writes import open_scene, pin_summary, post_talk, retract_result
from characters.sheets.writes import create_character
from kh_site import prose
from kh_site.lands.models import Land
from kh_site.pictures.models import Picture
from kh_site.prose.elements import read_html
from tests.support.downloads import chronicle_of, picture_markup, text_of
from tests.support.prepared import set_limit
from tests.support.tab import Tab

every_format = pytest.mark.parametrize("format", FORMATS)
EVERY_HABIT = """Þórunn 🐎 said “naïve—no”. Salt & iron <3 <script>alert(1)</script> \ufffe

## A heading

- Halt, she said.
1347. The year of the flood.

* * *

[b]Bold [i]both[/i][/b] ~~struck~~ `code` [u]under[/u] [color=red]red[/color] ||inline|| @Bram

[quote="Bram"]Quoted ((aside))[/quote]

[spoiler="Title"]Folded

twice[/spoiler]

[list][*]one[*]two[/list]

[code]  a map
 of  it[/code]

[a](https://example.com/a|b?q=é%#x#y) [b](/help/) [c](http://bad_host:x/) [d](mailto:) www.例え.jp
"""


def download(user, path, format, **chosen):
    tab = Tab(user, path).submit("Download", format=format, **chosen)
    assert tab.response["Content-Disposition"].endswith(f'.{format}"')
    return text_of(tab.response.getvalue())


def land(user, format, **chosen):
    return download(user, "/lands/saltmere/chronicle/", format, **chosen)


def in_order(text, *words):
    places = [text.rindex(word) for word in words]
    return places == sorted(places)


def thread(cast, kind, title, body):
    return open_scene(actor=cast.creator, land=cast.land, title=title, body=body, kind=kind)


@every_format
def test_a_land_has_its_cast_then_a_chapter_for_each_scene_then_lore(cast, format, monkeypatch):
    set_limit(monkeypatch, edition, "BATCH", 2)
    thread(cast, Scene.Kind.LORE, "Tides", "Twice daily.")
    later = thread(cast, Scene.Kind.STORY, "The Causeway", "Wet stones.")
    pin_summary(actor=cast.creator, scene=cast.scene, body="They came by night.")
    steps = [f"Step{number}." for number in range(5)]
    for step in steps:
        cast.order(cast.isolde, step)
    cast.result("Þórunn 🐎 said naïve—no")
    book = land(None, format)
    story = ["The gate is shut.", *steps, "Þórunn 🐎 said naïve—no", "They came by night."]
    assert in_order(book, "Played by player2", *story, "Wet stones.", "Twice daily.")
    assert all(book.count(step) == 1 for step in steps)
    assert "Chapter 2" in book
    one = download(None, f"/scenes/{later.public_id}/chronicle/", format)
    assert "Wet stones." in one
    assert "The gate is shut." not in one
    assert "Isolde" not in one


@every_format
def test_each_reader_gets_what_they_may_see(cast, format):
    secret = picture_markup(cast.creator, cast.land, "Hiddenmap")
    cast.result(f"Open.\n\n[private=Isolde]Abbot. {secret}[/private]")
    cast.private_scene(cast.isolde, title="Crypt", body="Bones.")
    create_character(actor=cast.creator, land=cast.land, name="Witch", is_known=False)
    retract_result(actor=cast.creator, result=cast.result("Retracted."))
    hide_post(actor=cast.creator, post=cast.result("Rude."))
    hers = ["Abbot", "Private to Isolde", "Hiddenmap", "image/", "Crypt", "Bones"]
    for user, expected in [
        (cast.creator, [*hers, "Witch"]),
        (cast.player1, hers),
        (cast.player2, []),
        (None, []),
    ]:
        book = land(user, format)
        assert [w for w in [*hers, "Witch", "Retracted", "Rude"] if w in book] == expected


@every_format
def test_every_format_warns_of_content_and_marks_what_is_not_for_all(cast, format):
    cast.private_scene(cast.isolde)
    create_character(actor=cast.creator, land=cast.land, name="Witch", is_known=False)
    Land.objects.update(content_notes="Drowning.")
    marks = ["Content notes: Drowning.", "Private · ", "whom the Players have not met"]
    for user, expected in [(cast.creator, marks), (cast.player2, marks[:1])]:
        book = land(user, format)
        assert [mark for mark in marks if mark in book] == expected


def test_the_tree_reads_stored_html_as_a_full_parser_does():
    def ours(node):
        if isinstance(node, str):
            return node
        return node.tag, node.attributes, [ours(child) for child in node.children]

    def theirs(node):
        if isinstance(node, str):
            return str(node)
        return node.name, node.attrs, [theirs(child) for child in node.children]

    html = prose.render(EVERY_HABIT) + '<p><img src="/a?b&amp;c" alt="x=&quot;<y>&quot;"></p>'
    page = BeautifulSoup(
        html, "html.parser", multi_valued_attributes=None, preserve_whitespace_tags={"[document]"}
    )
    assert ours(read_html(html))[2] == theirs(page)[2]


def test_a_copy_to_share_holds_nothing_private_even_from_a_closed_land(cast):
    cast.order(cast.isolde, "Open. [private=Bram]Abbot.[/private]")
    cast.private_scene(cast.isolde)
    create_character(actor=cast.creator, land=cast.land, name="Witch", is_known=False)
    visitors = land(None, "md")
    cast.land.is_public = False
    cast.land.save()
    assert land(cast.creator, "md") != visitors
    assert land(cast.creator, "md", share="on") == land(cast.player1, "md", share="on") == visitors


@every_format
def test_a_secret_leaves_no_mark_on_the_file_of_someone_outside_it(cast, format):
    before = chronicle_of(cast.land, cast.player2, format)
    cast.result("[private=Isolde]Run.[/private]")
    cast.private_scene(cast.isolde)
    assert chronicle_of(cast.land, cast.player2, format) == before


@every_format
def test_talk_and_pictures_go_in_when_asked_for(cast, format):
    cast.result(f"Story. ((Aside.)) {picture_markup(cast.creator, cast.land, 'A map')}")
    post_talk(actor=cast.player1, scene=cast.scene, body="Chatter.")
    talk = thread(cast, Scene.Kind.TALK, "Snacks", "Crisps.")
    words = ["Story.", "Aside.", "Chatter.", "Snacks", "Crisps.", "image/"]
    bare = land(None, format, pictures=[])
    assert [word for word in words if word in bare] == ["Story."]
    assert "Picture: A map" in bare
    full = land(None, format, ooc="on")
    assert all(word in full for word in words)
    assert "Crisps." in download(None, f"/scenes/{talk.public_id}/chronicle/", format)


@every_format
def test_a_lost_picture_does_not_cost_the_story(cast, format):
    cast.result(f"Story. {picture_markup(cast.creator, cast.land, 'A map')}")
    Picture.objects.get().file.delete(save=False)
    assert "Picture: A map" in land(None, format)


@every_format
def test_only_a_creator_can_add_the_acts(cast, format):
    def roll(order, summary):
        Act.objects.create(
            land=cast.land,
            scene=cast.scene,
            order=order,
            character=cast.isolde,
            game="kingdoms",
            details={},
            summary=summary,
            rolled_by=cast.creator,
        )

    order = cast.order(cast.isolde, "Leaps.")
    cast.order(cast.bram, "Waits.")
    roll(order, "Thirteen")
    roll(None, "Seventeen")
    cast.result("Lands safely.")
    roll(None, "Twenty")
    story = ["Leaps.", "Thirteen", "Waits.", "Seventeen", "Lands safely.", "Twenty"]
    assert in_order(land(cast.creator, format, acts="on"), *story)
    assert "Thirteen" not in land(cast.creator, format)
    asked = Tab(cast.player1, f"/lands/saltmere/chronicle/?format={format}&acts=on")
    assert "Thirteen" not in text_of(asked.response.getvalue())


def test_the_queries_grow_with_the_batches_and_not_the_posts(cast):
    costs = []
    for size in (1, 12):
        for number in range(size):
            cast.order(cast.isolde, f"{size} {number}\n\n[private=Bram]Psst.[/private]")
        with CaptureQueriesContext(connection) as queries:
            chronicle_of(cast.land, cast.creator, "epub")
        costs.append(len(queries))
    assert costs[0] == costs[1]


@pytest.mark.parametrize("format", ["epub", "html", "md"])
def test_each_adventure_is_a_part_and_is_told_whole(cast, format):
    for title, group in [("Ebb", "Low Water"), ("Hive", "Bees"), ("Nap", ""), ("Mud", "Low Water")]:
        open_scene(actor=cast.creator, land=cast.land, title=title, body=f"{title}s", group=group)
    text = text_of(chronicle_of(cast.land, cast.player1, format))
    if format == "epub":
        text = text.partition("<ncx")[0]
    assert in_order(text, "gate is shut", "Part 1", "Ebbs", "Muds", "Part 2", "Hives", "Naps")
    assert "Part 3" not in text


@pytest.mark.skipif(not shutil.which("epubcheck"), reason="epubcheck is not installed")
def test_the_epub_passes_epubcheck(cast, tmp_path, monkeypatch):
    monkeypatch.setattr(epub, "PAGE_SIZE", 500)
    Scene.objects.update(title="Salt & <iron> \x08", group="Low & <high>")
    shown = [picture_markup(cast.creator, cast.land, 'A "map" > all', m) for m in ("RGB", "RGBA")]
    cast.isolde.portrait = Picture.objects.first()
    cast.isolde.save()
    cast.order(cast.isolde, EVERY_HABIT)
    cast.result(f"{' '.join(shown * 2)}\n\n[private=Isolde]{EVERY_HABIT}[/private]")
    thread(cast, Scene.Kind.LORE, "Tides", "Twice daily.")
    book = chronicle_of(cast.land, cast.creator, "epub")
    names = ZipFile(BytesIO(book)).namelist()
    assert {"book/part-1.xhtml", "book/chapter-1-2.xhtml"} <= set(names)
    assert sorted(name.split(".")[1] for name in names if "pictures/" in name) == ["jpeg", "png"]
    (tmp_path / "book.epub").write_bytes(book)
    checker = shutil.which("epubcheck")
    # Debian installs the jar itself under the command's name.
    command = ["java", "-XX:TieredStopAtLevel=1", "-jar"] if is_zipfile(checker) else []
    checked = subprocess.run(
        [*command, checker, "--failonwarnings", tmp_path / "book.epub"],
        capture_output=True,
        text=True,
    )
    assert checked.returncode == 0, checked.stdout + checked.stderr


PIECES = [*"*_#>-+=[]()!<&`~\\|.", "1. ", "**", "\n", "\n\n", " ", "a", "é", "&amp;"]
PIECES += ["[b]", "[/b]", "[i]", "[/i]", "[s]", "[/s]", "[quote]", "[/quote]", '"']


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
@example("- Halt.\n1347. The year.\n\n[b]Stop![/b]now [i]a[/i][b]b[/b] *it*, [sic]")
def test_the_markdown_reads_back_as_the_same_text_with_the_same_stress(typed):
    def reading(html):
        page = BeautifulSoup(html, "html.parser")
        stressed = [page.select(tag) for tag in ("em", "strong", "s", "blockquote", "li")]
        return ["".join("".join(one.text for one in all_).split()) for all_ in [[page], *stressed]]

    html = prose.render(typed)
    if "spoiler" not in html and "ooc" not in html:
        markdown = MarkdownWriter(lambda address: None).blocks(html)
        assert reading(MarkdownIt().enable("strikethrough").render(markdown)) == reading(html)
