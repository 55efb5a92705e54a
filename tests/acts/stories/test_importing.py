import io
import json
import zipfile
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from acts.home.todo import todo
from acts.notices.models import Notice
from acts.scenes.listing import lines_of, with_news
from acts.scenes.models import Order, Post, Scene
from acts.scenes.writes import edit_post, reopen_scene
from acts.stories import storing, writes
from acts.stories.composing import Parser, Section, as_shown
from acts.stories.models import HeldPart, State
from acts.stories.reading.records import Part
from acts.stories.work import work_for
from acts.turns.waiting import turn_in
from kh_site import clock, prose
from kh_site.jobs.models import Job
from kh_site.lands.viewer import Viewer
from kh_site.lands.writes import admit_player, found_land
from kh_site.pictures.models import Picture
from tests.support.downloads import text_of
from tests.support.jobs import run_jobs
from tests.support.pictures import picture_file
from tests.support.stories import (
    BEGAN,
    afresh,
    begun,
    bring,
    imported,
    old_posts,
    previewed,
    read_by,
    row,
    table,
)
from tests.support.tab import Tab

FORD = [
    row("The river is high."),
    row("She wades in.", "tansy", "Isolde"),
    row("“Two coins.”", "marrow", "The Ferryman"),
    row("He prays.", "okoro", "Brother Wen"),
    row("OOC: away until Monday", "tansy"),
    row("Isolde is swept off.", "marrow", "Isolde"),
]


def unread(user):
    viewer = Viewer(user)
    scenes = Scene.objects.visible_to(viewer).exclude(imported=None)
    return sum(line.unread for line in lines_of(with_news(viewer, scenes)))


def test_posts_keep_their_dates_speakers_and_kinds(cast):
    assert imported(cast, *FORD, me="marrow").state == State.DONE
    found = [(p.kind, p.byline, str(p.author), p.is_by_proxy) for p in old_posts()]
    assert found == [
        ("result", "creator", "creator", False),
        ("order", "Isolde", "tansy (guest)", False),
        ("result", "The Ferryman", "creator", False),
        ("order", "Brother Wen", "okoro (guest)", False),
        ("talk", "tansy (guest)", "tansy (guest)", False),
        ("order", "Isolde", "creator", True),
    ]
    assert [p.posted_at for p in old_posts()] == [BEGAN + timedelta(hours=n) for n in range(6)]
    assert old_posts()[1].character == cast.isolde
    assert str(old_posts()[3].character.player) == "okoro (guest)"


def test_an_author_named_like_a_member_is_still_a_guest(cast):
    imported(cast, row("Rain."), row("She runs.", "player1", "Mira"))
    assert not old_posts().filter(author=cast.player1).exists()
    assert not cast.player1.characters.filter(name="Mira").exists()


def test_a_story_arrives_closed_read_and_searchable_with_nobody_told(cast, mailbox):
    for days in (1, 2):
        run_jobs(after=timedelta(days=days))
    notices, mails = Notice.objects.count(), len(mailbox)
    imported(cast, *FORD, row("@Bram, your move."))
    for days in (3, 4):
        run_jobs(after=timedelta(days=days))
    admit_player(actor=cast.creator, land=cast.land, user=cast.stranger)
    scene = old_posts()[0].scene
    assert scene.closed_at
    assert not Notice.objects.filter(scene=scene).exists()
    assert (Notice.objects.exclude(user=cast.stranger).count(), len(mailbox)) == (notices, mails)
    assert not Order.objects.waiting().exists()
    assert [unread(user) for user in (cast.creator, cast.player2, cast.stranger)] == [0, 0, 0]
    assert scene not in [owed for owed, _ in todo(Viewer(cast.player1)).orders]
    assert "She wades in" in Tab(cast.player2, "/search/?q=wading").text


def test_posts_of_one_minute_keep_their_order_over_several_batches(cast, monkeypatch):
    monkeypatch.setattr(storing, "BATCH_POSTS", 3)
    imported(cast, *(row(f"Line {number}.", at=BEGAN) for number in range(10)))
    assert read_by(cast.player2) == [f"Line {number}." for number in range(10)]
    assert old_posts().last().posted_at - BEGAN < timedelta(seconds=1)


def test_a_date_in_the_future_does_not_carry_later_play_with_it(cast):
    imported(cast, row("Soon.", at=clock.now() + timedelta(days=300)))
    assert old_posts().get().posted_at <= clock.now()


def test_a_post_over_the_limits_loses_no_word_and_can_be_edited(cast):
    words = [f"word{number}" for number in range(14_000)]
    text = "\n\n".join(" ".join(words[at : at + 100]) for at in range(0, len(words), 100))
    secrets = " ".join(f"open{n} [private=Isolde]hid{n}[/private]" for n in range(120))
    found = imported(cast, row(text), row("Hm.", "tansy", "Isolde"), row(secrets))
    assert (found.posts_added, old_posts().count() > 4) == (3, True)
    assert " ".join(read_by(cast.player2)).split() == [*words, "Hm."] + [
        f"open{n}" for n in range(120)
    ]
    assert {f"hid{n}" for n in range(120)} <= set(" ".join(read_by(cast.player1)).split())
    for post in old_posts().filter(kind=Post.Kind.RESULT):
        edit_post(actor=cast.creator, post=post, body=post.source())


