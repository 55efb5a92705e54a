"""A Land that has moved is the same Land to each of its readers, and play goes on."""

from random import Random

import pytest
from django.core.files.storage import default_storage
from PIL import Image

from acts.desk.models import Act
from acts.desk.writes import save_notes
from acts.desk.writes.changes import stage_change
from acts.difficulty.ruling import Ruling
from acts.difficulty.writes import add_entry, home_list
from acts.games.krendel.models import SkillTest
from acts.games.viviiix.models import Toss
from acts.notices.discord.writes import allow_hosts, connect
from acts.notices.models import Notice
from acts.scenes.models import Order, Post
from acts.scenes.writes import edit_post, open_scene
from characters.concepts.writes import submit_concept
from characters.sheets.writes import (
    create_character,
    hand_over_character,
    revise_character,
    write_note,
)
from kh_site.accounts.models import User
from kh_site.drafts.models import Draft
from kh_site.jobs.models import Job
from kh_site.lands.models import Land
from kh_site.lands.writes import admit_player, invite
from kh_site.sharing.writes import follow, share
from tests.leaks.game import Game
from tests.leaks.outputs import MARKER
from tests.support.cast import make_user
from tests.support.downloads import chronicle_of, picture_markup, text_of
from tests.support.fights import AtTable, fight_with
from tests.support.jobs import run_jobs
from tests.support.land_files import (
    KEPT,
    assert_reads_the_same,
    exported,
    imported,
    moved,
    unpacked,
)
from tests.support.tab import Tab


@pytest.mark.parametrize("seed", range(2))
def test_each_reader_of_the_leak_game_gets_the_same_story(cast, seed):
    game = Game(cast, Random(seed))
    for _ in range(70):
        game.step()
    land = Land.objects.get(pk=cast.land.pk)
    revise_character(actor=cast.creator, character=cast.bram, name="Isolde’s brother")
    revise_character(actor=cast.creator, character=game.characters["Maren"], name="Bram")
    copy = moved(exported(land), cast.creator)
    readers = [*game.users.values(), cast.creator2, None]
    assert_reads_the_same(land, copy, readers)
    told = {frozenset(MARKER.findall(chronicle_of(copy, user).decode())) for user in readers}
    assert len(told) > 2, "the game gave nobody a secret"


def test_names_pictures_and_links_outlast_a_renaming_and_a_hand_over(cast):
    creator, land = cast.creator, cast.land
    baron = create_character(actor=creator, land=land, name="Baron")
    lore = open_scene(actor=creator, land=land, title="The Keep", body="Old.", kind="lore")
    shown = picture_markup(creator, land, "The seal")
    cast.result(
        f"@Isolde sees [[Baron]] at [[The Keep]], [here]({lore.get_absolute_url()}).\n\n"
        f"[npc=Baron]Halt.[/npc]\n\n[private=Isolde]He lies. {shown}[/private]"
    )
    order = cast.order(cast.isolde, "She bows. [private]She palms a coin.[/private]")
    revise_character(actor=creator, character=baron, name="The Usurper")
    revise_character(actor=creator, character=cast.isolde, name="Ysolt")
    revise_character(actor=creator, character=cast.bram, name="Isolde")
    admit_player(actor=creator, land=land, user=cast.stranger)
    hand_over_character(actor=creator, character=cast.isolde, player=cast.stranger)
    edit_post(actor=cast.stranger, post=Post.objects.get(pk=order.pk), body="She curtsies.")

    copy = moved(exported(land), creator)
    assert_reads_the_same(land, copy, [creator, cast.player1, cast.player2, cast.stranger, None])
    scene, picture = copy.scenes.get(kind="story"), copy.pictures.get()
    page = Tab(cast.stranger, scene.get_absolute_url()).page
    new_lore = copy.scenes.get(kind="lore").get_absolute_url()
    usurper = copy.characters.get(name="The Usurper").get_absolute_url()
    assert [a["href"] for a in page.select(".prose a")][:3] == [usurper, new_lore, new_lore]
    statuses = [
        Tab(who, picture.get_absolute_url()).status for who in (cast.stranger, cast.player2)
    ]
    assert statuses == [200, 404]
    found = Tab(cast.stranger, "/search/?q=lies").page.select("a.title-link[href^='/posts/']")
    assert len(found) == 2


def test_the_file_holds_nothing_that_is_not_the_keepers_to_take(cast):
    creator, land = cast.creator, cast.land
    second = make_user("second")
    land.memberships.create(user=second, role="creator")
    allow_hosts(actor=make_user("admin", is_administrator=True), names=["https://hooks.invalid"])
    connect(actor=creator, land=land, url="https://hooks.invalid/api/webhooks/1/hooksecret")
    token = invite(actor=creator, land=land, role="player").token
    land.difficulty_lists.create(name="Shared", link_token="linksecret")
    Draft.objects.create(user=creator, key=f"reply:{cast.scene.public_id}", text="draftsecret")
    stage_change(actor=creator, scene=cast.scene, kind="give", character=cast.bram, name="unsent")
    picture_markup(cast.player1, land, "unposted")
    write_note(actor=cast.player1, character=cast.isolde, body="ownsecret")
    save_notes(actor=second, scene=cast.scene, text="secondsecret")
    save_notes(actor=creator, scene=cast.scene, text="keepersnote")
    Land.objects.update(takes_players=True)
    land.refresh_from_db()
    submit_concept(actor=cast.stranger, land=land, name="Odo", body="applicantsecret")
    open_scene(actor=cast.creator2, land=cast.other_land, title="Far", body="neighboursecret")

    text = text_of(exported(land))
    assert "keepersnote" in text
    words = ["secret", "unsent", "unposted", "stranger", "@example", token, creator.password]
    assert [word for word in words if word in text] == []


