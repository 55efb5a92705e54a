"""One Markdown file. The pictures come last, as references, where they are out of the way."""

from collections.abc import Iterator
from typing import IO

from acts.chronicle.edition import Chapter, Edition, Piece
from acts.chronicle.formats.commonmark import MarkdownWriter, escaped, quoted
from acts.chronicle.formats.pictures import embedded
from acts.chronicle.formats.strict import encoded
from acts.chronicle.templatetags.chronicle import dates, listed, standing
from kh_site.pictures.models import Picture


def write(edition: Edition, file: IO[bytes]) -> None:
    for block in _blocks(edition):
        if block:
            file.write(encoded(f"{block}\n\n"))


def _blocks(edition: Edition) -> Iterator[str]:
    shown: dict[str, Picture] = {}

    def refer(picture: Picture | None) -> str | None:
        if picture is None or not picture.file.storage.exists(str(picture.file.name)):
            return None
        shown[picture.public_id] = picture
        return picture.public_id

    writer = MarkdownWriter(lambda address: refer(edition.pictures.get(address)))
    yield f"# {escaped(edition.title)}"
    yield escaped(f"From {edition.land.name}" if edition.scene else edition.land.premise)
    if edition.writers:
        yield escaped(f"By {listed(edition.writers)}")
    yield f"*{dates(edition.began, edition.ended)}*"
    if edition.land.content_notes:
        yield escaped(f"Content notes: {edition.land.content_notes}")
    if not edition.scene:
        yield writer.blocks(edition.land.description_html)
    if edition.cast:
        yield "## The cast"
    for one in edition.cast:
        yield f"### {escaped(one.name)}"
        if edition.with_pictures and (key := refer(one.portrait)):
            yield f"![{escaped(one.name)}][{key}]"
        yield f"*{escaped(standing(one))}*"
        yield escaped(one.tagline)
        yield writer.blocks(edition.descriptions.get(one.pk, ""))
    for at, part in enumerate(edition.parts):
        if part.name:
            yield f"# {part.label}: {escaped(part.name)}"
        elif at:
            # Without a heading, these would fall under the part before.
            yield "# Interlude" if at + 1 < len(edition.parts) else "# Other chapters"
        for chapter in part.chapters:
            yield from _chapter(edition, chapter, writer)
    for key, picture in shown.items():
        yield f"[{key}]: {embedded(picture)}"


def _chapter(edition: Edition, chapter: Chapter, writer: MarkdownWriter) -> Iterator[str]:
    yield f"## {escaped(': '.join(filter(None, [chapter.label, chapter.scene.title])))}"
    private = "Private · " if chapter.scene.is_private else ""
    yield f"*{private}{dates(chapter.began, chapter.ended)}*"
    for batch in edition.batches(chapter):
        for piece in batch:
            yield from _piece(piece, writer)


def _piece(piece: Piece, writer: MarkdownWriter) -> Iterator[str]:
    if piece.passages:
        yield f"### {escaped(piece.byline or 'Narration')}"
    for passage in piece.passages:
        text = writer.blocks(passage.html)
        is_open = passage.private_to is None
        yield text if is_open else quoted(f"**{escaped(passage.label)}**\n\n{text}")
    for line in piece.acts:
        yield quoted(f"**Act** {escaped(line)}")
