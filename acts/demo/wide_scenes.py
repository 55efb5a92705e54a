"""The wide site's scenes and their posts, stored in bulk."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import cycle

from acts.scenes.models import Order, Passage, Post, Presence, Revision, Scene
from acts.search.index import index_passages
from characters.sheets.models import Character
from kh_site import clock
from kh_site.ids import create_all
from kh_site.prose import RENDERER_VERSION

APART = timedelta(hours=3)
TEXTS = [
    "The road drops to the ford, and the water is higher than the carter said it would be.",
    "She tries the far rope with her whole weight before she trusts it, then waves the rest on.",
    "Nobody answers at the toll house, though the stove is warm and the gate stands open.",
]
OPENINGS: dict[str, Post.Kind] = {
    Scene.Kind.STORY: Post.Kind.RESULT,
    Scene.Kind.TALK: Post.Kind.TALK,
    Scene.Kind.LORE: Post.Kind.LORE,
}


@dataclass(frozen=True)
class PlannedScene:
    scene: Scene
    cast: Sequence[Character] = ()
    #: In each, all the cast send an order and a result answers them.
    rounds: int = 0
    #: How many of the cast have sent an order since.
    waiting: int = 0
    #: The age of its last post.
    ago: timedelta = APART
    is_closed: bool = False

    @property
    def writers(self) -> list[Character | None]:
        """Whose each post is. None is the Creator."""
        return [None, *[*self.cast, None] * self.rounds, *self.cast[: self.waiting]]


def store_scenes(plans: list[PlannedScene]) -> None:
    now = clock.now()
    for plan in plans:
        plan.scene.opened_by = plan.scene.land.keeper
        plan.scene.opened_at = now - plan.ago - APART * (len(plan.writers) - 1)
        plan.scene.closed_at = now - plan.ago if plan.is_closed else None
    create_all(Scene, [plan.scene for plan in plans])
    Presence.objects.bulk_create(
        Presence(scene=plan.scene, character=one, entered_at=opened_at, reads_from=opened_at)
        for plan in plans
        for opened_at in [plan.scene.opened_at]
        for one in plan.cast
    )
    threads = [list(_posts(plan)) for plan in plans]
    _store_texts(create_all(Post, [post for thread in threads for post in thread]))
    Order.objects.bulk_create(order for thread in threads for order in _orders(thread))


def _posts(plan: PlannedScene) -> Iterator[Post]:
    scene = plan.scene
    for number, character in enumerate(plan.writers):
        yield Post(
            scene_id=scene.pk,
            kind=Post.Kind.ORDER if character else OPENINGS[scene.kind],
            author_id=(character and character.player_id) or scene.opened_by_id,
            character_id=character.pk if character else None,
            posted_at=scene.opened_at + APART * number,
            is_open=True,
        )


def _orders(thread: list[Post]) -> Iterator[Order]:
    answer = None
    for post in reversed(thread):
        if post.kind != Post.Kind.ORDER:
            answer = post.pk
            continue
        yield Order(
            post_id=post.pk,
            scene_id=post.scene_id,
            status=Order.Status.ANSWERED if answer else Order.Status.WAITING,
            sent_at=post.posted_at,
            result_id=answer,
        )


def _store_texts(posts: list[Post]) -> None:
    written = list(zip(posts, cycle(TEXTS)))
    Revision.objects.bulk_create(
        Revision(
            post_id=post.pk,
            version=1,
            source=text,
            written_by_id=post.author_id,
            written_at=post.posted_at,
        )
        for post, text in written
    )
    Passage.objects.bulk_create(
        Passage(
            post_id=post.pk,
            version=1,
            position=0,
            is_private=False,
            renderer=RENDERER_VERSION,
            html=f"<p>{text}</p>",
            text=text,
            source=text,
        )
        for post, text in written
    )
    index_passages(Passage.objects.filter(post__gte=posts[0].pk).only("post", "is_private", "html"))
