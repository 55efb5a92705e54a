"""How any part of the site sends a notice. Call these inside the transaction of their cause."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta

from django.conf import settings
from django.utils.module_loading import import_string
from django.utils.text import Truncator

from acts.notices.models import TITLE_LIMIT, MailChoice, Needs, Notice
from acts.scenes.models import Post, Scene
from kh_site import clock
from kh_site.accounts.models import User
from kh_site.jobs.outbox import Lane, enqueue
from kh_site.lands.models import Land
from kh_site.lands.viewer import Role

TURN_KEY = "turn:"


def turn_key(scene_id: int, user_id: int) -> str:
    """The key of reminders that a Player's next order in the scene settles."""
    return f"{TURN_KEY}{scene_id}:{user_id}"


def grace() -> timedelta:
    """How long a post stays inside the site, where a mistake can still be caught."""
    return timedelta(seconds=settings.NOTICE_GRACE_SECONDS)


def held_until(post: Post) -> datetime | None:
    """The end of its grace, if that is to come. An edit may hold a mistake too, and restarts it."""
    written_at = post.revisions.values_list("written_at", flat=True).latest("version")
    return written_at + grace() if written_at + grace() > clock.now() else None


def notify(
    *,
    to: Iterable[User],
    title: str,
    url: str,
    text: str = "",
    land: Land | None = None,
    scene: Scene | None = None,
    post: Post | None = None,
    needs: Needs = Needs.MEMBER,
    key: str = "",
    kind: Notice.Kind = Notice.Kind.OTHER,
) -> None:
    """Send plain words and a link. They are shown only while `land`, `scene` and `post` are."""
    if not url.startswith("/") or url.startswith("//"):
        raise ValueError("A notice links to a path on this site.")
    scene = scene or (post.scene if post else None)
    send(
        [
            Notice(
                user=user,
                kind=kind,
                needs=needs,
                land_id=scene.land_id if scene else land.pk if land else None,
                scene=scene,
                post=post,
                title=Truncator(title).chars(TITLE_LIMIT),
                text=text,
                url=url,
                key=key,
            )
            for user in dict.fromkeys(to)
            if not user.guest_name
        ]
    )


def notify_creators(
    *,
    land: Land,
    title: str,
    url: str,
    text: str = "",
    scene: Scene | None = None,
    but: User | None = None,
    key: str = "",
) -> None:
    notify(
        to=[creator for creator in creators_of(land.pk) if creator != but],
        title=title,
        url=url,
        text=text,
        land=land,
        scene=scene,
        needs=Needs.CREATOR,
        key=key,
    )


def settle(key: str) -> None:
    """The matter is dealt with: its notices count as read, and any mail not yet sent is dropped."""
    if key:
        Notice.objects.filter(key=key).settle()


def creators_of(land_id: int) -> list[User]:
    creators = User.objects.filter(memberships__land=land_id, memberships__role=Role.CREATOR)
    return list(creators.order_by("pk"))


def send(notices: Sequence[Notice]) -> None:
    choices = MailChoice.objects.filter(user__in=[notice.user_id for notice in notices])
    modes = dict(choices.values_list("user", "mode")) if settings.MAIL_IS_SET_UP else {}
    for notice in notices:
        mode = modes.get(notice.user_id, MailChoice.Mode.AT_ONCE)
        notice.awaits_mail = settings.MAIL_IS_SET_UP and mode != MailChoice.Mode.NONE
        notice.save()
        if notice.awaits_mail and mode == MailChoice.Mode.AT_ONCE:
            task = "acts.notices.tasks.mail_notice"
            enqueue(task, {"notice": notice.pk}, lane=Lane.MAIL, delay=grace())
    if notices:
        import_string(settings.QUEUE_PUSHES)(notices)
