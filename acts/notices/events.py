"""What the write functions tell the notices, inside their own transaction.

Working out who hears of a post takes several queries, so that is left to a job.
"""

from datetime import datetime

from django.db.models import QuerySet

from acts.notices.models import Announcement, Notice
from acts.notices.sending import send
from acts.scenes.models import Order, Post, Scene
from kh_site.accounts.models import User
from kh_site.jobs.outbox import enqueue
from kh_site.prepared import prepared

#: Notices that say no more than "read this post".
NEWS = (Notice.Kind.ORDER, Notice.Kind.RESULT, Notice.Kind.MENTION)


def post_edited(post: Post, *, resent: bool) -> None:
    """`resent` says that it is a returned order, now waiting again."""
    if resent:
        post.notices.filter(kind=Notice.Kind.ORDER).delete()
        post.notices.filter(kind=Notice.Kind.RETURN).settle()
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


def scene_read(user: User, scene: Scene, read_to: datetime) -> None:
    """Reading a post in its scene reads its notice too."""
    if found := _unread_news(user, scene, read_to):
        Notice.objects.filter(pk__in=found).mark_read()


@prepared
def _unread_news(user: User, scene: Scene, read_to: datetime) -> QuerySet[Notice, int]:
    news = Notice.objects.unread().filter(user=user, scene=scene, kind__in=NEWS)
    return news.filter(post__posted_at__lte=read_to).values_list("pk", flat=True)
