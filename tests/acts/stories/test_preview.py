import io
import json
import os
import random
import time
import zipfile
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from acts.land_files.archive import MANIFEST
from acts.land_format.limits import FORMAT
from acts.scenes.models import Scene
from acts.stories.models import State, StoryImport
from acts.stories.outline import account_key, bare_name, speaker_key
from acts.stories.tasks import clear_old_uploads
from characters.sheets.writes import hand_over_character
from kh_site import clock
from kh_site.web.versions import version_of
from tests.acts.stories.reading import sources as s
from tests.acts.stories.test_importing import FORD, discord_zip
from tests.support.jobs import run_jobs
from tests.support.pictures import picture_file
from tests.support.stories import afresh, bring, old_posts, previewed, read_by, row, table
from tests.support.tab import Tab

UPLOAD = "/lands/saltmere/story/upload/"


def boxes(key, **values):
    return {f"{name}-{version_of(key)}": value for name, value in values.items()}


def guesses(story_import):
    cast = story_import.cast
    return {name.label: tuple(cast.plan.castings[name.key]) for name in cast.outline.names}


@pytest.mark.parametrize(
    ("written", "bare"),
    [
        ("Isolde Varn 9/12 HP", "Isolde Varn"),
        ("Isolde [HP: 9] [AC 15]", "Isolde"),
        ("🗡️ Isolde (9/12)", "Isolde"),
        ("Isolde | she/her", "Isolde"),
        ("Isolde - HP 9", "Isolde"),
        ("Guard 2", "Guard 2"),
        ("Isolde (disguised)", "Isolde (disguised)"),
        ("San Telmo", "San Telmo"),
        ("12/12", "12/12"),
    ],
)
def test_what_changes_after_a_name_is_no_part_of_it(written, bare):
    assert bare_name(written) == bare


def test_from_an_empty_land_to_a_story_in_three_clicks(cast):
    tab = Tab(cast.creator2, cast.other_land.get_absolute_url()).follow("Bring a story in")
    tab.submit("Read the files", files=table(*FORD))
    assert "Reading the files" in tab.text
    run_jobs()
    assert tab.client.get(tab.url, headers={"HX-Request": "true"})["HX-Refresh"] == "true"
    assert "6 posts in 1 scene" in tab.get(tab.url).text
    assert "The river is high." in tab.text
    assert not old_posts().exists()
    tab.submit("Bring it in")
    run_jobs()
    assert "The story is in" in tab.get(tab.url).text
    assert old_posts()[0].author == cast.creator2


def test_names_behind_a_proxy_bot_are_guessed(cast):
    rows = [row("Rain.", "", "Narrator"), row("Back soon", "tansy"), row("17", "Avrae")]
    rows += [row("She runs.", "", f"Isolde Varn {n}/12 HP") for n in range(9)]
    rows += [row("He prays.", "", name) for name in ["Odo Marsh"] * 4 + ["Odo"]]
    rows += [row("Halt.", "", "The Guard")] * 4 + [row("Hm.", "", "Pell")]
    found = previewed(cast, table(*rows))
    assert guesses(found) == {
        "Narrator": ("narration", "Narrator", ""),
        "tansy": ("talk", "tansy", ""),
        "Avrae": ("bot", "Avrae", ""),
        "Isolde Varn": ("played", "Isolde", ""),
        "Odo Marsh": ("played", "Odo Marsh", ""),
        "Odo": ("played", "Odo Marsh", ""),
        "The Guard": ("npc", "The Guard", ""),
        "Pell": ("npc", "Pell", ""),
    }
    assert "the one that player1 plays here" in Tab(cast.creator, found.get_absolute_url()).text


def test_names_are_shown_with_plain_words_and_each_secret_is_counted(cast):
    secrets = "Rain. [private=Isolde]A key.[/private] Wind. [private=Bram]A map.[/private]"
    found = previewed(cast, table(row(secrets), row("[b]I run[/b], *fast*.", "tansy")))
    text = Tab(cast.creator, f"{found.get_absolute_url()}names/").text
    assert "I run, fast." in text
    assert "Secrets (2)" in text


