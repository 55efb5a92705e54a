from collections.abc import Sequence

from acts.scenes.models import Passage, Post


def index_post(post: Post, passages: Sequence[Passage]) -> None:
    """Called with the passages of each new version, in the transaction that stores them."""
