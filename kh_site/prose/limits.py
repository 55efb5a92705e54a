POST_LIMIT = 50_000
#: Quotes, spoilers, colours and the like, one inside another.
NESTING_LIMIT = 20
#: Private passages in one post.
SECRETS_LIMIT = 100
#: Characters and lore pages that one post links to.
LINKS_LIMIT = 1_000


class ProseError(ValueError):
    """The text cannot be posted as it is. The message names the cause."""


def refusal(text: str, at: int, cause: str) -> ProseError:
    """A refusal that says where to look."""
    line = text.count("\n", 0, at) + 1
    return ProseError(f"Line {line}: {cause}" if "\n" in text else cause)
