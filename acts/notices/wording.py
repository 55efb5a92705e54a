"""Notices put into words for one reader, at the moment of showing or mailing them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Exists, OuterRef

from acts.notices.models import Needs, Notice, NoticeQuerySet
from acts.notices.sending import TURN_KEY
from acts.scenes.models import Order, Post
from acts.scenes.reading import Entry, VisiblePassage, entries
from kh_site import prose
from kh_site.lands.viewer import Viewer

EXCERPT = 180


@dataclass(frozen=True)
class Worded:
    notice: Notice
    title: str
    #: The sender's own plain words.
    text: str
    url: str
    #: What this reader may see of the post that it tells of.
    passages: Sequence[VisiblePassage] = ()

    @property
    def excerpt(self) -> str:
        """The start of what its link leads to. Words that only the notice holds are given whole."""
        if self.notice.text:
            return self.notice.text
        first = self.passages[0] if self.passages and not self.text else None
        words = prose.to_text(first.html) if first else self.text
        label = f"({first.label}) " if first and first.private_to is not None else ""
        words = " ".join(words.split())
        if len(words) > EXCERPT:
            words = re.sub(r"\W+\w{0,20}$", "", words[:EXCERPT]) + "…"
        return label + words


def notices_of(viewer: Viewer) -> NoticeQuerySet:
    related = ("land", "scene", "post__author", "post__character")
    return Notice.objects.visible_to(viewer).select_related(*related)


def worded(viewer: Viewer, notices: Sequence[Notice]) -> list[Worded]:
    """`notices` have come through `notices_of`."""
    posts = [notice.post for notice in notices if notice.post and not notice.title]
    read: dict[int | None, Entry] = {entry.post.pk: entry for entry in entries(viewer, posts)}
    openings = _openings(viewer, posts)
    return [
        Worded(notice, notice.title, notice.text, link_of(notice))
        if notice.title
        else _news(notice, read[notice.post_id], is_opening=notice.post_id in openings)
        for notice in notices
        if notice.title or notice.post_id in read
    ]


def link_of(notice: Notice) -> str:
    if notice.kind == Notice.Kind.REMINDER and notice.key.startswith(TURN_KEY) and notice.scene:
        # Those that release 1.0 stored lead to the scene's first page.
        return notice.scene.first_unread_url
    if notice.url or notice.post is None:
        return notice.url
    if notice.kind == Notice.Kind.ORDER and notice.needs == Needs.CREATOR and notice.scene:
        return f"/desk/scenes/{notice.scene.public_id}/?order={notice.post.public_id}"
    return notice.post.get_absolute_url()


def _openings(viewer: Viewer, posts: Sequence[Post]) -> set[int]:
    """The results that begin a scene for this reader, who may not know of an earlier one."""
    if not (results := [post.pk for post in posts if post.kind == Post.Kind.RESULT]):
        return set()
    earlier = Post.objects.visible_to(viewer).filter(
        scene=OuterRef("scene"), posted_at__lt=OuterRef("posted_at")
    )
    return set(Post.objects.filter(~Exists(earlier), pk__in=results).values_list("pk", flat=True))


def _news(notice: Notice, entry: Entry, *, is_opening: bool) -> Worded:
    post, scene, note = entry.post, notice.scene, ""
    speaker = str(post.author) if post.kind == Post.Kind.RESULT else post.byline
    if notice.kind == Notice.Kind.RESULT:
        title = f"A new scene: {scene}" if is_opening else f"A new result in {scene}"
    elif notice.kind == Notice.Kind.MENTION:
        title = f"{speaker} mentioned you in {scene}"
    elif post.kind == Post.Kind.ANNOUNCEMENT:
        title = f"{speaker} announces: {scene}"
    elif notice.kind == Notice.Kind.POST:
        privately = " in private" * bool(scene and scene.is_private and not scene.is_story)
        title = f"{speaker} wrote{privately} in {scene}"
    elif notice.kind == Notice.Kind.RETURN:
        title = f"{post.byline}’s order in {scene} was returned"
        if entry.order and entry.order.status == Order.Status.RETURNED:
            note = entry.order.return_note
    elif post.is_by_proxy:
        title = f"{post.author} wrote an order for {post.byline} in {scene}"
    else:
        title = f"{post.byline} sent an order in {scene}"
    return Worded(notice, title, note, link_of(notice), entry.passages)
