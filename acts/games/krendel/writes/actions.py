from collections.abc import Mapping, Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction

from acts.games.krendel.models import Action
from acts.rules.krendel.turn import Takes
from kh_site.accounts.models import User
from kh_site.lands.access import require_creator

MOST_ACTIONS = 100


@transaction.atomic
def save_action(
    *,
    actor: User,
    action: Action,
    name: str,
    takes: str = Takes.STANDARD,
    harms: bool = False,
    informs: bool = False,
    power: int = 0,
    counter_skills: Sequence[str] = (),
    options: Sequence[Mapping[str, Any]] = (),
) -> Action:
    """A test keeps the terms that it was rolled on, so this changes none already begun."""
    require_creator(actor, action.land)
    others = [one for one in Action.objects.of(action.land) if one.key != action.key]
    if len(others) >= MOST_ACTIONS:
        raise ValidationError(f"A Land has {MOST_ACTIONS} actions at most.")
    if name.casefold() in {one.name.casefold() for one in others}:
        raise ValidationError({"name": f"There is already an action called “{name}”."})
    fields = {
        "name": name,
        "takes": takes,
        "harms": harms,
        "informs": informs,
        "power": power,
        "counter_skills": list(counter_skills),
        "options": list(options),
    }
    return Action.objects.update_or_create(land=action.land, key=action.key, defaults=fields)[0]


@transaction.atomic
def remove_action(*, actor: User, action: Action) -> None:
    """A built-in action goes back to how it came."""
    require_creator(actor, action.land)
    Action.objects.filter(land=action.land, key=action.key).delete()
