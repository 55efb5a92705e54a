"""A Creator who comes back as a Player reads and changes only what a Player may."""

from acts.leaving.personal_data import PersonalData
from acts.scenes.models import Passage, Post, Scene
from acts.scenes.writes import edit_post, open_scene, pin_summary, publish_result, submit_order
from kh_site.lands.viewer import Viewer
from kh_site.lands.writes import admit_player, remove_member
from tests.support.desk import second_creator
from tests.support.tab import Tab


def come_back_as_a_player(cast, user):
    remove_member(actor=cast.creator, membership=cast.land.memberships.get(user=user))
    admit_player(actor=cast.creator, land=cast.land, user=user)


def all_that_is_read(user, posts):
    paths = ["/search/?q=abbot", "/inbox/", "/drafts/", "/"]
    for post in posts:
        paths += [f"/posts/{post.public_id}/{page}" for page in ("", "history/", "edit/", "quote/")]
    tab = Tab(user)
    pages = [tab.get(path).html for path in paths]
    download = [row for _, rows in PersonalData(user).files() for row in rows]
    passages = Passage.objects.ever_visible_to(Viewer(user)).values_list("text", flat=True)
    return repr([pages, download, list(passages)])


def test_what_others_added_to_their_narration_is_not_theirs_to_read(cast):
    former, given = second_creator(cast), {"body": "The gate opens."}
    lore = open_scene(actor=former, land=cast.land, title="Gates", kind=Scene.Kind.LORE, **given)
    posts = [
        publish_result(actor=former, scene=cast.scene, **given),
        pin_summary(actor=former, scene=cast.scene, **given),
        lore.posts.get(),
    ]
    made_secret = publish_result(actor=former, scene=cast.scene, body="A bell.")
    for post in posts:
        body = "The gate opens.\n\n[private=Bram]The abbot is the traitor.[/private]"
        edit_post(actor=cast.creator, post=post, body=body)
    edit_post(actor=cast.creator, post=made_secret, body="[private]The abbot, traitor.[/private]")
    assert "traitor" in all_that_is_read(former, posts[:1])
    come_back_as_a_player(cast, former)
    read = all_that_is_read(former, [*posts, made_secret])
    assert ("The gate opens." in read, "traitor" in read) == (True, False)
    assert not Post.objects.visible_to(Viewer(former)).filter(pk=made_secret.pk).exists()


def test_their_order_for_an_absent_player_is_no_longer_theirs_to_change(cast):
    former = second_creator(cast)
    order = submit_order(actor=former, scene=cast.scene, character=cast.bram, body="He waits.")
    paths = [f"/posts/{order.post.public_id}/{page}/" for page in ("edit", "take-back")]
    assert [Tab(former, path).status for path in paths] == [200, 200]
    come_back_as_a_player(cast, former)
    assert [Tab(former, path).status for path in paths] == [404, 404]
