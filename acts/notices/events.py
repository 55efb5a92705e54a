"""What the write functions tell the notices, inside their own transaction."""

from acts.scenes.models import Order, Post


def post_added(post: Post) -> None:
    """A post of any kind is stored whole: its order, or the orders that it answers, too."""


def post_edited(post: Post, *, resent: bool) -> None:
    """`resent` says that it is a returned order, now waiting again."""


def order_returned(order: Order) -> None:
    pass


def result_retracted(result: Post) -> None:
    pass
