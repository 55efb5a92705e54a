"""A site with many Lands, people and scenes, for measuring.

Its rows are stored in bulk. One Act is rolled through the write function, and the rest are copies.
"""

from collections.abc import Sequence
from datetime import timedelta
from itertools import cycle, islice, product

from django.contrib.auth.hashers import make_password
from django.db import connection, transaction

from acts.demo.long_scene import copy_of
from acts.demo.stage import BUSY, loaded
from acts.demo.wide_scenes import PlannedScene, store_scenes
from acts.desk.models import Act, Mark
from acts.difficulty.models import Entry
from acts.difficulty.ruling import Ruling
from acts.difficulty.writes import home_list
from acts.games.kingdoms.attempt import Attempt
from acts.games.kingdoms.writes import roll_act
from acts.notices.models import Notice
from acts.scenes.models import Post, Scene
from characters.sheets.models import Character
from characters.species.models import Species, Trait
from kh_site import clock
from kh_site.accounts.models import User
from kh_site.ids import create_all, new_public_id
from kh_site.lands.games import DEFAULT
from kh_site.lands.models import Land, Membership
from kh_site.lands.viewer import Role
from kh_site.sharing.models import Audience
from kh_site.sharing.writes import share

#: The usual site. Each figure is multiplied.
LANDS, USERS, BUSY_LANDS, NOTICES = 30, 200, 8, 500
#: What its biggest Land holds, multiplied too.
SCENES, IN_PLAY, LORE, TALK = 150, 30, 300, 50
PLAYERS, NPCS, ACTS, ENTRIES = 40, 60, 3_000, 200
#: These stay the same at any size.
PARTY, SHARING_LANDS, SCENES_IN_A_SMALL_LAND = 4, 3, 2
SKILLS = ["Climbing", "Jumping", "Parry", "Singing", "Sneaking", "Tracking"]


@transaction.atomic
def add_wide_site(times: int) -> Land:
    busy, *people = _users(USERS * times)
    creator = User.objects.get(username="creator")
    big = _land("big", "Big", creator)
    party = _seat(big, [busy, *people[: PLAYERS * times - 1]], npcs=NPCS * times)
    plans = _big_scenes(big, party, times)

    supply, small = cycle(reversed(people)), []
    for number in range(1, LANDS * times):
        keeper, *players = islice(supply, PARTY + 1)
        small.append(land := _land(f"small-{number}", f"Small {number}", keeper))
        cast = _seat(land, [busy, *players[1:]] if number < BUSY_LANDS * times else players)
        plans += [
            PlannedScene(Scene(land=land, title=f"Crossing {at + 1}"), cast, rounds=1, waiting=at)
            for at in range(SCENES_IN_A_SMALL_LAND)
        ]
    store_scenes(plans)
    _add_acts(big, [plan for plan in plans if plan.scene.land == big and plan.rounds], ACTS * times)
    _add_entries([big, *small[:SHARING_LANDS]], ENTRIES * times)
    _add_notices(busy, big, NOTICES * times)
    if connection.vendor == "postgresql":
        # A site that grew over years has statistics. Without them, plans are made for tiny tables.
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE")
    return big


def _users(count: int) -> list[User]:
    names, unusable = [BUSY, *(f"writer{n}" for n in range(1, count))], make_password(None)
    User.objects.bulk_create(User(username=name, password=unusable) for name in names)
    stored = {user.username: user for user in User.objects.filter(password=unusable)}
    return [stored[name] for name in names]


def _land(slug: str, name: str, keeper: User) -> Land:
    return Land.objects.create(slug=slug, name=name, game=DEFAULT, keeper=keeper, is_public=True)


