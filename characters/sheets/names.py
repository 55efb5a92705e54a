"""Checks on a Character's name. Private tags find readers by name, so each must be distinct."""

import unicodedata

from kh_site.prose.names import fold, means_the_creators

NAME_LIMIT = 60
#: These end a name, or part two names, inside a tag or a mention.
MARKS = ',;[]=@|`<>"“”„«»'


def fault_in(name: str) -> str | None:
    """Why no Character can have this name, whoever else is in the Land."""
    if not any(letter.isalnum() for letter in name):
        return "A name needs a letter or a digit."
    for letter in unicodedata.normalize("NFKC", name):
        if letter in MARKS:
            return f"A name cannot hold the mark {letter} because it is typed in private tags."
    if means_the_creators(name) or fold(name) == "everyone":
        return f"A passage private to “{name}” would seem to be for someone else. Choose another."
    return None
