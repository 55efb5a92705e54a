"""Reads what the writers' work has left in the database. It runs in `kh shell`.

Each reader yields a name, as the writers give it, and whether that write is whole. A name that
comes twice is stored twice.
"""

import json
from collections import Counter, defaultdict

from django.db.models import Count

from acts.desk.models import Act, Change
from acts.difficulty.models import Entry
from acts.fights.models import Fight
from acts.scenes.models import Order, Post
from acts.stories.models import State, StoryImport
from characters.sheets.models import Possession
from tests.deploy.faults.imports import ENTRIES, POSTS


def print_ledger():
    readers = (_turns, _replies, _rounds, _fight_results, _changes, _stories, _lists)
    found = [row for reader in readers for row in reader()]
    stored = Counter(what for what, _ in found)
    print(json.dumps({"stored": stored, "broken": [what for what, whole in found if not whole]}))


def _written_in(**where):
    return Post.objects.filter(**where).exclude(author__username="keeper")


def _words(post):
    return (post.revisions.values_list("source", flat=True).first() or "nothing").split()


def _turns():
    for post in _written_in(scene__land__name="Saltmere"):
        turn = _words(post)[0]
        is_result = post.kind == Post.Kind.RESULT
        yield f"{post.kind} {turn}", _is_whole_result(post, turn) if is_result else _is_order(post)
    for act in Act.objects.exclude(scene__fights__isnull=False):
        yield f"roll {act.question}", True


def _is_order(post):
    order = Order.objects.filter(post=post).first()
    is_in_step = order and (order.status == Order.Status.ANSWERED) == bool(order.result_id)
    return is_in_step and post.passages.count() == 1


def _is_whole_result(post, turn):
    """It has its open, private and open passages, the secret's reader, and its one order."""
    readers = [passage.audience.count() for passage in post.passages.all()]
    answered = [_words(order.post)[0] for order in post.answers.all()]
    return readers == [0, 1, 0] and answered == [turn]


def _replies():
    for post in _written_in(scene__land__name="Postern"):
        name, *rest = _words(post)
        yield f"reply {name}", _is_order(post) and rest == ["Leap!"]


def _rounds():
    """A whole round has one Act of each fighter, all told by the result of that round."""
    for fight in Fight.objects.all():
        fighters = sorted(fight.fighters.values_list("character", flat=True))
        round_of, rounds = dict(fight.attacks.values_list("act", "round")), defaultdict(list)
        for act in fight.scene.acts.all():
            rounds[round_of.get(act.pk)].append(act)
        for number, acts in rounds.items():
            name = f"{fight.scene.title}-round-{number}"
            told = {act.told_in and _words(act.told_in)[0] for act in acts}
            is_whole = sorted(act.character_id for act in acts) == fighters and told == {name}
            yield f"round {name}", is_whole


def _fight_results():
    for post in _written_in(scene__fights__isnull=False):
        name = _words(post)[0]
        changes = [change.name for change in post.changes.all()]
        yield f"{post.kind} {name}", changes == [name] and post.passages.count() == 1


def _changes():
    """A change is in a draft or has gone out, and a sheet's history has what it gained, once."""
    for change in Change.objects.all():
        yield f"change {change.name}", bool(change.creator_id) != bool(change.result_id)
    for held in Possession.objects.all():
        noted = held.character.changes.filter(summary=f"Gained: {held.name}")
        yield f"possession {held.name}", noted.count() == 1


def _stories():
    for story in StoryImport.objects.all():
        is_whole = (story.state, story.posts_added) == (State.DONE, POSTS)
        yield f"story {story.title.partition('.')[0]}", is_whole
    posts = Post.objects.filter(scene__land__name="Fenwick")
    for post in posts.annotate(held=Count("held_parts")):
        number = int(_words(post)[-1].strip("Post."))
        has_secret = number % 50 == 49
        is_whole = hasattr(post, "imported") and post.passages.exists() and post.held == has_secret
        yield f"post {number}", is_whole


def _lists():
    imported = Counter()
    fields = ("situation", "land__name", "modifier", "list__source", "origin__situation")
    for name, land, modifier, source, origin in Entry.objects.values_list(*fields):
        yield f"entry {name} in {land}", modifier == -2 and origin == (source and name)
        if not source:
            imported[name.split()[1].partition("-")[0]] += 1
    for number, count in imported.items():
        yield f"list {number}", count == ENTRIES
