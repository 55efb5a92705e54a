"""An order that came with a Character. Its new Player rewrites the open text, and no secret."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError

from acts.scenes.models import Post
from kh_site import prose
from kh_site.lands.viewer import Viewer


def is_inherited(viewer: Viewer, post: Post) -> bool:
    is_own = viewer.user is not None and viewer.user.pk == post.author_id
    return post.kind == Post.Kind.ORDER and not is_own


def source_to_edit(viewer: Viewer, post: Post) -> str:
    """What the editor's box starts with, for someone who `may_edit` the post."""
    if not is_inherited(viewer, post):
        return post.source()
    opened = post.passages.filter(is_current=True, is_private=False)
    return "\n\n".join(opened.values_list("source", flat=True))


def refuse_new_secrets(post: Post, passages: Sequence[prose.Passage]) -> None:
    if any(passage.audience is not None for passage in passages):
        cause = f"{post.author} wrote this order, and would read a private passage added to it."
        raise ValidationError({"body": f"{cause} Send the secret in an order of your own."})


def with_its_secrets(post: Post, body: str) -> tuple[str, list[prose.Passage]]:
    """The text with the post's private passages after it, and those passages.

    They are not parsed again, so nothing that is typed can open one, and no refusal can quote one.
    """
    rows = post.passages.filter(is_current=True, is_private=True)
    sources, kept = [body], []
    for row in rows.prefetch_related("audience", "mentions", "pictures", "links"):
        names = ", ".join(one.name for one in row.audience.all())
        tag, value = ("language", row.language) if row.language else ("private", names)
        sources.append(f"[{tag}{value and '='}{value}]{row.source}[/{tag}]")
        kept.append(
            prose.Passage(
                source=row.source,
                html=row.html,
                story_html=row.story_html,
                text=row.text,
                audience=frozenset(one.pk for one in row.audience.all()),
                mentions=frozenset(one.pk for one in row.mentions.all()),
                pictures=frozenset(one.public_id for one in row.pictures.all()),
                ooc=tuple(row.ooc),
                links=tuple(link.typed for link in row.links.all()),
                language=row.language,
            )
        )
    return "\n\n".join(sources), kept