@pytest.mark.parametrize(
    "sections",
    [
        [Section("```\nalpha"), Section("hidden", ()), Section("beta\n```")],
        [Section("[quote]" * 30 + "alpha beta" + "[/quote]" * 30), Section("hidden", ())],
        [Section("alpha ![](/pictures/a/) beta"), Section("[b][/b]", ()), Section("hidden", ())],
    ],
)
def test_markup_that_the_parser_refuses_comes_in_with_its_secret_kept(sections):
    passages = [one for piece in Parser([]).pieces(sections) for one in piece.passages]
    opened = prose.to_text("".join(one.html for one in passages if one.audience is None))
    assert ("alpha" in opened, "beta" in opened, "hidden" in opened) == (True, True, False)
    assert any("hidden" in one.text for one in passages)


def test_markup_that_the_parser_refuses_is_previewed_as_it_was_typed():
    nested = "[quote]" * 30 + "alpha" + "[/quote]" * 30
    assert as_shown(Part(nested)) == nested
    assert as_shown(Part("[b]alpha[/b] [private]")) == "alpha (private)"


def discord_zip(picture):
    message = {
        "id": "1",
        "type": "Default",
        "timestamp": BEGAN.isoformat(),
        "timestampEdited": BEGAN.isoformat(),
        "content": "The map.",
        "author": {"id": "9", "name": "marrow", "nickname": "marrow", "isBot": False},
        "attachments": [{"id": "2", "url": "ford.json_Files/map.png", "fileName": "map.png"}],
    }
    channel = {"id": "5", "type": "GuildTextChat", "name": "ford"}
    document = {"guild": {"id": "4"}, "channel": channel, "messages": [message], "messageCount": 1}
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr("ford.json", json.dumps(document))
        archive.writestr("ford.json_Files/map.png", picture)
    return SimpleUploadedFile("ford.zip", out.getvalue())


def test_a_picture_is_redrawn_and_an_edit_keeps_its_mark(cast):
    bring(previewed(cast, discord_zip(picture_file().read())))
    picture, tab = Picture.objects.get(), Tab(cast.player2, old_posts()[0].get_absolute_url())
    assert Image.open(picture.file).format == "WEBP"
    assert tab.page.select_one(f".post img[src='{picture.get_absolute_url()}']")
    assert "edited" in tab.page.select_one(".post header").text
    assert tab.get(picture.get_absolute_url()).status == 200


def test_a_damaged_picture_leaves_words_and_is_reported(cast):
    found = bring(previewed(cast, discord_zip(picture_file().read()[:40])))
    assert read_by(cast.player2) == ["The map.\n\n(Picture: map.png)"]
    assert "1 picture could not be read" in Tab(cast.creator, found.get_absolute_url()).text


def test_repeating_adds_only_what_is_new(cast):
    imported(cast, *FORD)
    wen = cast.land.characters.get(name="Brother Wen")
    wen.name = "Father Wen"
    wen.save()
    counts = cast.land.characters.count(), cast.land.guests.count(), Scene.objects.count()
    assert imported(cast, *FORD).posts_added == 0
    earlier = row("Before it all.", at=BEGAN - timedelta(days=1))
    dated = [[*one[:3], BEGAN + timedelta(hours=n), *one[4:]] for n, one in enumerate(FORD)]
    again = imported(cast, earlier, *dated, row("Amen.", "okoro", "Brother Wen"))
    assert (again.posts_added, old_posts().count()) == (2, 8)
    assert (old_posts().last().character, read_by(cast.player2)[0]) == (wen, "Before it all.")
    assert (cast.land.characters.count(), cast.land.guests.count(), Scene.objects.count()) == counts
    assert unread(cast.player2) == 0


def test_a_repeat_never_marks_read_what_was_written_here(cast):
    imported(cast, row("One."))
    scene = old_posts()[0].scene
    reopen_scene(actor=cast.creator, scene=scene)
    cast.result("Written here.", scene=scene)
    imported(cast, row("One."), row("Two.", at=clock.now()))
    assert unread(cast.player2) == 2


def test_two_workers_on_one_import_double_nothing(cast, monkeypatch):
    monkeypatch.setattr(storing, "BATCH_POSTS", 2)
    found = begun(previewed(cast, table(*FORD)))
    first, second = (storing.store_batches(afresh(found)) for _ in range(2))
    next(first)
    next(second)
    next(second)
    list(first)
    list(second)
    assert (old_posts().count(), afresh(found).posts_added, afresh(found).state) == (6, 6, "done")


