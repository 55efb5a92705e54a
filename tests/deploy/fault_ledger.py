"""The two ends of the fault run that need the site's own database. Both run in `kh shell`."""

import json
from collections import Counter

from django.test import Client

from acts.desk.models import Act
from acts.scenes.models import Order, Post
from acts.scenes.writes import open_scene
from characters.sheets.writes import create_character
from kh_site.accounts.models import User
from kh_site.lands.viewer import Role
from kh_site.lands.writes import accept_invitation, admit_player, found_land, invite

WRITERS_IN_A_SCENE = 4


def seat_writers(count):
    """A writer has a Player's tab and a tab of the Creator of a scene that four of them share."""
    keeper = User.objects.create_user("keeper", is_administrator=True)
    land, seats = found_land(actor=keeper, name="Saltmere"), []
    for first in range(0, count, WRITERS_IN_A_SCENE):
        creator, cast = User.objects.create_user(f"creator{first}"), []
        invitation = invite(actor=keeper, land=land, role=Role.CREATOR)
        accept_invitation(actor=creator, invitation=invitation)
        for number in range(first, min(first + WRITERS_IN_A_SCENE, count)):
            player = User.objects.create_user(f"player{number}")
            admit_player(actor=keeper, land=land, user=player)
            cast.append(
                create_character(actor=keeper, land=land, name=f"Hero {number}", player=player)
            )
        scene = open_scene(actor=keeper, land=land, title=f"Table {first}", body="Go.", cast=cast)
        for character in cast:
            sessions = _session(character.player), _session(creator)
            seats.append([scene.get_absolute_url(), character.name, *sessions])
    print(json.dumps(seats))


def _session(user):
    client = Client()
    client.force_login(user)
    return client.cookies["sessionid"].value


def print_ledger():
    """How often each turn's order, roll and result is stored, and which writes are not whole."""
    stored, broken = Counter(), []
    for post in Post.objects.exclude(author__username="keeper"):
        source = post.revisions.values_list("source", flat=True).first() or "nothing"
        turn = source.split()[0]
        stored[f"{post.kind} {turn}"] += 1
        is_whole = _is_whole_result if post.kind == Post.Kind.RESULT else _is_whole_order
        if not is_whole(post, turn):
            broken.append(f"{post.kind} {turn}")
    for act in Act.objects.all():
        stored[f"roll {act.question}"] += 1
    print(json.dumps({"stored": stored, "broken": broken}))


def _is_whole_order(post, turn):
    order = Order.objects.filter(post=post).first()
    is_in_step = order and (order.status == Order.Status.ANSWERED) == bool(order.result_id)
    return is_in_step and post.passages.count() == 1


def _is_whole_result(post, turn):
    """It has its open, private and open passages, the secret's reader, and its one order."""
    readers = [passage.audience.count() for passage in post.passages.all()]
    answered = [order.post.source().split()[0] for order in post.answers.all()]
    return readers == [0, 1, 0] and answered == [turn]
