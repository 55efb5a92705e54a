"""Following and muting a scene or a thread."""

from django.core.exceptions import PermissionDenied
from django.db import models, transaction

from acts.notices.models import Following, Notice
from acts.scenes.models import Scene
from kh_site.accounts.models import User
from kh_site.lands.access import require_member


class Level(models.TextChoices):
    FOLLOW = "follow", "Follow: tell me of every post"
    USUAL = "usual", "As usual: tell me of what is meant for me"
    MUTE = "mute", "Mute: tell me only if I am mentioned, nudged or asked to rewrite"


#: What muting keeps from its reader.
MUTED = (Notice.Kind.ORDER, Notice.Kind.RESULT, Notice.Kind.POST)


def levels_in(scene: Scene) -> dict[int, Level]:
    """By user, for those whose level is not the usual. A private thread's members follow it."""
    members = scene.members.values_list("user", flat=True) if scene.is_private else ()
    chosen = scene.followings.values_list("user", "is_muted")
    return dict.fromkeys(members, Level.FOLLOW) | {
        user: Level.MUTE if is_muted else Level.FOLLOW for user, is_muted in chosen
    }


@transaction.atomic
def choose_level(*, actor: User, scene: Scene, level: str) -> None:
    viewer = require_member(actor, scene.land)
    if not Scene.objects.visible_to(viewer).filter(pk=scene.pk).exists():
        raise PermissionDenied("You can follow only what you can read.")
    if level == Level.USUAL:
        Following.objects.filter(user=actor, scene=scene).delete()
        return
    defaults = {"is_muted": level == Level.MUTE}
    Following.objects.update_or_create(user=actor, scene=scene, defaults=defaults)
    if level == Level.MUTE:
        actor.notices.filter(scene=scene, kind__in=MUTED).settle()
