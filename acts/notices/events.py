"""What the write functions tell the notices, inside their own transaction.

Working out who hears of a post takes several queries, so that is left to a job.
"""

from datetime import datetime

from django.db.models import QuerySet

from acts.notices.models import Announcement, Notice
from acts.notices.sending import notify, send, turn_key
from acts.scenes.models import Order, Post, ReadMark, Scene
from acts.scenes.models.read_mark import Span
from characters.sheets.models import Character
from kh_site.accounts.models import User
from kh_site.jobs.outbox import enqueue
from kh_site.lands.viewer import Viewer
from kh_site.prepared import prepared

#: Notices that say no more than "read this post".
NEWS = (Notice.Kind.ORDER, Notice.Kind.RESULT, Notice.Kind.MENTION, Notice.Kind.POST)


def post_edited(post: Post, *, resent: bool) -> None:
    """`resent` says that it is a returned order, now waiting again."""
    if resent:
        post.notices.filter(kind=Notice.Kind.ORDER).delete()
        post.notices.filter(kind=Notice.Kind.RETURN).settle()
    if post.version > 1:
        _make_unread_for_new_readers(post)
    post_changed(post)


def post_turned(post: Post, actor: User) -> None:
    """A Say has become an order, or an order a Say."""
    post.notices.filter(kind__in=[Notice.Kind.ORDER, Notice.Kind.RETURN]).delete()
    key, character = f"turned:{post.pk}", post.character
    Notice.objects.filter(key=key).delete()
    if character and character.player and character.player != actor:
        what = "words as an order" if post.kind == Post.Kind.ORDER else "order as a Say"
        text = "" if post.kind == Post.Kind.ORDER else "So it does not count as their turn."
        title = f"{actor} took {character}’s {what} in {post.scene}"
        url = post.get_absolute_url()
        notify(to=[character.player], title=title, text=text, url=url, post=post, key=key)
    post_changed(post)


def order_returned(order: Order) -> None:
    post = order.post
    post.notices.filter(kind=Notice.Kind.ORDER).settle()
    post.notices.filter(kind=Notice.Kind.RETURN).delete()
    if post.character and post.character.player_id:
        notice = Notice(user_id=post.character.player_id, kind=Notice.Kind.RETURN, post=post)
        notice.scene, notice.land_id = order.scene, order.scene.land_id
        send([notice])


def post_changed(post: Post) -> None:
    """Bring its notices and its Discord message into line with who may read what now.

    Call it once the post is stored whole, with its order or the orders that it answers.
    """
    enqueue("acts.notices.tasks.spread_news", {"post": post.pk})


def scene_made_private(scene: Scene) -> None:
    """Its results are no longer for the whole Land, so Discord must give them back."""
    for announced in Announcement.objects.filter(post__scene=scene).select_related("post"):
        post_changed(announced.post)


def moved_in(scene: Scene, character: Character, *, reads_back: bool) -> None:
    if character.player is None:
        return
    title, text = f"{character} is now in {scene}", ""
    if scene.kind == Scene.Kind.LORE:
        title = f"{character} has been handed {scene}"
    elif not reads_back:
        text = "It is private, and you read it from this moment on."
    key = _move_key(scene, character)
    url = scene.first_unread_url
    notify(to=[character.player], title=title, text=text, url=url, scene=scene, key=key)


def moved_out(scene: Scene, character: Character) -> None:
    """Their Player is no longer asked for anything there."""
    if character.player_id is None:
        return
    Notice.objects.filter(key=_move_key(scene, character)).unread().delete()
    Notice.objects.filter(kind=Notice.Kind.RETURN, scene=scene, post__character=character).settle()
    if not scene.cast().filter(player=character.player_id).exists():
        Notice.objects.filter(key=turn_key(scene.pk, character.player_id)).settle()


def _move_key(scene: Scene, character: Character) -> str:
    return f"moved:{scene.pk}:{character.pk}"


def posts_read(user: User, scene: Scene, span: Span) -> None:
    """Reading a post in its scene reads its notice too."""
    if found := _unread_news(user, scene, *span):
        Notice.objects.filter(pk__in=found).mark_read()


def _make_unread_for_new_readers(post: Post) -> None:
    """An edit may open a post to Players who have read past it without its being shown."""
    before = post.passages.filter(version=post.version - 1)
    if before.filter(is_private=False).exists():
        return
    knew = set(before.values_list("audience__player", flat=True))
    for mark in ReadMark.objects.covering(post).select_related("user").order_by("pk"):
        viewer = Viewer(mark.user)
        if mark.user_id in knew or post.scene.land_id in viewer.creator_of:
            continue
        if Post.objects.visible_to(viewer).filter(pk=post.pk).exists():
            ReadMark.objects.filter(pk=mark.pk).make_unread(Span.of(post.posted_at))


@prepared
def _unread_news(
    user: User, scene: Scene, after: datetime, until: datetime
) -> QuerySet[Notice, int]:
    news = Notice.objects.unread().filter(user=user, scene=scene, kind__in=NEWS)
    news = news.filter(post__posted_at__gt=after, post__posted_at__lte=until)
    return news.values_list("pk", flat=True)