def test_a_creator_joins_names_and_the_secrets_follow(cast):
    rows = [row("Rain."), row("I run.", "tansy"), row("I hide.", "", "The Veiled One")]
    found = previewed(cast, table(*rows, row("A key.", to="tansy")))
    tab = Tab(cast.creator, found.get_absolute_url()).follow("Change names")
    typed = boxes(account_key("tansy"), kind="played", character="isolde")
    tab.submit("Save", **typed, **boxes(speaker_key("The Veiled One"), character="Isolde"))
    assert "Read by Isolde (played here by player1) and the Creators" in tab.text
    bring(afresh(found))
    assert [post.character for post in old_posts()] == [None, cast.isolde, cast.isolde, None]
    assert ("A key." in read_by(cast.player1), "A key." in read_by(cast.player2)) == (True, False)


def test_a_name_that_no_character_can_have_is_refused_and_the_rest_kept(cast):
    found = previewed(cast, table(*FORD))
    tab = Tab(cast.creator, f"{found.get_absolute_url()}names/")
    other = boxes(speaker_key("The Ferryman"), character="Charon")
    tab.submit("Save", **boxes(speaker_key("Brother Wen"), character="Wen, monk"), **other)
    assert "A name cannot hold the mark ," in tab.text
    assert (tab.value(*other), afresh(found).plan) == ("Charon", found.plan)


def test_a_creator_makes_one_scene_private_and_leaves_another_out(cast):
    rows = [row("Hush.", scene="Crypt"), row("Chatter.", "", "Pell", scene="Chat")]
    found = previewed(cast, table(*FORD, *rows))
    keys = {scene.title: scene.key for scene in found.cast.outline.scenes}
    tab = Tab(cast.creator, f"{found.get_absolute_url()}scenes/")
    tab.submit("Save", **boxes(keys["Crypt"], readers="Isolde"))
    assert "Choose “Private” too" in tab.text
    tab.submit("Save", **boxes(keys["Crypt"], access="private", readers="Isolda"))
    assert "Did you mean Isolde?" in tab.text
    typed = boxes(keys["Crypt"], readers="Isolde") | boxes(keys["Chat"], access="left-out")
    tab.submit("Save", **typed)
    bring(afresh(found))
    assert ("Hush." in read_by(cast.player1), "Hush." in read_by(cast.player2)) == (True, False)
    assert not Scene.objects.filter(title="Chat").exists()
    assert not cast.land.characters.filter(name="Pell").exists()


def test_going_to_another_tab_of_the_preview_keeps_what_was_chosen(cast):
    found = previewed(cast, table(*FORD, row("Hush.", scene="Crypt")))
    keys = {scene.title: scene.key for scene in found.cast.outline.scenes}
    tab = Tab(cast.creator, f"{found.get_absolute_url()}names/")
    tab.submit("Scenes (2)", **boxes(speaker_key("The Ferryman"), character="Charon"))
    assert not tab.page.select("nav[aria-label=Preview] a")
    tab.submit("Overview", **boxes(keys["Crypt"], access="private", readers="Isolda"))
    assert "Did you mean Isolde?" in tab.text
    tab.submit("Overview", **boxes(keys["Crypt"], readers="Isolde")).submit("Bring it in")
    run_jobs()
    assert ("Hush." in read_by(cast.player1), "Hush." in read_by(cast.player2)) == (True, False)
    assert cast.land.characters.filter(name="Charon").exists()


def test_a_second_import_names_the_guest_of_the_first_plainly(cast):
    bring(previewed(cast, table(*FORD)))
    found = previewed(cast, table(*FORD, row("A key.", to="Brother Wen")))
    text = Tab(cast.creator, found.get_absolute_url()).text
    assert "Brother Wen · here already, from the guest okoro" in text
    assert "Read by Brother Wen (played here by the guest okoro) and the Creators" in text


def test_a_preview_that_is_out_of_date_brings_nothing_in(cast):
    found = previewed(cast, table(*FORD, row("A key.", to="Isolde")))
    tab = Tab(cast.creator, found.get_absolute_url())
    hand_over_character(actor=cast.creator, character=cast.isolde, player=cast.player2)
    assert "The preview has changed" in tab.submit("Bring it in").text
    assert "played here by player2" in tab.text
    twin = Tab(cast.creator, found.get_absolute_url())
    assert "Bringing the story in" in tab.submit("Bring it in").text
    twin.submit("Bring it in")
    run_jobs()
    assert old_posts().count() == 7


