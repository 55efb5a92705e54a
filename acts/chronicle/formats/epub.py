"""EPUB 3, with the older table of contents too, which some readers still need."""

import uuid
from collections.abc import Iterator
from datetime import UTC
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from acts.chronicle.edition import Chapter, Edition, Part
from acts.chronicle.formats import pictures
from acts.chronicle.formats.strict import encoded
from acts.chronicle.formats.xhtml import XhtmlWriter, stylesheet
from kh_site.pictures.models import Picture

#: In characters. Small readers stall on a long file, so a long chapter is several.
PAGE_SIZE = 150_000
XHTML = "application/xhtml+xml"


def write(edition: Edition, file: IO[bytes]) -> None:
    with ZipFile(file, "w") as archive:
        _Package(edition, archive).write()


class _Package:
    def __init__(self, edition: Edition, archive: ZipFile) -> None:
        self.edition, self.archive = edition, archive
        self.writer = XhtmlWriter(edition, self._place)
        #: The media type of each file, with the pages in reading order.
        self.files: dict[str, str] = {}
        self.placed: dict[int, str] = {}

    def write(self) -> None:
        book, page = self.edition, self.writer.page
        self._store("mimetype", b"application/epub+zip", ZIP_STORED)
        self._store("META-INF/container.xml", encoded(page("epub/container.xml")))
        self._add("book.css", "text/css", stylesheet().encode())
        self._add_page("title.xhtml", book.title, self.writer.title_page())
        cast = self.writer.cast()
        self._add_page("nav.xhtml", "Contents", page("epub/nav.xhtml"))
        if cast:
            self._add_page("cast.xhtml", "The cast", cast)
        for part in book.parts:
            self._add_part(part)
        subject = f"{book.land.founded_at.timestamp()} {book.scene and book.scene.public_id}"
        identifier = uuid.uuid5(uuid.NAMESPACE_URL, f"{book.land.slug} {subject}").urn
        package = page(
            "epub/package.opf",
            identifier=identifier,
            modified=f"{book.ended.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}",
            files=self.files.items(),
        )
        contents = page("epub/toc.ncx", identifier=identifier)
        self._store("book/toc.ncx", encoded(contents))
        self._store("book/package.opf", encoded(package))

    def _add_part(self, part: Part) -> None:
        if part.name:
            heading = self.writer.page("book/part.html", part=part)
            self._add_page(f"part-{part.number}.xhtml", part.name, heading)
        for chapter in part.chapters:
            for number, body in enumerate(self._pages(chapter), 1):
                name = f"chapter-{chapter.number}-{number}.xhtml"
                body = f'<section class="chapter">{body}</section>'
                self._add_page(name, chapter.scene.title, body)

    def _pages(self, chapter: Chapter) -> Iterator[str]:
        parts, size = [self.writer.page("book/heading.html", chapter=chapter)], 0
        for batch in self.edition.batches(chapter):
            for piece in batch:
                if size > PAGE_SIZE:
                    yield "".join(parts)
                    parts, size = [], 0
                parts.append(self.writer.piece(piece))
                size += len(parts[-1])
        yield "".join(parts)

    def _place(self, picture: Picture) -> str | None:
        if picture.pk not in self.placed and (stored := pictures.content(picture)):
            data, kind = pictures.for_e_readers(stored)
            self.placed[picture.pk] = f"pictures/{picture.public_id}.{kind}"
            self._add(self.placed[picture.pk], f"image/{kind}", data)
        return self.placed.get(picture.pk)

    def _add_page(self, name: str, title: str, body: str) -> None:
        self._add(name, XHTML, encoded(self.writer.page("epub/page.xhtml", title=title, body=body)))

    def _add(self, name: str, kind: str, data: bytes) -> None:
        self.files[name] = kind
        self._store(f"book/{name}", data, ZIP_STORED if kind.startswith("image") else ZIP_DEFLATED)

    def _store(self, name: str, data: bytes, compression: int = ZIP_DEFLATED) -> None:
        # Undated, so that the same story always gives the same file.
        entry = ZipInfo(name)
        entry.external_attr = 0o644 << 16
        self.archive.writestr(entry, data, compression)
