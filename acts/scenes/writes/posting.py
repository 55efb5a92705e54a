"""The steps that every new post shares: locking, parsing and storing."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q

from acts.links.index import index_links
from acts.meaning.stored import catch_up_soon
from acts.notices import events
from acts.scenes.models import Post, Revision, Scene
from acts.scenes.pictures import usable_pictures
from acts.scenes.writes import lookups
from acts.scenes.writes.passages import store_passages
from acts.search.index import index_post
from characters.sheets.models import Character
from kh_site import clock, prose
from kh_site.accounts.models import User
from kh_site.lands.viewer import Viewer
from kh_site.pictures.models import Picture
from kh_site.unlocked import unlocked_if_long
from kh_site.web.forms import check_length

TICK = timedelta(microseconds=1)
#: The same text from the same writer within this time is a second tab, and not a second post.
DUPLICATE_WITHIN = timedelta(minutes=10)


@contextmanager
def rolled_back() -> Iterator[None]:
    """Undo every write made inside. A preview is the real write, rendered and then undone."""
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def lock(scene: Scene) -> None:
    """Queue behind other writers in this scene, and see what they did."""
    [(scene.closed_at, scene.is_private)] = lookups.locked_scene(scene)


def require_open(scene: Scene) -> None:
    if scene.closed_at:
        raise ValidationError(f"“{scene}” has been closed, so nothing was sent.")


def next_moment(scene: Scene) -> datetime:
    """Now, but after every post of the locked scene even if the clock has stepped back."""
    last = lookups.last_moment(scene)
    return max(clock.now(), last[0] + TICK if last else scene.opened_at)


def parse_body(
    viewer: Viewer, scene: Scene, body: str, edited: Post | None = None
) -> list[prose.Passage]:
    try:
        check_length(body, prose.POST_LIMIT)
        names = dict(lookups.names(viewer, scene.land_id))
        voices = lookups.voices(viewer, scene.land_id, body)
        languages = lookups.languages(viewer, scene.land_id, body, edited)
        passages = unlocked_if_long(prose.parse, body, names, voices, *languages)
    except prose.ProseError as error:
        raise ValidationError({"body": str(error)}) from error
    except ValidationError as error:
        raise ValidationError({"body": error.messages}) from error
    if not passages:
        raise ValidationError({"body": "Write something first."})
    return passages


def find_echo(
    actor: User, scene: Scene, kind: Post.Kind, character: Character | None, body: str
) -> Post | None:
    """The actor's latest post here, if it is this very one."""
    for last in lookups.latest_post(actor, scene, clock.now() - DUPLICATE_WITHIN):
        same_voice = last.kind == kind and last.character_id == (character and character.pk)
        if same_voice and not last.withdrawn_at and last.typed == body:
            duplicate: Post = last
            return duplicate
    return None


def find_duplicate_talk(
    viewer: Viewer, scene: Scene, kind: Post.Kind, character: Character | None, body: str
) -> Post | None:
    """`find_echo`, unless a post has come since: in talk, words may well be repeated."""
    assert viewer.user is not None
    duplicate = find_echo(viewer.user, scene, kind, character, body)
    if (
        duplicate
        and scene.posts.visible_to(viewer).filter(posted_at__gt=duplicate.posted_at).exists()
    ):
        return None
    return duplicate


def add_post(
    viewer: Viewer,
    scene: Scene,
    kind: Post.Kind,
    body: str,
    passages: Sequence[prose.Passage],
    *,
    character: Character | None = None,
    is_by_proxy: bool = False,
) -> Post:
    """The scene must be locked. Announce the post once all that belongs to it is stored."""
    assert viewer.user is not None
    _check_rate(viewer.user)
    check_recipients_are_here(scene, recipients_of(passages))
    post = Post(
        scene=scene,
        kind=kind,
        author=viewer.user,
        character=character,
        narrator=scene.land.narrator if kind == Post.Kind.RESULT else "",
        is_by_proxy=is_by_proxy,
        posted_at=next_moment(scene),
        is_open=any(passage.audience is None for passage in passages),
    )
    post.save()
    store_version(viewer, post, body, passages, post.posted_at)
    return post


def announce(post: Post) -> Post:
    events.post_changed(post)
    return post


def store_version(
    viewer: Viewer,
    post: Post,
    body: str,
    passages: Sequence[prose.Passage],
    moment: datetime,
    *,
    kept: Sequence[prose.Passage] = (),
) -> None:
    """`kept` are passages of the last version that follow, and that this writer need not see."""
    assert viewer.user is not None
    Revision.objects.create(
        post=post, version=post.version, source=body, written_by=viewer.user, written_at=moment
    )
    pictures = _pictures_for(viewer, post.scene, passages)
    if shown := {public_id for passage in kept for public_id in passage.pictures}:
        pictures |= Picture.objects.in_bulk(shown, field_name="public_id")
    stored = store_passages(post, post.version, [*passages, *kept], pictures)
    index_post(post, stored)
    index_links(viewer, post, stored, [*passages, *kept])
    if post.kind == Post.Kind.ORDER:
        catch_up_soon()


def _pictures_for(
    viewer: Viewer, scene: Scene, passages: Sequence[prose.Passage]
) -> dict[str, Picture]:
    wanted = {public_id for passage in passages for public_id in passage.pictures}
    if not wanted:
        return {}
    usable = usable_pictures(viewer, scene.land_id).filter(public_id__in=wanted)
    found = {picture.public_id: picture for picture in usable}
    if wanted - found.keys():
        raise ValidationError({"body": "A picture in this post is not one of this Land’s."})
    return found


def recipients_of(passages: Sequence[prose.Passage]) -> set[int]:
    """Those whom the writer has named."""
    return {pk for one in passages if not one.language for pk in one.audience or ()}


def check_recipients_are_here(scene: Scene, named: set[int], at: datetime | None = None) -> None:
    """`at` is the time of an earlier post, which one who came in later may be unable to read."""
    if not (named and scene.is_private):
        return
    absent = Character.objects.filter(pk__in=named).exclude(player=None)
    absent = absent.exclude(player__in=scene.members.values("user"))
    if stranger := absent.exclude(pk__in=scene.cast()).first():
        raise ValidationError(
            {"body": f"{stranger} is not in this private scene, and would never read that."}
        )
    if at is None:
        return
    stays = scene.presences.filter(Q(left_at=None) | Q(left_at__gte=at), reads_from__lte=at)
    if newcomer := absent.exclude(pk__in=stays.values("character")).first():
        raise ValidationError(
            {"body": f"{newcomer} came in after this post, and would never read that."}
        )


def _check_rate(author: User) -> None:
    sent = sum(lookups.posts_since(author, clock.now() - timedelta(hours=1)))
    if sent >= settings.POSTS_PER_HOUR:
        raise ValidationError(
            f"You have sent {settings.POSTS_PER_HOUR} posts within an hour, which is this "
            "site’s limit. Wait a little, then send this again."
        )
