"""A scene of any length, for measuring.

Its first posts go through the write functions. The rest are copies of those, stored in bulk.
"""

import random
import re
from datetime import timedelta
from itertools import cycle, islice
from typing import TypeVar

from django.db import models, transaction

from acts.scenes.models import Order, Passage, Post, Revision, Scene
from acts.scenes.writes import open_scene, publish_result, submit_order
from acts.search.index import index_passages
from characters.sheets.models import Character
from kh_site import clock
from kh_site.ids import create_all, new_public_id
from kh_site.lands.models import Land

WORDS = 250
#: A multiple of three, so that the copies keep the rhythm of two orders and a result.
ORIGINALS = 60
BATCH = 1500
APART = timedelta(minutes=20)

Row = TypeVar("Row", bound=models.Model)


@transaction.atomic
def add_long_scene(length: int) -> Scene:
    land = Land.objects.get(slug="saltmere")
    pair = [land.characters.get(name=name) for name in ("Isolde", "Bram")]
    with clock.set_to(clock.now() - APART * (length + 1) - timedelta(hours=2)):
        scene = _play(land, pair, min(length, ORIGINALS + 1))
    originals = list(
        scene.posts.order_by("posted_at").prefetch_related(
            "revisions", "passages__audience", "order"
        )[1:]
    )
    supply, moment = cycle(originals), scene.posts.latest("posted_at").posted_at
    for start in range(len(originals) + 1, length, BATCH):
        batch = list(islice(supply, min(BATCH, length - start)))
        posts = [
            copy_of(post, public_id=new_public_id(), posted_at=moment + APART * number)
            for number, post in enumerate(batch, start)
        ]
        _store(batch, create_all(Post, posts))
    return scene


def _play(land: Land, pair: list[Character], length: int) -> Scene:
    prose = " ".join(
        Passage.objects.filter(
            post__scene__land=land,
            post__scene__is_private=False,
            post__scene__kind=Scene.Kind.STORY,
            is_private=False,
            story_html=None,
        ).values_list("text", flat=True)[:40]
    )
    words, chance = re.findall(r"[a-z]+(?:’[a-z]+)?", prose.lower()), random.Random(length)

    def sentence() -> str:
        said = " ".join(chance.choices(words, k=WORDS // 20)).capitalize()
        return f"“{said}.”" if chance.random() < 0.25 else f"{said}."

    def text(number: int) -> str:
        body = "\n\n".join(" ".join(sentence() for _ in range(7)) for _ in range(3))
        secret = f"\n\n[private={pair[number // 10 % 2]}]{sentence()}[/private]"
        return body + (secret if number % 10 == 9 else "")

    creator = land.keeper
    scene = open_scene(actor=creator, land=land, title="The Long Night", body=text(0), cast=pair)
    for number in range(1, length):
        if number % 3:
            character = pair[number % 3 - 1]
            assert character.player is not None
            submit_order(
                actor=character.player, scene=scene, character=character, body=text(number)
            )
        else:
            orders = scene.orders.waiting()
            publish_result(actor=creator, scene=scene, body=text(number), orders=orders)
    return scene


def _store(originals: list[Post], posts: list[Post]) -> None:
    pairs = list(zip(originals, posts, strict=True))
    Revision.objects.bulk_create(
        copy_of(revision, post_id=post.pk, written_at=post.posted_at)
        for original, post in pairs
        for revision in original.revisions.all()
    )
    old = [(passage, post) for original, post in pairs for passage in original.passages.all()]
    Passage.objects.bulk_create(copy_of(passage, post_id=post.pk) for passage, post in old)
    stored = list(Passage.objects.filter(post__in=posts))
    index_passages(stored)
    named = Passage.audience.through
    named.objects.bulk_create(
        named(passage_id=copy.pk, character_id=character.pk)
        for (passage, _), copy in zip(old, stored, strict=True)
        for character in passage.audience.all()
    )
    orders, answer = [], None
    for original, post in reversed(pairs):
        if post.kind == Post.Kind.RESULT:
            answer = post.pk
        else:
            status = Order.Status.ANSWERED if answer else Order.Status.WAITING
            changes = {"sent_at": post.posted_at, "result_id": answer, "status": status}
            orders.append(copy_of(original.order, post_id=post.pk, **changes))
    Order.objects.bulk_create(orders)


def copy_of(row: Row, **changes: object) -> Row:
    fields = (field for field in row._meta.concrete_fields if not field.primary_key)
    return type(row)(**{field.attname: getattr(row, field.attname) for field in fields} | changes)
