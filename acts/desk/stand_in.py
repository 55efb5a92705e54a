"""What the form for an absent Player's order rests on."""

from django.http import QueryDict

from acts.scenes.models import Post, Scene
from acts.scenes.thread import from_cursor, to_cursor
from acts.scenes.writes.drafts import check_still_private
from characters.sheets.models import Character
from kh_site.web.versions import Stale, shown_in


def last_order(scene: Scene, character: Character) -> str:
    """The version to show as `last-order`."""
    last = (
        scene.posts.filter(kind=Post.Kind.ORDER, character=character).order_by("posted_at").last()
    )
    return to_cursor(last.posted_at if last else scene.opened_at)


def check_stand_in(scene: Scene, character: Character, sent: QueryDict) -> None:
    """Stop once for an order since the form was opened: its Player's, or this very one."""
    shown = shown_in(sent)
    check_still_private(scene, shown)
    if since := from_cursor(shown.get("last-order")):
        orders = scene.posts.standing().filter(kind=Post.Kind.ORDER, character=character)
        if arrived := orders.filter(posted_at__gt=since).order_by("posted_at").last():
            raise Stale(
                f"Not sent: an order for {character} by {arrived.author} has arrived since you "
                "opened this. Send again to add yours as another.",
                now=arrived.source(),
            )
