"""This site, on its real settings and the demo's data."""

import json
import os
import random
from itertools import count, cycle

import django

from tests.bench import contender
from tests.bench.contender import get

os.environ["DJANGO_SETTINGS_MODULE"] = "kh_site.settings"
django.setup()

from acts.difficulty.exchange import COLUMNS  # noqa: E402
from acts.difficulty.importing import import_entries  # noqa: E402
from acts.difficulty.writes import home_list  # noqa: E402
from acts.fights.models import fight_url  # noqa: E402
from acts.scenes.models import Scene  # noqa: E402
from acts.scenes.writes import open_scene, submit_order  # noqa: E402
from characters.sheets.writes import create_character, set_skill  # noqa: E402
from kh_site.accounts.models import User  # noqa: E402
from kh_site.lands.writes import admit_player, found_land  # noqa: E402
from kh_site.sharing.files.reading import read_table  # noqa: E402
from tests.support.cast import make_user, trait  # noqa: E402
from tests.support.tab import Tab  # noqa: E402

FOLDER, TEXTS, SIZES = contender.given()
HTMX = {"HX-Request": "true"}
ENTRIES = 10_000


def reading_cases():
    paths = dict(zip(SIZES, json.loads((FOLDER.parent / "paths.json").read_text()), strict=True))
    client, marker = contender.signed_in(User.objects.get(username="player1")), 'id="post-'
    cases = {contender.FIRST_PAGE: contender.page_case(client, paths[SIZES[0]], marker)}
    for size in SIZES[1:]:
        last = f"{paths[size]}?page=last"
        cases[contender.last_page(size)] = contender.page_case(client, last, marker)
    poll = Tab(None, last, client).page.select_one("#poll")["hx-get"]
    cases["Idle poll"] = get(client, poll, 204, headers=HTMX)
    weight = contender.page_weight(client, last)

    # The form is fetched afresh for each post, as a browser would, outside the time taken.
    tab, numbers = Tab(None, f"{paths[SIZES[0]]}?page=last", client), iter(range(10**6))

    def send():
        number = next(numbers)
        body = f"{TEXTS[number % len(TEXTS)][0]} Number {number}."
        _, url, data = tab.get(tab.url).fill("Send order", body=body)
        return lambda: contender.expect(302, contender.post(client, url, data))

    return cases | {contender.SEND: send}, weight


