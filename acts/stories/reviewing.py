"""Writes for the parts that came in for the Creators only, because their readers were in doubt."""

from collections.abc import Sequence

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction

from acts.scenes.writes import lock
from acts.scenes.writes.old_posts import rewrite_old_post
from acts.scenes.writes.posting import check_recipients_are_here
from acts.stories.composing import Parser, as_secret
from acts.stories.models import HeldPart
from acts.stories.reading.typed_tags import without_hiding_tags
from characters.sheets.models import Character
from kh_site import prose
from kh_site.accounts.models import User
from kh_site.lands.access import require_creator
from kh_site.prose.secrets import cut_secrets, disarmed
from kh_site.prose.tokens import clean

EDITED = "That post has been edited since it came in. Edit it again to change who reads it."


@transaction.atomic
def release_part(*, actor: User, part: HeldPart, to: Sequence[Character] | None) -> None:
    """To these Characters, or with None to all who read its scene. Nobody is told."""
    post, scene = part.post, part.post.scene
    viewer = require_creator(actor, scene.land)
    if to and any(one.land_id != scene.land_id for one in to):
        raise PermissionDenied("That Character belongs to another Land.")
    lock(scene)
    if not HeldPart.objects.filter(pk=part.pk).delete()[0]:
        raise ValidationError("That passage has been reviewed already, so nothing was changed.")
    check_recipients_are_here(scene, {one.pk for one in to or ()}, post.posted_at)
    post.refresh_from_db(fields=["version"])
    rows = post.passages.filter(is_current=True, is_private=True).prefetch_related("audience")
    audiences = [frozenset(one.pk for one in row.audience.all()) for row in rows]
    source, held = clean(post.source()), as_secret(part.text, [])
    secrets = cut_secrets(source)[1]
    found = [n for n, secret in enumerate(secrets) if source.startswith(held, secret.tag.start())]
    if not found or len(secrets) != len(audiences):
        raise ValidationError(EDITED)
    number, at = found[0], secrets[found[0]].tag.start()
    text = disarmed(without_hiding_tags(part.text))
    released = text if to is None else as_secret(text, to)
    audiences[number : number + 1] = [] if to is None else [frozenset(one.pk for one in to)]
    source = source[:at] + released + source[at + len(held) :]
    mentioned = Character.objects.filter(mentioned_in__post=post, mentioned_in__is_current=True)
    try:
        passages = Parser(list(scene.land.characters.all())).parse(source, audiences, mentioned)
    except prose.ProseError as error:
        raise ValidationError(f"{error} Edit the post to change who reads it.") from error
    rewrite_old_post(viewer, post, source, passages)


@transaction.atomic
def keep_part(*, actor: User, part: HeldPart) -> None:
    """Take a passage off the review list, and leave it for Creators only."""
    require_creator(actor, part.post.scene.land)
    HeldPart.objects.filter(pk=part.pk).delete()
