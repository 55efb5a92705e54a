from acts.care.reports import report_post
from acts.scenes.models import Post, Scene
from acts.scenes.writes import edit_post, reopen_scene
from acts.stories import storing
from acts.stories.models import State
from acts.stories.work import work_for
from characters.sheets.writes import create_character, give_possession
from kh_site.accounts.models import User
from kh_site.drafts.models import Draft
from kh_site.pictures.models import Picture
from tests.acts.stories.test_importing import FORD, discord_zip
from tests.support.pictures import picture_file
from tests.support.stories import (
    afresh,
    begun,
    bring,
    imported,
    old_posts,
    previewed,
    read_by,
    row,
    table,
    undo,
)
from tests.support.tab import Tab


def census(cast):
    return [
        list(rows.order_by("pk").values_list("pk", flat=True))
        for rows in (
            Post.objects,
            Scene.objects,
            User.objects,
            Picture.objects,
            cast.land.characters,
        )
    ]


def test_undoing_leaves_the_land_as_it_was_and_the_story_can_come_again(cast):
    before = census(cast)
    files = table(*FORD, row("Psst.", to="Nobody Known")), discord_zip(picture_file().read())
    found = bring(previewed(cast, *files))
    tab = Tab(cast.creator, old_posts()[0].get_absolute_url()).get(found.get_absolute_url())
    tab.follow("Undo this import").submit("Undo the import")
    assert undo(found).state == State.UNDONE
    assert census(cast) == before
    assert imported(cast, *FORD).posts_added == 6


def test_what_was_written_afterwards_stays_with_its_scene_and_character(cast):
    found = imported(cast, *FORD, row("Elsewhere.", scene="The Inn"), row("Far.", scene="The Moor"))
    scene, moor = old_posts()[0].scene, Scene.objects.get(title="The Moor")
    reopen_scene(actor=cast.creator, scene=scene)
    order = cast.order(cast.isolde, "She swims on.", scene=scene)
    edit_post(actor=cast.creator, post=old_posts()[0], body="The river is very high.")
    report_post(actor=cast.player2, post=old_posts()[1], reason="Unkind.", to="creators")
    ferryman = cast.land.characters.get(name="The Ferryman")
    give_possession(actor=cast.creator, character=ferryman, name="A pole")
    Draft.objects.create(user=cast.player1, key=f"reply:{moor.public_id}", text="Unsent.")
    assert undo(found).posts_added == 2
    assert read_by(cast.player2, scene.posts.order_by("posted_at")) == [
        "The river is very high.",
        "She wades in.",
        "She swims on.",
    ]
    assert order.post.scene.orders.waiting().count() == 1
    assert {one.title for one in Scene.objects.exclude(imported=None)} == {"The Ford", "The Moor"}
    assert ferryman.possessions.count() == 1
    assert imported(cast, *FORD).posts_added == 4


def test_undoing_one_import_leaves_another_of_the_same_scene(cast):
    first = imported(cast, *FORD[:2])
    imported(cast, *FORD)
    undo(first)
    assert old_posts().count() == 4


def test_an_npc_that_was_given_to_a_guest_is_an_npc_again(cast):
    wen = create_character(actor=cast.creator, land=cast.land, name="Brother Wen")
    found = imported(cast, *FORD)
    wen.refresh_from_db()
    assert str(wen.player) == "okoro (guest)"
    undo(found)
    wen.refresh_from_db()
    assert (wen.player, cast.land.guests.count()) == (None, 0)


def test_an_import_can_be_stopped_and_undone_halfway(cast, monkeypatch):
    monkeypatch.setattr(storing, "BATCH_POSTS", 2)
    before = census(cast)
    found = begun(previewed(cast, table(*FORD)))
    work_for(afresh(found), 0)
    slow_worker = storing.store_batches(afresh(found))
    next(slow_worker)
    undo(found)
    list(slow_worker)
    assert (afresh(found).state, census(cast)) == (State.UNDONE, before)
