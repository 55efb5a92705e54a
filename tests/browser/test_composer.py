import re

from playwright.sync_api import expect

from tests.browser.writing import box_of, equipped_box_of, press, select
from tests.support.chromium import PHONE, assert_accessible, let_through
from tests.support.pictures import picture_file
from tests.support.tab import Tab

WORD = """<html xmlns:o="urn:schemas-microsoft-com:office:office"><head>
<style><!-- p.MsoNormal {margin:0cm;} --></style></head><body><!--StartFragment-->
<p class=MsoNormal style='text-indent:36.0pt'>She was <i style='mso-bidi-font-style:normal'>very
</i>late.<o:p></o:p></p>
<p class=MsoNormal><o:p>&nbsp;</o:p></p>
<p class=MsoNormal>Un<b>believ</b>able.<br>
Salt &amp; iron.<o:p></o:p></p><!--EndFragment--></body></html>"""
DOCS = """<meta charset="utf-8"><b style="font-weight:normal;" id="docs-internal-guid-1">
<p dir="ltr"><span style="font-weight:400;font-style:normal">She was </span><span
style="font-weight:400;font-style:italic">very</span><span style="font-weight:400"> late.</span></p>
<br><p dir="ltr"><span style="font-weight:400">Un</span><span style="font-weight:700">believ</span\
><span style="font-weight:400">able.<br>Salt &amp; iron.</span></p></b><br>"""


def test_the_toolbar_and_shortcuts_format_undo_and_send(visit, cast):
    page = visit(cast.player1, cast.scene.get_absolute_url())
    box = equipped_box_of(page)
    box.fill("She leaps the gap. How far?")
    select(box, "leaps ")
    box.press("Control+b")
    box.press("Control+i")
    expect(box).to_have_value("She ***leaps*** the gap. How far?")
    box.press("Control+b")
    select(box, "gap")
    press(page, "Spoiler")
    expect(box).to_have_value("She *leaps* the [spoiler]gap[/spoiler]. How far?")
    box.press("Control+z")
    select(box, "How far?")
    press(page, "OOC")
    expect(box).to_have_value("She *leaps* the gap. ((How far?))")
    expect(page.locator(".composer-count")).to_have_text("6 words")

    box.press("Control+Enter")
    expect(page.locator(".post.order em")).to_have_text("leaps")
    expect(page.locator(".post.order .ooc")).to_have_text("OOC: How far?")

    # The composer that htmx brought back works too.
    box_of(page).fill("Mine.")
    page.locator(".post.order summary").click()
    page.locator(".post.order").get_by_role("link", name="Quote").click()
    expect(box).to_have_value(
        'Mine.\n\n[quote="Isolde"]\nShe [i]leaps[/i] the gap. [ooc]How far?[/ooc]\n[/quote]\n\n'
    )


def test_a_secret_and_a_mention_need_no_typed_tag_even_on_a_phone(visit, cast):
    page = visit(cast.creator, cast.scene.get_absolute_url(), PHONE, has_touch=True)
    box = equipped_box_of(page)
    box.press_sequentially("Look, @b")
    expect(page.get_by_role("option")).to_have_text(["Bram"])
    box.press("Enter")
    box.press_sequentially("at the abbot.")
    select(box, "at the abbot.")
    press(page, "Private passage")
    page.get_by_role("checkbox", name="Bram").check()
    press(page, "Make it private to Bram")
    expect(box).to_have_value("Look, @Bram [private=Bram]at the abbot.[/private]")

    # Inside a private passage, the picker changes who is named.
    box.press("Control+.")
    page.get_by_role("checkbox", name="Bram").uncheck()
    page.get_by_role("checkbox", name="Isolde").check()
    page.get_by_text("Formatting help").click()
    assert_accessible(page)
    page.get_by_role("checkbox", name="Isolde").press("Enter")
    expect(box).to_have_value("Look, @Bram [private=Isolde]at the abbot.[/private]")

    press(page, "Post")
    expect(page.locator(".post.talk .secret")).to_have_text("[Private to Isolde: at the abbot.]")
    assert "abbot" in Tab(cast.player1, cast.scene.get_absolute_url()).html
    assert "abbot" not in Tab(cast.player2, cast.scene.get_absolute_url()).html


def test_a_selection_that_runs_past_a_secrets_end_becomes_private_with_it(visit, cast):
    page = visit(cast.player1, cast.scene.get_absolute_url())
    box = equipped_box_of(page)
    box.fill("[private]It was[/private] the abbot. Hello.")
    select(box, "was[/private] the abbot. ")
    press(page, "Private passage")
    page.get_by_role("checkbox", name="Bram").check()
    press(page, "Make it private to Bram")
    expect(box).to_have_value("[private=Bram]It was the abbot.[/private] Hello.")


