"""Works out who is notified of a post. Running it again notifies nobody twice."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet

from acts.notices.events import NEWS
from acts.notices.following import Level, levels_in
from acts.notices.models import Needs, Notice
from acts.notices.sending import send, turn_key
from acts.scenes.models import Order, Passage, Post, ReadMark
from kh_site import clock
from kh_site.accounts.models import User
from kh_site.lands.models import Membership
from kh_site.lands.viewer import Role, Viewer
from kh_site.prepared import prepared

FOLLOWED_FOR = timedelta(hours=1)


@transaction.atomic
def update_notices(post: Post) -> None:
    # Two jobs for one post take turns.
    Post.objects.select_for_update(no_key=True).filter(pk=post.pk).values_list("pk").first()
    wanted = _recipients(post)
    for notice in post.notices.filter(kind__in=NEWS):
        if notice.user_id in wanted and wanted[notice.user_id].kind == notice.kind:
            del wanted[notice.user_id]
        elif not _still_holds(notice):
            notice.delete()
    marks = ReadMark.objects.covering(post)
    if post.version == 1:
        for reader in marks.filter(user__in=wanted).values_list("user", flat=True):
            wanted[reader].read_at = clock.now()
    send(list(wanted.values()))
    _settle_what_it_answers(post)


def _still_holds(notice: Notice) -> bool:
    return Notice.objects.visible_to(Viewer(notice.user)).filter(pk=notice.pk).exists()


def _recipients(post: Post) -> dict[int, Notice]:
    if post.withdrawn_at or post.hidden_at:
        return {}
    passages = post.passages.filter(is_current=True)
    mentioned = set(passages.values_list("mentions__player", flat=True))
    concerned = _concerned_by(post) if post.kind == Post.Kind.RESULT else set()
    order = Order.objects.filter(post=post, post__kind=Post.Kind.ORDER).first()
    levels = levels_in(post.scene)
    members = Membership.objects.filter(land=post.scene.land_id).exclude(user=post.author_id)
    found = {}
    for member in members.select_related("user").order_by("pk"):
        user, is_creator = member.user, member.role == Role.CREATOR
        level = levels.get(user.pk)
        is_theirs = post.character is not None and post.character.player_id == user.pk
        if post.kind == Post.Kind.ANNOUNCEMENT:
            kind = Notice.Kind.POST
        elif order and is_creator and level != Level.MUTE:
            if order.status != Order.Status.WAITING:
                continue
            kind = Notice.Kind.ORDER
        elif order and post.is_by_proxy and is_theirs:
            kind = Notice.Kind.ORDER
        elif not is_creator and level != Level.MUTE and (concerned is None or user.pk in concerned):
            kind = Notice.Kind.RESULT
        elif user.pk in mentioned:
            kind = Notice.Kind.MENTION
        elif level == Level.FOLLOW and _is_new(post):
            kind = Notice.Kind.RESULT if post.kind == Post.Kind.RESULT else Notice.Kind.POST
        else:
            continue
        if _any_passage(Viewer(user), post, user if kind == Notice.Kind.MENTION else None):
            found[user.pk] = Notice(
                user=user,
                kind=kind,
                needs=Needs.CREATOR if is_creator else Needs.MEMBER,
                land_id=post.scene.land_id,
                scene=post.scene,
                post=post,
                sent_at=_news_since(post, order if is_creator else None),
            )
    return found


@prepared
def _any_passage(viewer: Viewer, post: Post, mentioning: User | None) -> QuerySet[Passage, int]:
    readable = Passage.objects.visible_to(viewer).filter(post=post)
    if mentioning:
        readable = readable.filter(mentions__player=mentioning)
    return readable.values_list("pk", flat=True)[:1]


def _is_new(post: Post) -> bool:
    """A follower is not told of an edit to a post of long ago."""
    is_recent = clock.now() - post.posted_at < FOLLOWED_FOR
    return post.kind != Post.Kind.SUMMARY and (is_recent or post.version == 1)


def _news_since(post: Post, order: Order | None) -> datetime:
    if order:
        return order.sent_at
    # Someone who first hears of it after an edit should find it at the top of their inbox.
    return post.posted_at if post.version == 1 else clock.now()


def _concerned_by(result: Post) -> set[int | None] | None:
    """The Players that a result is for. None means all of the Land's, as when a scene opens."""
    scene = result.scene
    here = scene.presences.filter(left_at=None, entered_at__lte=result.posted_at)
    players = set(here.values_list("character__player", flat=True)) - {None}
    if not (players and scene.posts.filter(posted_at__lt=result.posted_at).exists()):
        return None
    named = result.passages.filter(is_current=True, language="")
    players.update(named.values_list("audience__player", flat=True))
    return {*players, *result.answers.values_list("post__character__player", flat=True)}


def _settle_what_it_answers(post: Post) -> None:
    if post.kind == Post.Kind.RESULT:
        answered = Notice.objects.filter(post__order__result=post, needs=Needs.CREATOR)
        answered.filter(kind=Notice.Kind.ORDER).settle()
    elif post.kind == Post.Kind.ORDER and post.character and post.character.player_id:
        # An edit to an earlier order does not answer a nudge that came after it was sent.
        key = turn_key(post.scene_id, post.character.player_id)
        Notice.objects.filter(key=key, sent_at__lte=post.order.sent_at).settle()
