"""Quoting takes a post's open passages only, whoever quotes it."""

from acts.scenes.models import Passage, Post
from acts.scenes.participation import Participation
from kh_site import prose
from kh_site.drafts.writes import load
from kh_site.lands.viewer import Viewer


def quote_of(viewer: Viewer, post: Post) -> str:
    passages = Passage.objects.visible_to(viewer).filter(post=post, is_private=False)
    sources = list(passages.values_list("source", flat=True))
    return prose.quote(post.byline, sources) if sources else ""


def with_quote(viewer: Viewer, participation: Participation, public_id: str | None) -> str | None:
    """The writer's draft with a quotation added, for a browser without JavaScript."""
    if not (public_id and public_id.isalnum()):
        return None
    post = (
        participation.scene.posts.visible_to(viewer).standing().filter(public_id=public_id).first()
    )
    return (
        f"{load(viewer, participation.draft)}\n\n{quote_of(viewer, post)}".lstrip()
        if post
        else None
    )
