"""What comes with a Character is unread for their new Player, who may have read past it."""

from collections import defaultdict
from datetime import datetime

from django.db.models import Q

from acts.scenes.models import Passage, Presence, ReadMark
from acts.scenes.models.read_mark import START, Span
from acts.scenes.writes import rolled_back
from characters.sheets.models import Character
from kh_site.accounts.models import User
from kh_site.lands.viewer import Viewer


def make_secrets_unread(character: Character, player: User, since: datetime = START) -> None:
    """Call it once the Character is theirs."""
    marks = ReadMark.objects.filter(user=player)
    stays = Presence.objects.filter(character=character, scene__is_private=True)
    readable = Passage.objects.visible_to(Viewer(player)).filter(
        Q(pk__in=character.secrets.values("pk")) | Q(post__scene__in=stays.values("scene")),
        post__scene__in=marks.values("scene"),
        post__posted_at__gt=since,
    )
    rows = readable.values_list("pk", "post__scene", "post__posted_at")
    with rolled_back():
        Character.objects.filter(pk=character.pk).update(player=None)
        without_them = set(rows.all())
    spans = defaultdict(list)
    for _, scene, posted_at in set(rows.all()) - without_them:
        spans[scene].append(Span.of(posted_at))
    for scene, new in spans.items():
        marks.filter(scene=scene).make_unread(*new)
