"""The demo, played into being through the real write functions."""

from django.db import transaction

from acts.demo import (
    banner_of_saltmere,
    care,
    cast,
    desk,
    fight,
    krendel_land,
    links,
    lore_and_talk,
    map_of_saltmere,
    precedents,
    preparing,
    sharing,
    sheets,
    silent_bell,
    talk,
    tide_gate,
    turns,
    viviiix_land,
)
from acts.demo.stage import Stage
from acts.scenes.models import Scene
from acts.scenes.unread import mark_read
from kh_site.jobs.outbox import Lane
from kh_site.jobs.runner import drain
from kh_site.lands.viewer import Viewer

#: Each has `add(stage)`, and may use what those before it made.
PARTS = [
    cast,
    sheets,
    precedents,
    silent_bell,
    tide_gate,
    lore_and_talk,
    map_of_saltmere,
    banner_of_saltmere,
    links,
    desk,
    preparing,
    sharing,
    krendel_land,
    viviiix_land,
    fight,
    care,
    talk,
    turns,
]


@transaction.atomic
def build_demo() -> None:
    with Stage() as stage:
        for part in PARTS:
            stage.go_back(days=14)
            part.add(stage)
    drain(Lane.QUICK)
    _catch_up()


def _catch_up() -> None:
    """Everyone has read all that is over, and each scene in play up to their own last post."""
    for scene in Scene.objects.all():
        for membership in scene.land.memberships.select_related("user"):
            viewer = Viewer(membership.user)
            posts = scene.posts.visible_to(viewer)
            if scene.is_story and not scene.closed_at:
                posts = posts.filter(author=membership.user)
            if last := posts.order_by("posted_at").last():
                mark_read(viewer, scene, since=None, until=last.posted_at)