def _seat(land: Land, players: Sequence[User], npcs: int = 0) -> list[Character]:
    """Gives each Player a Character, and returns those."""
    joined_at, human = clock.now() - timedelta(days=400), Species.objects.built_in("Human")
    roles = {land.keeper: Role.CREATOR} | dict.fromkeys(players, Role.PLAYER)
    Membership.objects.bulk_create(
        Membership(land=land, user=user, role=role, joined_at=joined_at)
        for user, role in roles.items()
    )
    party = [
        Character(land=land, species=human, name=f"Traveller {number}", player=player)
        for number, player in enumerate(players, 1)
    ]
    others = [
        Character(land=land, species=human, name=f"Villager {n + 1}", group=f"House {n // 20 + 1}")
        for n in range(npcs)
    ]
    create_all(Character, party + others)
    return party


def _big_scenes(land: Land, party: list[Character], times: int) -> list[PlannedScene]:
    """The first of the party is in every third scene. Every tenth scene is private."""
    plans, supply, closed = [], cycle(party[1:]), (SCENES - IN_PLAY) * times
    for n in range(SCENES * times):
        scene = Scene(land=land, title=f"Scene {n + 1}", is_private=n % 10 == 9)
        scene.group = f"Adventure {n // 15 + 1}"
        cast = [*islice(supply, PARTY - 1), next(supply) if n % 3 else party[0]]
        if n < closed:
            ago = timedelta(days=5 + 360 * (closed - n) / closed)
            plans.append(PlannedScene(scene, cast, rounds=2, ago=ago, is_closed=True))
        else:
            ago = timedelta(hours=1 + n % IN_PLAY * 5)
            plans.append(PlannedScene(scene, cast, rounds=2, waiting=n % PARTY, ago=ago))
    for n in range(LORE * times):
        page = Scene(land=land, kind=Scene.Kind.LORE, title=f"Legend {n + 1}")
        page.group = f"Shelf {n // 30 + 1}"
        plans.append(PlannedScene(page, ago=timedelta(hours=n + 1)))
    for n in range(TALK * times):
        thread = Scene(land=land, kind=Scene.Kind.TALK, title=f"Question {n + 1}")
        plans.append(PlannedScene(thread, ago=timedelta(hours=n + 1)))
    return plans


def _add_acts(land: Land, plans: list[PlannedScene], count: int) -> None:
    might = Trait.objects.get(land=None, name="Might")
    first = roll_act(
        actor=land.keeper,
        scene=plans[-1].scene,
        attempt=Attempt(character=plans[-1].cast[0], trait=might, comes_naturally=True),
        question="Does it hold?",
        die=loaded(3, 4),
    )
    places = cycle([(plan.scene, one) for plan in plans for one in plan.cast])
    acts = [
        copy_of(
            first,
            public_id=new_public_id(),
            scene_id=scene.pk,
            character_id=character.pk,
            player_id=character.player_id,
            skill=SKILLS[n % len(SKILLS)],
            is_set_aside=True,
        )
        for n, (scene, character) in enumerate(islice(places, count - 1))
    ]
    marks = [(mark.name, mark.value) for mark in first.marks.all()]
    Mark.objects.bulk_create(
        Mark(act_id=act.pk, name=name, value=value)
        for act in create_all(Act, acts)
        for name, value in marks
    )


def _add_entries(lands: list[Land], count: int) -> None:
    """The same situations in each Land, ruled a little differently."""
    grounds = product(range(1, count), ["Mud", "Ice", "Scree", "Snow", "Sand"])
    situations = [f"{ground} for {length} yards" for length, ground in islice(grounds, count)]
    for step, land in enumerate(lands, 1):
        into = home_list(land)
        Entry.objects.bulk_create(
            Entry(land=land, list=into).take(Ruling(situation, -(n * step % 5)))
            for n, situation in enumerate(situations)
        )
        share(actor=land.keeper, work=into, audience=Audience.ALL)


def _add_notices(user: User, land: Land, count: int) -> None:
    results = Post.objects.filter(scene__land=land, scene__is_private=False, kind=Post.Kind.RESULT)
    Notice.objects.bulk_create(
        Notice(user=user, kind=Notice.Kind.RESULT, land=land, scene_id=scene, post_id=post)
        for post, scene in islice(cycle(results.values_list("pk", "scene")), count)
    )
