"""The anonymous "please pause this". Nothing here may treat the one who asks differently."""

from datetime import timedelta

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.urls import reverse

from acts.care.models import Pause
from acts.notices.sending import notify_creators, settle
from acts.scenes.models import Scene
from acts.scenes.writes import lock
from kh_site import clock
from kh_site.accounts.models import User
from kh_site.lands.access import require_active_creator, require_creator, require_member
from kh_site.moderation.log import record

#: For a scene, since counting for each person would mean remembering who asked.
PAUSES_PER_HOUR = 30


@transaction.atomic
def ask_for_pause(*, actor: User, scene: Scene, note: str = "") -> None:
    viewer = require_member(actor, scene.land)
    if not Scene.objects.visible_to(viewer).filter(pk=scene.pk).exists():
        raise PermissionDenied("You have no Character here.")
    require_active_creator(scene.land, "You can report a post to the Administrator.")
    lock(scene)
    lately = scene.pauses.waiting().filter(asked_at__gt=clock.now() - timedelta(hours=1))
    if lately.count() >= PAUSES_PER_HOUR:
        raise ValidationError(
            f"The Creators have been asked {PAUSES_PER_HOUR} times within an hour to pause this, "
            "which is this site’s limit. Send your note later, or report a post."
        )
    Pause.objects.create(scene=scene, note=note)
    # A Creator who asks is told too, or the missing notice would name them.
    notify_creators(
        land=scene.land,
        title=f"Someone asks you to pause {scene}",
        url=reverse("care", args=[scene.land.slug]),
        key=_notice_key(scene),
    )


@transaction.atomic
def heed_pause(*, actor: User, pause: Pause) -> None:
    scene = pause.scene
    require_creator(actor, scene.land)
    lock(scene)
    if scene.pauses.waiting().filter(pk=pause.pk).update(heeded_at=clock.now()):
        action = f"dealt with a request to pause “{scene}”"
        record(actor=actor, action=action, land=scene.land, link=scene.get_absolute_url())
    if not scene.pauses.waiting().exists():
        settle(_notice_key(scene))


def _notice_key(scene: Scene) -> str:
    return f"pause:{scene.pk}"