def test_the_job_gives_way_between_batches_and_queues_itself_again(cast, monkeypatch):
    monkeypatch.setattr(storing, "BATCH_POSTS", 2)
    monkeypatch.setattr("acts.stories.tasks.SECONDS_AT_A_TIME", 0)
    found = begun(previewed(cast, table(*FORD)))
    assert work_for(afresh(found), 0)
    assert "2 of 6 posts" in Tab(cast.creator, found.get_absolute_url()).text
    run_jobs()
    assert (old_posts().count(), Job.objects.count()) == (6, 0)
    assert not found.folder.path.exists()


def test_another_creator_carries_on_when_the_first_has_gone(cast):
    found = begun(previewed(cast, table(*FORD)), me="marrow")
    cast.land.memberships.filter(user=cast.player2).update(role="creator")
    cast.land.memberships.filter(user=cast.creator).delete()
    run_jobs()
    tab = Tab(cast.player2, found.get_absolute_url())
    assert "creator is no longer a Creator" in tab.text
    tab.submit("Carry on")
    run_jobs()
    assert (old_posts().count(), str(old_posts()[0].author)) == (6, "marrow (guest)")


def test_after_a_restore_without_the_files_sending_them_again_finishes_it(cast, monkeypatch):
    monkeypatch.setattr(storing, "BATCH_POSTS", 2)
    found = begun(previewed(cast, table(*FORD)))
    work_for(afresh(found), 0)
    found.folder.remove()
    run_jobs()
    assert "Send them again" in Tab(cast.creator, found.get_absolute_url()).text
    assert (imported(cast, *FORD).posts_added, old_posts().count()) == (4, 6)


def test_the_last_scene_is_reopened_with_a_turn_that_starts_now(cast):
    found = imported(cast, row("Long ago.", scene="The Inn"), *FORD[:2], row("What now?"))
    tab = Tab(cast.creator, found.get_absolute_url()).submit("Reopen and play on")
    scene = Scene.objects.get(title="The Ford")
    assert (scene.closed_at, tab.url.startswith(scene.get_absolute_url())) == (None, True)
    [owed] = turn_in(Viewer(cast.creator), scene).awaited
    assert owed.character == cast.isolde
    assert clock.now() - owed.since < timedelta(minutes=1)
    assert list(Order.objects.waiting()) == []
    assert cast.order(cast.isolde, scene=scene) in Order.objects.waiting()


@pytest.mark.parametrize("ending", [[], [row("What now?")]])
def test_a_creator_is_told_when_an_old_story_ends_on_their_move(cast, ending):
    found = imported(cast, *FORD[:2], *ending)
    tab = Tab(cast.creator, found.get_absolute_url())
    assert ("the next result is yours" in tab.text) == (not ending)
    tab.submit("Reopen and play on")
    assert ("write the next result" in tab.get("/").text) == (not ending)
    assert "write the next result" not in Tab(cast.player1, "/").text


@pytest.mark.parametrize(
    "chat",
    [
        [row("Away next week!", "tansy", scene="The Porch")],
        [row("Away!", "tansy", scene="The Porch"), row("Have fun.", scene="The Porch")],
        [row("Who is free?", scene="OOC chat"), row("Me.", "tansy", "Isolde", "OOC chat")],
        [row("OOC: a fine scene, that", "tansy", scene="The Inn")],
    ],
)
def test_play_goes_on_in_the_story_and_not_in_later_talk(cast, chat):
    story = [row("Long ago.", scene="The Inn"), *FORD]
    assert writes.last_scene(imported(cast, *story, *chat)).title == "The Ford"
    more = row("OOC: anyone?", "tansy", scene="OOC chat")
    assert writes.last_scene(imported(cast, *story, *chat, more)).title == "The Ford"


def test_scenes_stand_in_the_order_of_the_story(cast):
    imported(cast, *(row("Words.", scene=title) for title in "CAB"), adventure="Year one")
    tab = Tab(cast.player2, cast.land.get_absolute_url())
    assert [link.text for link in tab.page.select(".group .title-link")] == ["C", "A", "B"]
    book = text_of(tab.client.get("/lands/saltmere/chronicle/?format=md").getvalue())
    assert book.count("Words.") == 3


@pytest.mark.parametrize("game", ["kingdoms", "krendel", "viviiix"])
def test_a_story_comes_into_any_game(cast, game):
    land = found_land(actor=cast.creator, name="Fenwick", game=game)
    found = imported(cast, *FORD, land=land)
    tab = Tab(cast.creator, found.get_absolute_url()).submit("Reopen and play on")
    assert "He prays." in tab.text
    scene = old_posts()[0].scene
    pages = [one.get_absolute_url() for one in land.characters.all()]
    pages += [f"/desk/scenes/{scene.public_id}/", "/desk/", "/desk/lands/fenwick/pulse/"]
    assert {tab.get(page).status for page in pages} == {200}
    writes.undo_import(actor=cast.creator, story_import=found)
    run_jobs()
    assert not old_posts().exists()
    assert not HeldPart.objects.exists()
