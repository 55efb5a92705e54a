"""What becomes of the Creators' drafts about an order, and of a text begun for fewer readers."""

from collections.abc import Iterable, Mapping

from django.db import transaction

from acts.scenes.models import Order, Scene
from acts.scenes.writes.posting import lock
from kh_site.accounts.models import User
from kh_site.drafts.restoring import AUDIENCE
from kh_site.drafts.writes import close_drafts
from kh_site.web.versions import Stale

#: The desk's forms for one order: its panel, a return note and an answer.
ORDER_FORMS = ("roll", "return", "answer")


def close_drafts_about(scene: Scene, orders: Iterable[Order]) -> None:
    """Call it when orders leave the queue."""
    ids = [f"{scene.public_id}{order.post.public_id}" for order in orders]
    if keys := [f"{kind}:{about}" for kind in ORDER_FORMS for about in ids]:
        close_drafts(writers=User.objects.filter(memberships__land=scene.land_id), keys=keys)


def check_still_private(scene: Scene, shown: Mapping[str, str]) -> None:
    """Stop, once, a text that was begun while its scene was private."""
    if shown.get(AUDIENCE) != "private":
        return
    with transaction.atomic():
        lock(scene)
    if not scene.is_private:
        raise Stale(
            "Not sent yet: this scene was private when you began, and is now open to everyone "
            "who can read the Land. Check your text, then send again."
        )
