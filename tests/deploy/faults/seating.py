"""Makes the Lands, scenes and sessions that the writers use. It runs in `kh shell`."""

import json

from django.test import Client
from django.urls import reverse

from acts.difficulty.writes import home_list
from acts.fights.writes import add_npcs, begin_fight
from acts.notices.mailing import choose_mail
from acts.notices.models import Following, MailChoice
from acts.scenes.writes import open_scene
from characters.sheets.writes import create_character
from kh_site.accounts.models import User
from kh_site.jobs.models import Job
from kh_site.lands.viewer import Role
from kh_site.lands.writes import accept_invitation, admit_player, found_land, invite
from kh_site.sharing.writes import follow, share

WRITERS_IN_A_SCENE = 4


def print_seats(*, turns, fights):
    """The arguments of each kind of writer."""
    keeper = _user("keeper", is_administrator=True)
    seats = {"turns": _tables(keeper, turns), "fights": [_fight(keeper, n) for n in range(fights)]}
    # The news of these openings would go to every Player of the Land.
    Job.objects.filter(task__endswith="spread_news").delete()
    seats |= {"story": _story(keeper), "list": _list(keeper), "mail": _mail(keeper)}
    print(json.dumps(seats | {"administrator": {"session": _session(keeper)}}))


def _tables(keeper, count):
    """The first Player of each scene has its results mailed."""
    land, seats = found_land(actor=keeper, name="Saltmere"), []
    tables = {}
    for first in range(0, count, WRITERS_IN_A_SCENE):
        creator = _creator(keeper, land, f"creator{first}")
        numbers = range(first, min(first + WRITERS_IN_A_SCENE, count))
        cast = [_character(keeper, land, f"Hero {n}", is_mailed=n == first) for n in numbers]
        scene = open_scene(actor=keeper, land=land, title=f"Table {first}", body="Go.", cast=cast)
        tables[creator] = scene
        seats += [
            {
                "scene": scene.get_absolute_url(),
                "name": character.name,
                "player": _session(character.player),
                "creator": _session(creator),
                "mailed": cast[0].player.email,
            }
            for character in cast
        ]
    # Otherwise every Creator is told of every order, which takes most of the run's time.
    Following.objects.bulk_create(
        Following(user=creator, scene=scene, is_muted=True)
        for creator in (keeper, *tables)
        for scene in tables.values()
        if scene != tables.get(creator)
    )
    return seats


def _fight(keeper, number):
    name = f"Fight{number}"
    land = found_land(actor=keeper, name=name)
    creator = _creator(keeper, land, f"referee{number}")
    party = [_character(keeper, land, f"{name} {side}") for side in ("Left", "Right")]
    scene = open_scene(actor=keeper, land=land, title=name, body="Go.", cast=party)
    guards = add_npcs(actor=keeper, scene=scene, line="3 × Guard, Halberd 3")
    begin_fight(actor=keeper, scene=scene, characters=party + guards)
    seat = {"scene": scene.get_absolute_url(), "name": name, "sheet": party[0].public_id}
    return seat | {"creator": _session(creator)}


def _story(keeper):
    land = found_land(actor=keeper, name="Fenwick")
    return {"upload_page": reverse("upload_story", args=[land.slug]), "creator": _session(keeper)}


def _list(keeper):
    lands = [found_land(actor=keeper, name=f"{at}fell") for at in ("High", "Low", "Far", "Near")]
    source = home_list(lands[0])
    share(actor=keeper, work=source, audience="all")
    followers = [follow(actor=keeper, land=land, source=source) for land in lands[1:]]
    return {
        "import_page": reverse("difficulty_list_import", args=[lands[0].slug, source.public_id]),
        "last_follower": followers[-1].get_absolute_url(),
        "lands": [land.name for land in lands],
        "creator": _session(keeper),
    }


def _mail(keeper):
    land = found_land(actor=keeper, name="Postern")
    cast = [_character(keeper, land, "Courier", is_mailed=True)]
    open_scene(actor=keeper, land=land, title="By mail", body="opening Over.", cast=cast)
    return {"address": cast[0].player.email}


def _user(name, *, is_mailed=False, **fields):
    user = User.objects.create_user(name, f"{name}@example.com", **fields)
    if not is_mailed:
        choose_mail(actor=user, mode=MailChoice.Mode.NONE)
    return user


def _creator(keeper, land, name):
    creator = _user(name)
    accept_invitation(actor=creator, invitation=invite(actor=keeper, land=land, role=Role.CREATOR))
    return creator


def _character(keeper, land, name, *, is_mailed=False):
    player = _user(name.lower().replace(" ", ""), is_mailed=is_mailed)
    admit_player(actor=keeper, land=land, user=player)
    return create_character(actor=keeper, land=land, name=name, player=player)


def _session(user):
    client = Client()
    client.force_login(user)
    return client.cookies["sessionid"].value
