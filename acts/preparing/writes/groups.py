"""Writes that put scenes into Adventures, and lore and NPCs into groups."""

from collections.abc import Collection

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F

from acts.preparing.writes.scenes import adventures_in
from acts.scenes.models import Scene
from characters.sheets.models import Character
from kh_site.accounts.models import User
from kh_site.lands.access import require_creator
from kh_site.lands.models import Land
from kh_site.web.grouping import group_name

#: What is grouped: this, or a `Scene.Kind`.
NPCS = "npcs"


def names_in_use(land: Land, kind: str) -> list[str]:
    """The names of all groups of a kind. It has secret ones too, so it is for Creators."""
    if kind == NPCS:
        names = (
            land.characters.filter(player=None).exclude(group="").values_list("group", flat=True)
        )
        return sorted(set(names), key=str.casefold)
    if kind == Scene.Kind.STORY:
        return adventures_in(land)
    return land.scenes.filter(kind=kind).group_names()


@transaction.atomic
def group_scenes(*, actor: User, land: Land, scenes: Collection[Scene], name: str) -> None:
    """Put scenes into an Adventure, or lore pages into a group. With no name, take them out."""
    require_creator(actor, land)
    for kind in (Scene.Kind.STORY, Scene.Kind.LORE):
        if ids := [one.pk for one in scenes if one.kind == kind]:
            land.scenes.filter(pk__in=ids).update(group=group_name(name, names_in_use(land, kind)))


@transaction.atomic
def group_npcs(
    *, actor: User, land: Land, npcs: Collection[Character], name: str, is_known: bool = False
) -> None:
    """`is_known` lets whoever knows one of these NPCs see that they belong to it."""
    require_creator(actor, land)
    name = group_name(name, names_in_use(land, NPCS))
    chosen = land.characters.filter(player=None, pk__in=[one.pk for one in npcs])
    chosen.update(group=name, is_group_known=is_known and bool(name))


@transaction.atomic
def rename_group(*, actor: User, land: Land, kind: str, old: str, new: str) -> None:
    """Giving it another group's name joins the two."""
    require_creator(actor, land)
    names = names_in_use(land, kind)
    if old not in names:
        raise ValidationError(f"Nothing was renamed: “{old}” has been renamed or emptied since.")
    if not (new := group_name(new, (name for name in names if name != old))):
        raise ValidationError(f"Give “{old}” a new name.")
    if kind == NPCS:
        land.characters.filter(group=old).update(group=new)
        return
    land.scenes.filter(kind=kind, group=old).update(group=new)
    if kind == Scene.Kind.STORY:
        land.prepared_scenes.filter(adventure=old).update(adventure=new, version=F("version") + 1)
