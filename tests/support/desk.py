"""Shorthand for tests at the desk."""

from acts.games.kingdoms.attempt import Attempt
from acts.games.kingdoms.writes import roll_act
from kh_site.lands.models import Membership
from kh_site.lands.viewer import Role
from tests.support.tab import Tab


def desk_path(cast, order=None, **params):
    if order:
        params = {
            "order": (getattr(order, "post", None) and order.post.public_id) or order,
            **params,
        }
    query = "&".join(f"{name}={value}" for name, value in params.items())
    return f"/desk/scenes/{cast.scene.public_id}/" + (f"?{query}" if query else "")


def at_desk(cast, order=None, user=None, **params):
    return Tab(user or cast.creator, desk_path(cast, order, **params))


def skill_ids(character, *names):
    return [character.skills.get(name=name).public_id for name in names]


def roll(cast, faces, character=None, order=None, skills=(), question="", scene=None, **judged):
    """An Act with loaded dice. It is Isolde's unless the order or `character` says otherwise."""
    character = character or (order.post.character if order else cast.isolde)
    relevant = [character.skills.get(name=name) for name in skills]
    loaded = iter(faces)
    return roll_act(
        actor=cast.creator,
        scene=scene or cast.scene,
        attempt=Attempt(character=character, order=order, skills=relevant, **judged),
        question=question,
        die=lambda sides: next(loaded),
    )


def second_creator(cast):
    Membership.objects.create(land=cast.land, user=cast.creator2, role=Role.CREATOR)
    return cast.creator2


def poll(tab):
    """What the desk's poll gets for this page."""
    poller, sent = tab.page.select_one("#desk-poll"), {}
    for field in tab.page.select(f"#desk-state input, {poller['hx-include']}"):
        if field.name == "input":
            sent.setdefault(field["name"], []).append(field["value"])
    return tab.client.get(poller["hx-get"], sent)
