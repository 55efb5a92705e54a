"""The markup that the HTML file and the EPUB share. It is both HTML and well-formed XML."""

from collections.abc import Callable
from html import escape

from django.conf import settings
from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

from acts.chronicle.edition import Edition, Piece
from acts.chronicle.formats.tree import VOID, Element, link_of, parse
from kh_site.pictures.models import Picture

#: Gives the address by which the file shows a picture, or None to name it only.
Placer = Callable[[Picture], str | None]
KEPT = ("class", "tabindex")
#: A chapter's title comes above any heading in a post.
HEADINGS = {"h2": "h3", "h3": "h4"}


def stylesheet() -> str:
    return (settings.ASSETS_DIR / "static/css/book.css").read_text(encoding="utf-8")


class Setter:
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
        for stretch in piece.stretches:
            html: str = self.prose(stretch.html)
            if stretch.private_to is not None:
                label = f'<p class="label">{escape(stretch.label)}</p>'
                html = f'<div class="private">{label}{html}</div>'
            parts.append(html)
        parts += [f'<p class="act"><b>Act</b> {escape(line)}</p>' for line in piece.acts]
        voice = "" if piece.voice is None else f" voice-{piece.voice}"
        return f'<div class="post {piece.kind}{voice}">{"".join(parts)}</div>\n'

    def prose(self, html: str) -> SafeString:
        return mark_safe(self._inside(parse(html)))

    def _inside(self, element: Element) -> str:
        return "".join(
            escape(child, quote=False) if isinstance(child, str) else self._element(child)
            for child in element.children
        )

    def _element(self, element: Element) -> str:
        tag, given = element.tag, element.attributes
        attributes = {name: given[name] for name in KEPT if name in given}
        if tag == "img":
            picture = self.edition.pictures.get(given.get("src", ""))
            alt = given.get("alt") or (picture.alt if picture else "")
            if not (address := picture and self.place(picture)):
                return f'<i class="unshown">[Picture: {escape(alt)}]</i>'
            attributes |= {"src": address, "alt": alt}
        elif tag == "a":
            if not (address := link_of(element)):
                return self._inside(element)
            attributes["href"] = address
        elif tag == "p" and any(getattr(one, "tag", "") == "br" for one in element.children):
            attributes.setdefault("class", "lines")
        elif tag in HEADINGS:
            tag = HEADINGS[tag]
        opening = tag + "".join(f' {name}="{escape(value)}"' for name, value in attributes.items())
        return f"<{opening}/>" if tag in VOID else f"<{opening}>{self._inside(element)}</{tag}>"
