"""The versions of posts. Their passages, links and search entries are made afresh from the text."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any

from django.db import transaction

from acts.land_files.texts import draw_version, names_shown
from acts.land_format.ids import Export, Import
from acts.land_format.shapes import (
    Flag,
    Line,
    ListOf,
    MapOf,
    Maybe,
    Prose,
    Record,
    Ref,
    Whole,
    require,
)
from acts.land_format.table import Table, Values
from acts.links.index import store_links
from acts.links.models import Link
from acts.links.targets import Ids, key_of
from acts.scenes.models import Passage, Post, Revision
from acts.scenes.writes.old_posts import BATCH_POSTS
from acts.scenes.writes.passages import create_passages, passage_rows, store_references
from acts.search.index import index_passages
from characters.sheets.models import VOICES
from kh_site.lands.models import Land
from kh_site.prose import LANGUAGE_LIMIT

CHARACTERS = ListOf(Ref("characters"))
LINK = Record(
    {"typed": Line(), "character": Maybe(Ref("characters")), "lore": Maybe(Ref("scenes"))},
    check=lambda link: require(not (link["character"] and link["lore"]), "it leads to two rows"),
)
PASSAGE = Record(
    {
        "markup": Prose(),
        "readers": Maybe(CHARACTERS),
        "mentions": CHARACTERS,
        "links": ListOf(LINK, most=10_000),
        "language": Line(LANGUAGE_LIMIT),
    },
    optional=["language"],
)


class Versions(Table):
    batch = BATCH_POSTS

    def lines(self, export: Export) -> Iterator[Values]:
        revisions = self.rows_to_export(export).iterator(self.batch)
        while some := list(islice(revisions, self.batch)):
            passages = Passage.objects.filter(
                post__in={one.post_id for one in some}, version__in={one.version for one in some}
            )
            drawn = _grouped(passages.values_list("post", "version", "is_sealed", "html"), 2)
            stated = _stated(passages)
            for one in some:
                key = one.post_id, one.version
                mentions, voices = names_shown("".join(html for _, html in drawn[key]))
                more = {
                    "is_sealed": any(is_sealed for is_sealed, _ in drawn[key]),
                    "mentions": mentions,
                    "voices": voices,
                    "passages": stated[key],
                }
                yield self.record.write(self.values_of(one) | more, export)

    def check(self, line: Any, run: Import) -> None:
        super().check(line, run)
        require(line["passages"], "it has no passage")

    def store(self, lines: Sequence[Values], run: Import) -> None:
        read = [self.record.read(line, run) for line in lines]
        posts = Post.objects.only("version").in_bulk({one["post"] for one in read})
        drawn = [draw_version(one, run) for one in read]
        made = [
            passage_rows(posts[one["post"]], one["version"], its, is_sealed=one["is_sealed"])
            for one, its in zip(read, drawn, strict=True)
        ]
        rows, passages = list(chain(*made)), list(chain(*drawn))
        shown = {public_id for passage in passages for public_id in passage.pictures}
        pictures = run.land.pictures.only("public_id", "land").in_bulk(
            shown, field_name="public_id"
        )
        with transaction.atomic():
            self.insert([self.new_row(one, run) for one in read])
            create_passages(rows)
            store_references(rows, passages, pictures)
            for one, its_rows, its_passages in zip(read, made, drawn, strict=True):
                store_links(its_rows, its_passages, _targets(one))
            index_passages(row for row in rows if row.is_current)
            opened = {row.post_id for row in rows if row.is_current and not row.is_private}
            Post.objects.filter(pk__in=opened).update(is_open=True)

    def discard(self, land: Land) -> None:
        """They go with their posts."""


def _grouped(rows: Any, width: int) -> dict[Any, list[Any]]:
    """The rest of each row, by its first `width` values."""
    found = defaultdict(list)
    for row in rows:
        found[row[:width]].append(row[width:])
    return found


def _stated(passages: Any) -> dict[tuple[int, int], list[Values]]:
    """Each passage as the file states it, by post and version."""
    readers, mentions = (
        _grouped(joined.filter(passage__in=passages).values_list("passage", "character"), 1)
        for joined in (Passage.audience.through.objects, Passage.mentions.through.objects)
    )
    named = Link.objects.filter(passage__in=passages)
    links = _grouped(named.values_list("passage", *LINK.parts), 1)
    found = defaultdict(list)
    for pk, post, version, markup, is_private, language in passages.values_list(
        "pk", "post", "version", "source", "is_private", "language"
    ):
        found[post, version].append(
            {
                "markup": markup,
                "readers": sorted(one for (one,) in readers[pk,]) if is_private else None,
                "mentions": sorted(one for (one,) in mentions[pk,]),
                "links": [dict(zip(LINK.parts, link, strict=True)) for link in links[pk,]],
            }
            | ({"language": language} if language else {})
        )
    return found


def _targets(version: Values) -> dict[str, Ids]:
    links = (link for passage in version["passages"] for link in passage["links"])
    return {key_of(link["typed"]): (link["character"], link["lore"]) for link in links}


VERSIONS = Versions(
    "versions",
    Revision,
    "post__scene__land",
    "post version text=source written_by written_at",
    {
        "version": Whole(1),
        "is_sealed": Flag(),
        "mentions": ListOf(Line()),
        "voices": MapOf(Line(2_000), Whole(0, VOICES - 1)),
        "passages": ListOf(PASSAGE),
    },
)