def test_two_tabs_of_names_keep_each_others_changes(cast):
    found = previewed(cast, table(*FORD))
    one, two = (Tab(cast.creator, f"{found.get_absolute_url()}names/") for _ in range(2))
    one.submit("Save", **boxes(speaker_key("The Ferryman"), character="Charon"))
    two.submit("Save", **boxes(speaker_key("Brother Wen"), character="Wen"))
    assert {one.name for one in afresh(found).cast.characters.values()} == {
        "Charon",
        "Wen",
        "Isolde",
    }


def test_long_lists_are_paged_and_every_secret_is_shown(cast):
    rows = [row(f"hush{n}x", "marrow", f"Npc {n}", f"Scene {n}", to="Isolde") for n in range(60)]
    found = previewed(cast, table(row("Rain."), *rows))
    tab = Tab(cast.creator, f"{found.get_absolute_url()}secrets/")
    shown = tab.text + tab.follow("Next").text + tab.follow("Next").text
    assert all(f"hush{n}x" in shown for n in range(60))
    for step in ("names", "scenes"):
        assert len(tab.get(f"{found.get_absolute_url()}{step}/").page.select("fieldset")) == 50
        assert "Page 2 of 2" in tab.submit("Save and go on").text


def test_dates_are_read_again_in_another_zone_and_the_names_stay(cast):
    text = b"scene,author,time,text\nFord,marrow,2021-03-03 18:00,Rain.\n"
    found = previewed(cast, SimpleUploadedFile("story.csv", text))
    tab = Tab(cast.creator, f"{found.get_absolute_url()}names/")
    tab.submit("Save", **boxes(account_key("marrow"), kind="npc", character="The Rain"))
    tab.submit("Read the dates again", time_zone="America/New_York")
    run_jobs()
    bring(afresh(found))
    assert (old_posts().get().posted_at.hour, old_posts().get().byline) == (23, "The Rain")


def test_a_file_that_cannot_be_read_is_refused_by_name_and_not_kept(cast):
    tab = Tab(cast.creator, UPLOAD)
    assert "Choose a file first." in tab.submit("Read the files").text
    tab.submit("Read the files", files=[table(*FORD), SimpleUploadedFile("b.json", b'[{"id":')])
    run_jobs()
    assert "Nothing was brought in" in tab.get(tab.url).text
    assert "b.json" in tab.page.select_one("[role=alert]").text
    assert not old_posts().exists()
    assert not StoryImport.objects.get().folder.path.exists()
    assert tab.submit("Choose other files").url == UPLOAD


@pytest.mark.parametrize("seed", range(12))
def test_a_damaged_file_is_refused_or_comes_in_whole(cast, seed):
    chance = random.Random(seed)
    file = [table(*FORD), discord_zip(picture_file().read())][seed % 3 == 0]
    content = bytearray(file.read())
    for _ in range(3):
        at = chance.randrange(len(content))
        content[at : at + chance.choice([0, 1, 40])] = chance.choice([b"", b"\0", b'"', b"\xff["])
    found = previewed(cast, SimpleUploadedFile(file.name, bytes(content)))
    if found.state == State.REFUSED:
        assert found.fault
        assert not old_posts().exists()
    else:
        assert bring(found).posts_added == found.posts == len(read_by(cast.creator))


def test_only_an_upload_may_be_large_and_only_once_signed_in(cast, settings):
    settings.MAX_REQUEST_BYTES, settings.MAX_UPLOAD_BYTES = 2**20, 2 * 2**20

    def status(user, path, megabytes):
        file = SimpleUploadedFile("story.csv", b"x" * int(megabytes * 2**20))
        client = Tab(user).client
        client.handler.enforce_csrf_checks = False
        return client.post(path, {"files": file}).status_code

    assert status(cast.creator, UPLOAD, 1.5) == 302
    assert status(cast.creator, UPLOAD, 2.5) == 413
    assert status(None, UPLOAD, 1.5) == 413
    assert status(cast.creator, "/lands/saltmere/settings/", 1.5) == 413


