"""The markup that the HTML file and the EPUB share. It is both HTML and well-formed XML."""

from collections.abc import Callable
from html import escape

from django.conf import settings
from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

from acts.chronicle.edition import Edition, Piece
from acts.chronicle.formats.strict import link_of
from kh_site.pictures.models import Picture
from kh_site.prose.elements import Element, read_html

#: Gives the address by which the file shows a picture, or None to name it only.
Placer = Callable[[Picture], str | None]
KEPT = ("class", "tabindex", "dir", "type", "title")
#: A chapter's title comes above any heading in a post.
HEADINGS = {"h2": "h3", "h3": "h4"}


def stylesheet() -> str:
    return (settings.ASSETS_DIR / "static/css/book.css").read_text(encoding="utf-8")


class XhtmlWriter:
    def __init__(self, edition: Edition, place: Placer) -> None:
        self.edition, self.place = edition, place

    def page(self, name: str, **context: object) -> str:
        return render_to_string(f"acts/chronicle/{name}", {"book": self.edition, **context})

    def title_page(self) -> str:
        about = "" if self.edition.scene else self.prose(self.edition.land.description_html)
        return self.page("book/title.html", about=about)

    def cast(self) -> str:
        with_pictures = self.edition.with_pictures
        cast = [
            (
                one,
                self.place(one.portrait) if with_pictures and one.portrait else None,
                self.prose(self.edition.descriptions.get(one.pk, "")),
            )
            for one in self.edition.cast
        ]
        return self.page("book/cast.html", cast=cast) if cast else ""

    def piece(self, piece: Piece) -> str:
        parts = [f'<p class="byline">{escape(piece.byline)}</p>'] if piece.byline else []
        for passage in piece.passages:
            html: str = self.prose(passage.html)
            if passage.private_to is not None:
                label = f'<p class="label">{escape(passage.label)}</p>'
                html = f'<div class="private">{label}{html}</div>'
            parts.append(html)
        parts += [f'<p class="act"><b>Act</b> {escape(line)}</p>' for line in piece.acts]
        voice = "" if piece.voice is None else f" voice-{piece.voice}"
        return f'<div class="post {piece.kind}{voice}">{"".join(parts)}</div>\n'

    def prose(self, html: str) -> SafeString:
        return mark_safe(self._for_book(read_html(html)).html)

    def _for_book(self, element: Element) -> Element:
        tag, given = element.tag, element.attributes
        attributes = {name: given[name] for name in KEPT if name in given}
        if tag == "img":
            picture = self.edition.pictures.get(given.get("src", ""))
            alt = given.get("alt") or (picture.alt if picture else "")
            if not (address := picture and self.place(picture)):
                return Element("i", {"class": "unshown"}, [f"[Picture: {alt}]"])
            attributes |= {"src": address, "alt": alt}
        elif tag == "a":
            address = link_of(element)
            tag, attributes["href"] = "a" if address else "", address or ""
        elif tag == "p" and any(getattr(one, "tag", "") == "br" for one in element.children):
            attributes.setdefault("class", "lines")
        children = [
            one if isinstance(one, str) else self._for_book(one) for one in element.children
        ]
        return Element(HEADINGS.get(tag, tag), attributes, children)
