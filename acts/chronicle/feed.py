"""The open story of a Land that anyone may read, as an Atom feed."""

from typing import Any

from django.conf import settings
from django.http import HttpResponse
from django.utils.feedgenerator import Atom1Feed
from django.views.decorators.http import require_safe

from acts.chronicle.formats.strict import FORBIDDEN
from acts.notices.sending import grace
from acts.scenes.models import Post, Scene
from acts.scenes.reading import entries
from kh_site import clock, prose
from kh_site.lands.access import land_to_read
from kh_site.lands.viewer import Viewer
from kh_site.web.http import Request

POSTS_IN_A_FEED = 30
STORY = (Post.Kind.RESULT, Post.Kind.ORDER, Post.Kind.SAY)


class _Feed(Atom1Feed):
    """Django puts a post's words in its summary, which feed readers may cut short."""

    def add_item_elements(self, handler: Any, item: dict[str, Any]) -> None:
        super().add_item_elements(handler, item)
        handler.addQuickElement("content", item["content"], {"type": "html"})


@require_safe
def feed(request: Request, slug: str) -> HttpResponse:
    """As a visitor reads it, whoever asks: a feed reader keeps and shares what it is given."""
    visitor, site = Viewer(None), settings.SITE_URL
    land = land_to_read(visitor, slug)
    posts = Post.objects.visible_to(visitor).filter(
        scene__land=land,
        scene__kind=Scene.Kind.STORY,
        kind__in=STORY,
        posted_at__lte=clock.now() - grace(),
    )
    latest = posts.select_related("scene", "author", "character").order_by("-posted_at", "-pk")
    atom = _Feed(
        title=_fit(land.name),
        link=site + land.get_absolute_url(),
        description=None,
        subtitle=_fit(land.premise) or None,
        feed_url=site + request.path,
    )
    for entry in entries(visitor, latest[:POSTS_IN_A_FEED], story_only=True):
        post, html = entry.post, "".join(passage.html for passage in entry.passages)
        atom.add_item(
            title=_fit(f"{post.scene}: {post.byline}"),
            link=site + post.get_absolute_url(),
            unique_id=site + post.get_absolute_url(),
            description=None,  # type: ignore[arg-type]
            content=_fit(prose.for_mail(html, site)),
            author_name=_fit(post.byline),
            pubdate=post.posted_at,
            # The time of an edit could tell of a private one.
            updateddate=post.posted_at,
        )
    return HttpResponse(atom.writeString("utf-8"), atom.content_type)


def _fit(text: str) -> str:
    return FORBIDDEN.sub(" ", text)