def test_a_refusal_goes_once_the_mended_text_is_previewed(visit, cast):
    page = visit(cast.player1, cast.scene.get_absolute_url())
    box_of(page).fill("[private=Brm]Run.[/private]")
    press(page, "Send order")
    expect(page.get_by_text("Did you mean Bram?")).to_be_visible()
    box_of(page).fill("[private=Bram]Run.[/private]")
    press(page, "Preview")
    expect(page.locator("#preview .private")).to_contain_text("Run.")
    expect(page.get_by_text("Did you mean Bram?")).to_have_count(0)


def test_a_paste_from_word_or_google_docs_keeps_its_paragraphs_and_emphasis(visit, cast):
    page = visit(cast.player1, cast.scene.get_absolute_url())
    box = equipped_box_of(page)
    for html in (WORD, DOCS):
        box.fill("")
        box.evaluate(
            """(box, html) => {
                const clipboardData = new DataTransfer();
                clipboardData.setData("text/html", html);
                box.dispatchEvent(new ClipboardEvent("paste", { clipboardData, cancelable: true }));
            }""",
            html,
        )
        expect(box).to_have_value("She was *very* late.\n\nUn[b]believ[/b]able.\nSalt & iron.")
    short = box.bounding_box()["height"]
    box.fill("Line\n" * 15)
    assert box.bounding_box()["height"] > short


def test_a_picture_is_described_uploaded_and_shown(visit, cast):
    page = visit(cast.player1, cast.scene.get_absolute_url())
    box_of(page)
    # The first tap comes before the tools have been fetched.
    page.get_by_role("button", name="Add a picture").dispatch_event("click")
    expect(page.get_by_label("Picture file")).to_be_visible()
    file = {"name": "map.png", "mimeType": "image/png", "buffer": picture_file().read()}
    page.get_by_label("Picture file").set_input_files(file)
    press(page, "Add it")
    expect(page.locator(".composer-panel [role=alert]")).to_contain_text("Describe the picture")
    page.get_by_label("What it shows").fill("A red map")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Picture file")).to_be_hidden()
    press(page, "Send order")
    expect(page.get_by_alt_text("A red map")).to_have_js_property("naturalWidth", 40)


def test_a_slow_picture_lands_in_the_secret_that_it_was_added_to(visit, cast):
    page = visit(cast.player1, cast.scene.get_absolute_url())
    box = equipped_box_of(page)
    held = []
    page.route("**/pictures/**", lambda route: held.append(route))
    box.fill("[private]Look.[/private]")
    select(box, "Look.")
    press(page, "Add a picture")
    file = {"name": "map.png", "mimeType": "image/png", "buffer": picture_file().read()}
    page.get_by_label("Picture file").set_input_files(file)
    page.get_by_label("What it shows").fill("Map")
    press(page, "Add it")
    box.press("Control+End")
    box.press_sequentially(" She")
    let_through(page, held)
    expect(page.get_by_label("Picture file")).to_be_hidden()
    page.keyboard.type(" waits.")
    expect(box).to_have_value(re.compile(r"Look\.\s+!\[Map]\S+ \S+\s+\[/private] She waits\.$"))


def test_every_kind_of_prose_can_be_read_in_both_themes_and_spoilers_unfold(visit, cast):
    colours = "red orange yellow green teal blue purple pink saddlebrown grey white black"
    tinted = " ".join(f"[color={name}]{name}[/color]" for name in colours.split())
    text = f'"Speech," @Bram. {tinted}\n\n> {tinted}\n\n(({tinted}))\n\n### Head\n```\nmap\n```'
    cast.order(cast.isolde, f"{text}\n[private]{text}[/private]")
    cast.result(f"{text}\n\nIt was ||the abbot||.\n[spoiler=Why]For gold.[/spoiler]")
    page = visit(cast.player1, cast.scene.get_absolute_url(), PHONE)
    assert_accessible(page)
    speech, name = (page.locator(f".post.order {part}").first for part in (".speech", ".post-name"))
    expect(speech).to_have_css("color", name.evaluate("name => getComputedStyle(name).color"))
    for handle, words in [("span.spoiler", "the abbot"), ("details.spoiler summary", "For gold.")]:
        expect(page.get_by_text(words)).to_be_hidden()
        page.locator(handle).click()
        expect(page.get_by_text(words)).to_be_visible()


def test_without_javascript_it_is_a_plain_box_with_no_dead_buttons(visit, cast):
    page = visit(cast.player1, cast.scene.get_absolute_url(), java_script_enabled=False)
    expect(page.get_by_role("toolbar")).to_be_hidden()
    expect(page.get_by_role("link", name="Add a picture")).to_be_visible()
    page.locator("textarea").fill("She *leaps*.")
    press(page, "Send order")
    expect(page.locator(".post.order em")).to_have_text("leaps")
