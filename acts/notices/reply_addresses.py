"""Where a mail's reader may reply to, and what their reply would become."""

from typing import NamedTuple

from django.conf import settings

from acts.notices.models import ReplyKey
from acts.scenes.models import Scene
from acts.scenes.participation import participation_in
from kh_site.lands.viewer import Viewer

#: The first line of a mail that takes replies. It and all below it are never posted.
MARKER = "## Reply above this line ##"


class ReplyOffer(NamedTuple):
    address: str
    #: What a reply does, as a sentence.
    effect: str


def reply_offer(viewer: Viewer, scene: Scene | None) -> ReplyOffer | None:
    """None unless a reply could mean just one thing."""
    if not (settings.REPLY_ADDRESS and scene and viewer.user) or scene.kind == Scene.Kind.LORE:
        return None
    participation = participation_in(viewer, scene)
    if not participation.may_talk or (scene.is_story and len(participation.characters) != 1):
        return None
    if scene.is_story:
        name = participation.characters[0].name
        effect = f"Reply to send {name}’s order, which all who read the scene will see."
    else:
        effect = "Reply to post in this thread, which all who read it will see."
    key, _ = ReplyKey.objects.update_or_create(
        user=viewer.user, scene=scene, defaults={"was_private": scene.is_private}
    )
    mailbox, _, domain = settings.REPLY_ADDRESS.rpartition("@")
    return ReplyOffer(f"{mailbox}+{key.key}@{domain}", effect)