def test_too_many_files_or_waiting_uploads_are_refused(cast, settings):
    tab = Tab(cast.creator)
    for _ in range(5):
        tab.get(UPLOAD).submit("Read the files", files=table(*FORD))
    assert "5 uploads are waiting" in tab.get(UPLOAD).submit("Read the files", files=table()).text
    settings.DATA_UPLOAD_MAX_NUMBER_FILES = 2
    assert "as one ZIP" in tab.submit("Read the files", files=[table() for _ in range(3)]).text


def test_an_upload_that_is_left_is_cleared_away_after_a_week(cast):
    found = previewed(cast, table(*FORD))
    os.utime(found.folder.path, (time.time() - 7200,) * 2)
    clear_old_uploads()
    assert found.folder.posts.exists()
    with clock.set_to(clock.now() + timedelta(days=8)):
        clear_old_uploads()
    assert not found.folder.path.exists()
    assert not StoryImport.objects.exists()


def test_a_players_short_and_long_names_are_one_character(cast):
    rows = [row("Rain."), row("Hm.", "bob", "Teodeus"), *[row("Ha.", "bob", "Teo")] * 9]
    rows += [row("Hm.", "anna", name) for name in ("Joselle", "Joselle Marr")]
    rows += [row("Hm.", "cleo", name) for name in ("Mar", "Marta", "Marco", "Pip", "Pip’s Cat")]
    rows += [row("Hm.", "kit", "Odo"), row("Hm.", "dee", "Odovacar")]
    found = guesses(previewed(cast, table(*rows, row("A key.", to="Teo, Joselle"))))
    assert found["Teo"] == found["Teodeus"] == ("played", "Teodeus", "bob")
    assert found["Joselle"] == found["Joselle Marr"] == ("played", "Joselle Marr", "anna")
    assert [found[name][1] for name in ("Mar", "Pip", "Odo")] == ["Mar", "Pip", "Odo"]


def test_files_of_several_sites_keep_their_narrator_and_their_npcs(cast):
    posts = [s.board_post(n, "Rain.", "marrow") for n in (1, 2, 3)]
    pages = [
        s.board_page(*posts, s.board_post(4, "Two coins.", "The Ferryman")),
        s.rpol_page(s.rpol_post(1, "Rain.", "Narrator", role="GM"), s.rpol_post(2, "I run.")),
        s.plane_page(
            s.plane_post(1, "Rain.", "marrow", is_gm=True),
            s.plane_post(2, "Three coins.", "marrow", "The Ferryman", is_gm=False),
            s.plane_post(3, "I pay.", "ines", "Joselle"),
        ),
    ]
    files = [SimpleUploadedFile(f"{n}.html", page.encode()) for n, page in enumerate(pages)]
    planned = previewed(cast, *files).cast
    assert planned.plan.castings[account_key("marrow")].kind == "narration"
    assert {one.name: one.is_played for one in planned.characters.values()} == {
        "Joselle": True,
        "The Ferryman": False,
    }
    assert planned.character_of(account_key("The Ferryman")).name == "The Ferryman"


def test_a_dice_bot_keeps_its_name_and_is_nobody_to_invite(cast):
    bot = {"id": "8", "name": "Tumbler", "discriminator": "4417", "isBot": True}
    export = s.export(s.message(1, "17", author=bot), s.message(2, "Rain.", "marrow"))
    found = previewed(cast, SimpleUploadedFile("mill.json", export.encode()))
    assert "Bots Tumbler" in Tab(cast.creator, found.get_absolute_url()).text
    bring(found)
    assert [post.byline for post in old_posts()] == ["Tumbler", "marrow (guest)"]
    assert [guest.name for guest in cast.land.guests.all()] == ["marrow"]


def test_a_land_file_is_sent_to_where_it_belongs(cast):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("orders.jsonl", '{"text": "I run."}\n')
        archive.writestr(MANIFEST, json.dumps({"format": FORMAT, "version": 1}, indent=2))
    found = previewed(cast, SimpleUploadedFile("wreck.zip", content.getvalue()))
    tab = Tab(cast.creator, found.get_absolute_url())
    assert "This is a Land file" in tab.text
    assert tab.follow("Import a Land").url == "/land-files/upload/"
