from collections.abc import Mapping, Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction

from acts.games.sheet_access import lock_sheets
from acts.games.viviiix.models import HouseRules, Sheet, Unknown
from acts.rules.viviiix.stats import KNOWN_ABOVE, above_their_known
from acts.rules.viviiix.table import RECONSTRUCTION, Row
from characters.sheets.models import Character
from characters.sheets.writes import record_change
from kh_site.accounts.models import User
from kh_site.lands.access import require_creator
from kh_site.lands.models import Land
from kh_site.web.versions import check_version


def locked_unknown(character: Character) -> Unknown | None:
    lock_sheets(character)
    return Unknown.objects.select_related("sheet").filter(pk=character.pk).first()


@transaction.atomic
def set_sheet(
    *,
    actor: User,
    character: Character,
    known: Mapping[str, int],
    unknown: Mapping[str, int],
    skills: Sequence[Mapping[str, Any]],
) -> Sheet:
    """A stat that is not given is left as it is. A new sheet needs them all."""
    require_creator(actor, character.land)
    names = HouseRules.of(character.land).names
    secret = locked_unknown(character) or Unknown(
        sheet=Sheet(character=character, known={}), stats={}
    )
    sheet = secret.sheet
    new_known, new_unknown = {**sheet.known, **known}, {**secret.stats, **unknown}
    if too_high := above_their_known(new_known, new_unknown):
        raise ValidationError(
            {stat: f"It cannot be above {names[KNOWN_ABOVE[stat]]}." for stat in too_high}
        )
    known_changes = _moved(sheet.known, new_known, names) + _moved(
        _levels(sheet.skills), _levels(skills), {}
    )
    hung_from = {skill["name"]: skill["stat"] for skill in sheet.skills}
    known_changes += [
        f"{skill['name']} now hangs from {names[skill['stat']]}"
        for skill in skills
        if hung_from.get(skill["name"], skill["stat"]) != skill["stat"]
    ]
    for moved, is_secret in [
        (known_changes, False),
        (_moved(secret.stats, new_unknown, names), True),
    ]:
        if moved:
            summary = ", ".join(moved)
            record_change(
                actor=actor, character=character, summary=summary, for_creators_only=is_secret
            )
    sheet.known, sheet.skills, secret.stats = new_known, list(skills), new_unknown
    sheet.save()
    secret.save()
    return sheet


@transaction.atomic
def rule_on_growth(
    *, actor: User, character: Character, stat: str, agrees: bool, value_shown: int | None = None
) -> None:
    """Raise a stat that is due, or leave it. Either way its uses are counted afresh."""
    require_creator(actor, character.land)
    rules, secret = HouseRules.of(character.land), locked_unknown(character)
    if secret is None or stat not in secret.due(rules):
        raise ValidationError("That stat is no longer due to grow, so nothing was changed.")
    before, uses = secret.stats[stat], secret.uses.pop(stat)
    check_version(
        value_shown, before, f"{rules.names[stat]} is {before} now, so nothing was changed."
    )
    secret.stats[stat] += agrees
    secret.save()
    moved = f"{before} → {before + 1}" if agrees else f"left at {before}"
    summary = f"{rules.names[stat]} {moved}, after {uses} uses"
    record_change(actor=actor, character=character, summary=summary, for_creators_only=True)


@transaction.atomic
def set_house_rules(
    *, actor: User, land: Land, names: Mapping[str, str], table: Sequence[Row], grows_after: int
) -> None:
    """A check keeps the row that it was set up with, so this changes none already begun."""
    require_creator(actor, land)
    rows = [] if tuple(table) == RECONSTRUCTION else [[row.sides, row.over] for row in table]
    renamed = {stat: name for stat, name in names.items() if name != stat.title()}
    HouseRules.objects.update_or_create(
        land=land, defaults={"renamed": renamed, "rows": rows, "grows_after": grows_after}
    )


def _levels(skills: Sequence[Mapping[str, Any]]) -> dict[str, int]:
    return {skill["name"]: skill["level"] for skill in skills}


def _moved(old: Mapping[str, int], new: Mapping[str, int], names: Mapping[str, str]) -> list[str]:
    return [
        f"{names.get(key, key)} {f'{old[key]} → ' if key in old else ''}{new.get(key, 'none')}"
        for key in {**old, **new}
        if old.get(key) != new.get(key)
    ]
