"""Stores what each passage links to, in the transaction that stores the passage."""

from collections.abc import Iterable, Mapping, Sequence

from acts.links.models import Link
from acts.links.targets import NEITHER, Ids, Targets, key_of
from acts.scenes.models import Passage, Post
from kh_site import prose
from kh_site.lands.viewer import Viewer


def index_links(
    writer: Viewer, post: Post, rows: Sequence[Passage], passages: Sequence[prose.Passage]
) -> None:
    """For a new version. A link that the last one had keeps its target, whatever its name is now.

    Names are looked for only among what the writer knows of, so nothing here can tell them more.
    """
    if not (named := {typed for passage in passages for typed in passage.links}):
        return
    known = Targets(writer, post.scene.land_id)
    earlier = Link.objects.filter(passage__post=post, passage__version=post.version - 1)
    held = held_by(earlier) if post.version > 1 else {}
    for typed in named:
        if held.get(key := key_of(typed)) not in known.by_ids and (meant := known.meant_by(typed)):
            held[key] = meant.ids
    store_links(rows, passages, held)


def held_by(links: Iterable[Link]) -> dict[str, Ids]:
    return {link.key: (link.character_id, link.lore_id) for link in links}


def store_links(
    rows: Sequence[Passage], passages: Sequence[prose.Passage], held: Mapping[str, Ids]
) -> None:
    """`held` gives the target of each link by its key."""
    links = []
    for row, passage in zip(rows, passages, strict=True):
        for number, typed in enumerate(passage.links):
            link = Link(passage=row, number=number, typed=typed, key=key_of(typed))
            link.character_id, link.lore_id = held.get(link.key, NEITHER)
            links.append(link)
    Link.objects.bulk_create(links)