def busy_land(name, waiting):
    """Five Players. Past five orders, half wait in one scene and the rest ten to a scene."""
    creator = make_user(name)
    land, party = found_land(actor=creator, name=name), []
    for number in range(5):
        player = make_user(f"{name}{number}")
        admit_player(actor=creator, land=land, user=player)
        party.append(create_character(actor=creator, land=land, name=f"P{number}", player=player))
        for rank, skill in enumerate(["Jumping", "Climbing", "Parry", "Singing"], 2):
            set_skill(
                actor=creator, character=party[-1], name=skill, rank=rank, trait=trait("Might")
            )
    texts, writers = cycle(TEXTS), cycle(party)
    for size in [waiting] if waiting <= 5 else [waiting // 2, *[10] * (waiting // 20)]:
        scene = open_scene(actor=creator, land=land, title="A scene", body="It begins.", cast=party)
        for _ in range(size):
            one = next(writers)
            submit_order(actor=one.player, scene=scene, character=one, body=next(texts)[0])
    return contender.signed_in(creator), Scene.objects.filter(land=land).earliest("pk")


def roll_case(client, scene):
    desk, tab = f"/desk/scenes/{scene.public_id}/", Tab(client=client)
    orders = cycle(order.post.public_id for order in scene.orders.waiting())

    def roll():
        tab.get(f"{desk}?order={next(orders)}")
        _, url, data = tab.fill("Roll", skills=[tab.page.select_one("[data-skill]")["value"]])
        return lambda: contender.expect(302, contender.post(client, url, data, headers=HTMX))

    return roll


def desk_cases(waiting):
    """The desk is in mid-evening, with two orders rolled. Roll has a Land of its own to fill."""
    client, scene = busy_land(f"busy{waiting}x", waiting)
    roll, desk = roll_case(client, scene), f"/desk/scenes/{scene.public_id}/"
    for _ in range(2):
        roll()()
    _, _, panel = Tab(None, desk, client).fill("Roll")
    del panel["once"]

    def update():
        contender.expect(200, contender.post(client, f"{desk}odds/", panel, headers=HTMX))

    cases = {
        "Home": get(client, "/"),
        "The queue": get(client, "/desk/"),
        "The desk": get(client, desk),
        "A panel update": lambda: update,
        "Roll": roll_case(*busy_land(f"rolling{waiting}x", waiting)),
    }
    return {f"{name}, {waiting} waiting": case for name, case in cases.items()}


def writing_cases():
    """Five orders are rolled, and the binder's Land has the long scenes."""
    client, scene = busy_land("writing", 5)
    roll = roll_case(client, scene)
    for _ in range(5):
        roll()()
    long = Scene.objects.filter(title="The Long Night").latest("pk")
    keeper, binder = contender.signed_in(long.land.keeper), f"/desk/scenes/{long.public_id}/binder/"
    inside = HTMX | {"HX-Target": "binder-body"}
    return {
        "The place to write": get(client, f"/desk/scenes/{scene.public_id}/?write=1"),
        "The binder, opened": get(keeper, binder, headers=HTMX),
        "The binder, a search": get(keeper, binder, data={"q": "bar ald"}, headers=inside),
        "The binder, a common word": get(keeper, binder, data={"q": "lock"}, headers=inside),
    }


def fight_of_ten(name):
    client, scene = busy_land(name, 5)
    tab = Tab(client=client, url=fight_url(scene))
    tab.submit("Begin the fight", npcs="5 x Guard, Halberd 3").get(f"{fight_url(scene)}?table=1")
    assert len(tab.page.select(".fighter")) == 10
    return tab


def fight_cases():
    """Each round is rolled in a fight of its own, since untold rounds pile up at the desk."""
    drawn, numbers = fight_of_ten("drawn"), count()

    def roll():
        tab = fight_of_ten(f"fight{next(numbers)}x")
        _, url, data = tab.fill("Roll round 1")
        return lambda: contender.expect(302, contender.post(tab.client, url, data, headers=HTMX))

    return {
        "A round of ten, drawn": get(drawn.client, drawn.url, headers=HTMX),
        "A round of ten, rolled": roll,
    }


def precedent_cases():
    client, scene = busy_land("learned", 5)
    land, chance = scene.land, random.Random(1)
    words = sorted({word.strip(".“”").lower() for text, _ in TEXTS for word in text.split()})
    words = [word for word in words if len(word) > 3]
    situations = {" ".join(chance.sample(words, 3)) for _ in range(2 * ENTRIES)}
    rows = [f"{one},-1,{' '.join(chance.sample(words, 3))}" for one in sorted(situations)]
    listed = "\n".join(["situation,modifier,keywords", *chance.sample(rows, ENTRIES)])
    table = read_table(listed.encode(), COLUMNS)
    import_entries(actor=land.keeper, into=home_list(land), table=table)
    typed = cycle(f"{chance.choice(words)} {chance.choice(words)[:3]}" for _ in range(500))
    orders = cycle(order.post.public_id for order in scene.orders.waiting())

    def type_ahead():
        url, query = f"/desk/lands/{land.slug}/difficulty/find/", {"difficulty-find": next(typed)}
        return get(client, url, data=query, headers=HTMX)()

    def suggestions():
        return get(client, f"/desk/scenes/{scene.public_id}/?order={next(orders)}")()

    return {
        "Type-ahead over 10,000 entries": type_ahead,
        "The desk, suggesting from 10,000 entries": suggestions,
    }


def main():
    cases, weight = reading_cases()
    cases |= desk_cases(5) | desk_cases(500) | writing_cases() | fight_cases()
    contender.answer(cases | precedent_cases(), weight)


if __name__ == "__main__":
    main()
