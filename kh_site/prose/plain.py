"""Stored HTML for places that cannot fold anything: mail, notices and search snippets."""

import re
from html import escape
from html.parser import HTMLParser

Attributes = list[tuple[str, str | None]]

_BLOCKS = {"p", "h2", "h3", "ul", "pre", "blockquote", "details", "summary", "div"}


def fold_spoilers(html: str) -> str:
    """The HTML with each spoiler's words taken out, and "[Spoiler]" or its title in their place."""
    if 'class="spoiler"' not in html:
        return html
    folder = _Folder()
    folder.feed(html)
    folder.close()
    return "".join(folder.kept)


def to_text(html: str, *, unfold: bool = False) -> str:
    """Plain text with a blank line between paragraphs. Spoilers stay out, unless `unfold`."""
    reader = _Reader()
    reader.feed(html if unfold else fold_spoilers(html))
    reader.close()
    return re.sub(r"\n{3,}", "\n\n", "".join(reader.kept)).strip()


class _Folder(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.kept: list[str] = []
        #: The element of the spoiler being left out, and how many of its kind are open.
        self.folding, self.depth = "", 0
        self.title, self.in_title = "", False

    def handle_starttag(self, tag: str, attrs: Attributes) -> None:
        if self.depth:
            self.depth += tag == self.folding
            self.in_title = tag == "summary" and self.folding == "details" and self.depth == 1
        elif ("class", "spoiler") in attrs:
            self.folding, self.depth, self.title = tag, 1, ""
        else:
            self.kept.append(self.get_starttag_text() or "")

    def handle_endtag(self, tag: str) -> None:
        self.in_title = False
        if not self.depth:
            self.kept.append(f"</{tag}>")
            return
        self.depth -= tag == self.folding
        if not self.depth:
            label = "[Spoiler]" if self.title in ("", "Spoiler") else f"[Spoiler: {self.title}]"
            self.kept.append(f"<p>{label}</p>" if tag == "details" else label)

    def handle_data(self, data: str) -> None:
        if self.in_title:
            self.title += escape(data, quote=False)
        elif not self.depth:
            self.kept.append(escape(data, quote=False))


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.kept: list[str] = []

    def handle_starttag(self, tag: str, attrs: Attributes) -> None:
        if tag == "img":
            self.kept.append(f"[Picture: {dict(attrs).get('alt')}]")
        elif tag in _BLOCKS:
            self.kept.append("\n\n")
        else:
            self.kept.append({"br": "\n", "li": "\n• ", "hr": "\n\n* * *\n\n"}.get(tag, ""))

    def handle_endtag(self, tag: str) -> None:
        if tag in _BLOCKS:
            self.kept.append("\n\n")

    def handle_data(self, data: str) -> None:
        self.kept.append(data)
