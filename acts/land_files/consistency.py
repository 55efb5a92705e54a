"""What must hold between the rows of a Land. An import checks it before anyone can see them."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Count, F, Q, QuerySet

from acts.desk.models import Change
from acts.difficulty.models import Entry
from acts.fights.models import MOST_FIGHTERS, Attack, Fight
from acts.land_files.tables import GAMES
from acts.links.models import Link
from acts.preparing.models import PreparedPin
from acts.scenes.models import Order, Passage, Pin, Post, Revision, Scene, ThreadMember
from acts.turns.models import Deadline
from characters.species.tree import MAX_DEPTH, Tree
from kh_site.lands.models import Land

LORE, RESULT, ORDER, SAY = Scene.Kind.LORE, Post.Kind.RESULT, Post.Kind.ORDER, Post.Kind.SAY


def faults_in(land: Land) -> Iterator[str]:
    yield from (fault for fault, rows in _impossible_rows(land) if rows.exists())
    tree = Tree(land)
    if any(len(tree.lineage(trait)) > MAX_DEPTH + 1 for trait in tree.traits.values()):
        yield f"its Traits are over {MAX_DEPTH} deep"
    if not all(tree.covers(species.own_sides()) for species in land.species.all()):
        yield "a species lacks dice"
    yield from GAMES[land.game].faults_in(land)


def _impossible_rows(land: Land) -> Iterator[tuple[str, QuerySet[Any]]]:
    posts = Post.objects.filter(scene__land=land)
    counted = posts.annotate(versions=Count("revisions"))
    yield "a post lacks one of its versions", counted.exclude(versions=F("version"))
    revisions = Revision.objects.filter(post__scene__land=land)
    yield "a post has a version too many", revisions.filter(version__gt=F("post__version"))
    sealed = Passage.objects.filter(post__scene__land=land, is_sealed=True)
    yield "a post’s latest version is sealed", sealed.filter(is_current=True)
    lacking = Q(order=None) | Q(character=None)
    yield (
        "an order lacks its Character or its place in the queue",
        posts.filter(lacking, kind=ORDER),
    )
    yield "a Say lacks its Character", posts.filter(kind=SAY, character=None)
    members = ThreadMember.objects.filter(scene__land=land)
    private_talk = Q(scene__kind=Scene.Kind.TALK, scene__is_private=True)
    yield "something other than a private thread has members", members.exclude(private_talk)
    of_story = posts.filter(kind__in=[ORDER, SAY, Post.Kind.SUMMARY])
    yield "an order or a summary is in no story", of_story.exclude(scene__kind=Scene.Kind.STORY)

    orders = Order.objects.filter(scene__land=land)
    turned = Q(post__kind=SAY, status=Order.Status.WITHDRAWN)
    fitting = Q(Q(post__kind=ORDER) | turned, post__scene=F("scene"))
    yield "an order does not match its post", orders.exclude(fitting)
    # An order that was brought in from elsewhere is answered, and has no result.
    told = orders.filter(result__isnull=False)
    yield "an order is answered by no result", told.exclude(result__kind=RESULT)
    yield "an order has a result but is not answered", told.exclude(status=Order.Status.ANSWERED)
    deadlines = Deadline.objects.filter(result__scene__land=land)
    yield "a deadline is for no result", deadlines.exclude(result__kind=RESULT)

    for linked in (
        Pin.objects.filter(scene__land=land),
        PreparedPin.objects.filter(prepared__land=land),
        Link.objects.filter(passage__post__scene__land=land),
    ):
        to_scenes = linked.filter(lore__isnull=False)
        yield "a pin or a link takes a scene for lore", to_scenes.exclude(lore__kind=LORE)

    judged = land.acts.filter(order__isnull=False)
    known = Q(order_version__gte=1, order_version__lte=F("order__post__version"))
    yield "an Act does not match its order", judged.exclude(known & Q(order__scene=F("scene")))
    changes = Change.objects.filter(scene__land=land, prepared__isnull=False)
    yield "a result opened a scene that is not open", changes.filter(prepared__scene=None)
    fights = Fight.objects.filter(scene__land=land, ended_at=None).annotate(size=Count("fighters"))
    yield "a fight has too many fighters", fights.filter(size__gt=10 * MOST_FIGHTERS)
    attacks = Attack.objects.filter(fight__scene__land=land)
    yield "an attack is not in its fight’s scene", attacks.exclude(act__scene=F("fight__scene"))
    yield "an entry is merged into itself", Entry.objects.filter(land=land, merged_into=F("pk"))