def test_nobody_is_attached_to_an_account_or_told_anything(cast, mailbox):
    cast.result("@Isolde [private=Bram]Psst.[/private]")
    cast.order(cast.isolde)
    file = exported(cast.land)
    Job.objects.all().delete()
    Notice.objects.all().delete()

    land = imported(file, cast.creator)
    run_jobs()
    assert not (Notice.objects.exists())
    assert not mailbox
    assert list(land.memberships.values_list("user", "role")) == [(cast.creator.pk, "creator")]
    assert {(one.name, one.role) for one in land.guests.all()} == {
        ("creator", "creator"),
        ("player1", "player"),
        ("player2", "player"),
    }
    real = User.objects.filter(guest_name="")
    assert not Post.objects.filter(scene__land=land, author__in=real).exists()
    assert not land.characters.filter(player__in=real).exists()
    assert b"Psst" not in chronicle_of(land, cast.player2)
    again = unpacked(exported(land))
    assert sorted(one["name"] for one in again["people"]) == ["creator"] * 2 + [
        "player1",
        "player2",
    ]


def test_a_followed_list_comes_in_as_the_lands_own(cast):
    theirs = home_list(cast.other_land)
    add_entry(actor=cast.creator2, into=theirs, ruling=Ruling("Thin air", -2))
    share(actor=cast.creator2, work=theirs, audience="chosen", lands=[cast.land])
    follow(actor=cast.creator, land=cast.land, source=theirs)
    share(actor=cast.creator, work=home_list(cast.land), audience="all")

    copy = imported(exported(cast.land), cast.stranger)
    add_entry(actor=cast.creator2, into=theirs, ruling=Ruling("Scree", -1))
    lists = list(copy.difficulty_lists.all())
    assert not any(one.is_followed or one.is_shared for one in lists)
    assert [str(entry) for one in lists for entry in one.entries.all()] == ["Thin air"]

    share(actor=cast.creator2, work=theirs, audience="all")
    again = follow(actor=cast.stranger, land=copy, source=theirs)
    assert again in lists
    assert sorted(map(str, again.entries.all())) == ["Scree", "Thin air"]


def test_a_picture_that_the_site_has_lost_does_not_stop_the_move(cast):
    cast.result(picture_markup(cast.creator, cast.land, "The seal"))
    default_storage.delete(cast.land.pictures.get().file.name)
    picture = imported(exported(cast.land), cast.creator).pictures.get()
    with picture.file.open() as file:
        assert (picture.alt, Image.open(file).size) == ("The seal", (64, 64))


def test_a_waiting_order_is_rolled_and_answered(cast, script_dice):
    cast.order(cast.isolde)
    land = moved(exported(cast.land), cast.creator)
    order = Order.objects.waiting().get(scene__land=land)
    desk = Tab(cast.creator, f"/desk/scenes/{order.scene.public_id}/?order={order.post.public_id}")
    script_dice(4)
    desk.submit("Roll").submit("Publish", body="She lands.")
    assert not Order.objects.waiting().filter(scene__land=land).exists()
    assert land.acts.get().told_in.source() == "She lands."
    assert Order.objects.waiting().filter(scene__land=cast.land).exists()
    Tab(cast.player1, order.scene.get_absolute_url()).submit("Send order", body="She runs on.")
    assert Order.objects.waiting().get(scene__land=land).post.author == cast.player1


def test_a_fight_keeps_its_choices_and_goes_on(cast):
    fight_with(cast, "2 × Guard, Halberd 3")
    choices = {"Bram": {"target": "Guard 2", "attack": "Parry 6", "defence": "Dagger 3"}}
    AtTable(cast.creator, cast.scene).press("Save", choices)
    land = moved(exported(cast.land), cast.creator)
    table = AtTable(cast.creator, land.scenes.get())
    assert table.chosen("Bram") == ("Guard 2", "Parry 6", "Dagger 3")
    table.press("Roll round 1")
    assert land.acts.filter(character__name="Bram", skill="Parry").exists()


def test_a_pending_toss_is_tossed_by_its_player(cast, script_dice):
    land = moved(KEPT["viviiix"], cast.creator)
    toss = Toss.objects.waiting().get(act__land=land)
    script_dice(2)
    Tab(toss.character.player, toss.act.scene.get_absolute_url()).submit("Toss the d6")
    act = Act.objects.get(pk=toss.act_id)
    assert (act.waiting_on, act.details["sides"][0]["face"]) == ("", 2)


def test_a_krendel_choice_is_made_by_its_player(cast):
    land = moved(KEPT["krendel"], cast.creator)
    test = SkillTest.objects.get(act__land=land, chooser__isnull=False)
    tab = Tab(test.chooser.player, test.get_absolute_url())
    tab.submit("Spend them")
    assert Act.objects.get(pk=test.pk).version > test.act.version
