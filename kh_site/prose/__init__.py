"""Turns what a writer typed into passages, each with one audience.

Secrets are cut out first (`secrets`), so nothing later can let one through, and a mistyped one is
refused (`malformed_tags`, `labels`, `unknown_tags`). Each remaining text goes through `tokens`,
`pairing`, `blocks` and `runs` to a `tree`, which is written out as HTML (`drawing`), as plain text
(`tree`) and as markup for quoting (`markup`). A link to a Character or lore page is left for
each reader's page to fill in (`page_links`). `arranging` puts the passages in order, and
`insertions` finds the place in its sentence that a secret's readers see it in.
"""

from kh_site.prose.insertions import Insertion
from kh_site.prose.languages import LANGUAGE_LIMIT, has_foreign_words
from kh_site.prose.limits import NESTING_LIMIT, POST_LIMIT, SECRETS_LIMIT, ProseError
from kh_site.prose.manual import render_manual
from kh_site.prose.markup import picture_markup, quote
from kh_site.prose.page_links import fill_links, has_links, without_links
from kh_site.prose.passage import Passage
from kh_site.prose.passages import parse, parse_again, render
from kh_site.prose.plain import for_mail, to_text
from kh_site.prose.speech import has_npc_lines

#: Raise it whenever a text would be drawn differently, and a job redraws the older passages.
RENDERER_VERSION = 3
