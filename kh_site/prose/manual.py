"""The site's own help pages, which are ordinary Markdown."""

import re
from collections import Counter

from markdown_it import MarkdownIt

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])


def render_manual(markdown: str) -> str:
    """HTML with tables, and with the ids that GitHub gives headings, so links work in both."""
    tokens = _MARKDOWN.parse(markdown)
    counts: Counter[str] = Counter()
    for at, token in enumerate(tokens):
        if token.type == "heading_open":
            words = "".join(child.content for child in tokens[at + 1].children or [])
            slug = re.sub(r"[^\w -]", "", words.lower()).replace(" ", "-")
            token.attrSet("id", f"{slug}-{counts[slug]}" if counts[slug] else slug)
            counts[slug] += 1
        elif style := token.attrs.pop("style", None):
            # The content security policy allows no inline style.
            token.attrSet("class", str(style).replace("text-align:", "align-"))
    html: str = _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})
    # What scrolls sideways on a phone must be in reach of the keyboard.
    html = html.replace("<table>", '<div class="scrolls" tabindex="0"><table>')
    return html.replace("</table>", "</table></div>").replace("<pre>", '<pre tabindex="0">')
