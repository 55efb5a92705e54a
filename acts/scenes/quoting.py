"""Quoting takes a post's open passages only, whoever quotes it."""

from acts.scenes.models import Passage, Post
from acts.scenes.participation import Participation
from kh_site import prose
from kh_site.drafts.models import drafts_in
from kh_site.lands.viewer import Viewer


def quote_of(viewer: Viewer, post: Post) -> str:
    passages = Passage.objects.visible_to(viewer).filter(post=post, is_private=False)
    sources = list(passages.values_list("source", flat=True))
    return prose.quote(post.byline, sources) if sources else ""


def with_quote(viewer: Viewer, participation: Participation, public_id: str | None) -> str | None:
    """The writer's draft with a quotation added, unless it had this one added before a reload."""
    if not (viewer.owner and public_id and public_id.isalnum()):
        return None
    posts = participation.scene.posts.visible_to(viewer).standing()
    post = posts.filter(public_id=public_id).first()
    draft = next(iter(drafts_in(viewer.owner, participation.draft)), None)
    if post is None or (draft and draft.text and (draft.fields or {}).get("quoted") == [public_id]):
        return None
    return f"{draft.text if draft else ''}\n\n{quote_of(viewer, post)}".lstrip()
