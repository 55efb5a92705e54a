"""One HTML file with its pictures and type inside it, to read or to print."""

import re
from typing import IO

from django.conf import settings

from acts.chronicle.edition import Edition
from acts.chronicle.formats.pictures import data_address, embedded
from acts.chronicle.formats.strict import encoded
from acts.chronicle.formats.xhtml import XhtmlWriter, stylesheet
from kh_site.pictures.models import Picture


def write(edition: Edition, file: IO[bytes]) -> None:
    shown: set[int] = set()

    def place(picture: Picture) -> str | None:
        # Each showing would be another whole copy, so later ones are only named.
        is_new = picture.pk not in shown
        shown.add(picture.pk)
        return embedded(picture) if is_new else None

    writer = XhtmlWriter(edition, place)
    file.write(encoded(writer.page("book/start.html", styles=_fonts() + stylesheet())))
    file.write(encoded(writer.title_page()))
    if len(edition.chapters) > 1:
        file.write(encoded(writer.page("book/contents.html")))
    file.write(encoded(writer.cast()))
    for part in edition.parts:
        if part.name:
            file.write(encoded(writer.page("book/part.html", part=part)))
        for chapter in part.chapters:
            heading = writer.page("book/heading.html", chapter=chapter)
            file.write(encoded(f'<section class="chapter" id="chapter-{chapter.number}">{heading}'))
            for batch in edition.batches(chapter):
                for piece in batch:
                    file.write(encoded(writer.piece(piece)))
            file.write(b"</section>\n")
    file.write(b"</main>\n</body>\n</html>\n")


def _fonts() -> str:
    """The site's own @font-face rules, each with its file inside it."""
    static = settings.ASSETS_DIR / "static"
    tokens = (static / "css/tokens.css").read_text(encoding="utf-8")
    return re.sub(
        r"\.\./(fonts/[\w.-]+)",
        lambda found: data_address((static / found[1]).read_bytes(), "font/woff2"),
        "\n".join(re.findall(r"@font-face \{.*?\}", tokens, flags=re.S)),
    )
