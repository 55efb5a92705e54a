"""Stores parsed passages as rows, for new posts, edits, redrawing and imports alike."""

from collections.abc import Mapping, Sequence

from acts.scenes.models import Passage, Post
from kh_site import prose
from kh_site.pictures.models import Picture


def store_passages(
    post: Post,
    version: int,
    passages: Sequence[prose.Passage],
    pictures: dict[str, Picture],
    *,
    is_sealed: bool = False,
) -> list[Passage]:
    """Of the pictures that they show, those in `pictures` come within their readers' reach."""
    rows = passage_rows(post, version, passages, is_sealed=is_sealed)
    for row in rows:
        row.save()
    store_references(rows, passages, pictures)
    return rows


def passage_rows(
    post: Post, version: int, passages: Sequence[prose.Passage], *, is_sealed: bool = False
) -> list[Passage]:
    """Not yet saved."""
    return [
        Passage(
            post=post,
            version=version,
            position=position,
            is_current=version == post.version,
            is_private=passage.audience is not None,
            language=passage.language,
            insertions=passage.insertion and [passage.insertion, passage.story_insertion],
            is_sealed=is_sealed,
            renderer=prose.RENDERER_VERSION,
            html=passage.html,
            story_html=passage.story_html,
            text=passage.text,
            source=passage.source,
            ooc=list(passage.ooc),
        )
        for position, passage in enumerate(passages)
    ]


def create_passages(rows: list[Passage]) -> None:
    Passage.objects.bulk_create(rows)
    if rows and rows[0].pk is None:  # SQLite before 3.35 returns no ids
        stored = Passage.objects.filter(post__in={row.post_id for row in rows})
        ids = {at[1:]: at[0] for at in stored.values_list("pk", "post", "version", "position")}
        for row in rows:
            row.pk = ids[row.post_id, row.version, row.position]


def store_references(
    rows: Sequence[Passage], passages: Sequence[prose.Passage], pictures: Mapping[str, Picture]
) -> None:
    """The audience, the mentions and the pictures of each new row."""
    audience, mentions = Passage.audience.through, Passage.mentions.through
    shown = Passage.pictures.through
    pairs = [(row.pk, passage) for row, passage in zip(rows, passages, strict=True)]
    audience.objects.bulk_create(
        audience(passage_id=pk, character_id=named)
        for pk, passage in pairs
        for named in passage.audience or ()
    )
    mentions.objects.bulk_create(
        mentions(passage_id=pk, character_id=named)
        for pk, passage in pairs
        for named in passage.mentions
    )
    shown.objects.bulk_create(
        shown(passage_id=pk, picture_id=pictures[public_id].pk)
        for pk, passage in pairs
        for public_id in passage.pictures & pictures.keys()
    )
