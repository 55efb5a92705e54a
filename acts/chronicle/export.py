"""Writes a chronicle to a file, in one of the formats."""

from collections.abc import Callable
from tempfile import TemporaryFile
from typing import IO, NamedTuple

from django.conf import settings
from django.utils import timezone

from acts.chronicle.edition import Edition
from acts.chronicle.formats import epub, html, markdown


class Format(NamedTuple):
    write: Callable[[Edition, IO[bytes]], None]
    media_type: str
    label: str


#: By the ending of the file's name.
FORMATS = {
    "epub": Format(epub.write, "application/epub+zip", "EPUB, for a phone or an e-reader"),
    "html": Format(html.write, "text/html; charset=utf-8", "One web page, to print or save as PDF"),
    "md": Format(markdown.write, "text/markdown; charset=utf-8", "Markdown, to edit"),
}


def write_export(edition: Edition, format: str) -> IO[bytes]:
    """A temporary file, open at its start. Closing it removes it."""
    # Beside the site's data, since the system's own temporary folder may be held in memory.
    file = TemporaryFile(dir=settings.DATA_DIR)  # noqa: SIM115
    reader = edition.viewer.user
    with timezone.override(reader.time_zone if reader else None):
        FORMATS[format].write(edition, file)
    file.seek(0)
    return file
