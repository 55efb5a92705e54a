"""The Characters and lore pages that a link can name, as far as one person knows of them."""

from collections import defaultdict
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from django.db.models import QuerySet

from acts.links.models import KEY_LIMIT
from acts.scenes.models import Scene
from characters.sheets.models import Character
from kh_site import prose
from kh_site.lands.viewer import Viewer
from kh_site.prepared import prepared
from kh_site.prose.names import Names, fold
from kh_site.prose.page_links import CHARACTER, LORE, split_kind

#: The ids of a Character and of a lore page. One at most is set.
Ids = tuple[int | None, int | None]
NEITHER: Ids = (None, None)

_UNTYPABLE = str.maketrans("[]|", "()/")


class Target(NamedTuple):
    kind: str
    pk: int
    name: str
    public_id: str
    #: Whether some of the Land's Players may not know of it.
    is_secret: bool = False

    @property
    def ids(self) -> Ids:
        return (self.pk, None) if self.kind == CHARACTER else (None, self.pk)

    @property
    def address(self) -> str:
        return f"/{'characters' if self.kind == CHARACTER else 'scenes'}/{self.public_id}/"

    @property
    def keys(self) -> tuple[str, str]:
        """Its name without its kind, and with it."""
        return _key("", self.name), _key(self.kind, self.name)


def key_of(typed: str) -> str:
    """The same for every spelling of a name."""
    return _key(*split_kind(typed))


@lru_cache(10_000)
def _key(kind: str, name: str) -> str:
    return f"{kind}:{fold(name)}"[:KEY_LIMIT]


class Targets:
    """All that a viewer knows of in one Land: Characters, and then lore from the oldest on."""

    def __init__(self, viewer: Viewer, land_id: int) -> None:
        self.characters = [
            Target(CHARACTER, pk, name, public_id, is_secret=not is_known)
            for pk, name, public_id, is_known in _characters(viewer, land_id)
        ]
        self.lore = [Target(LORE, *row) for row in _lore(viewer, land_id)]
        self.by_ids = {target.ids: target for target in self.characters + self.lore}

    def followed(self, ids: Ids, key: str) -> Target | None:
        """Where a stored link takes this viewer."""
        if ids != NEITHER:
            return self.by_ids.get(ids)
        return next(iter(self._by_key.get(key, [])), None)

    def leads_to(self, key: str, target: Target) -> bool:
        """Whether a link that goes by its name alone takes this viewer there."""
        followed = self.followed(NEITHER, key)
        return followed is not None and followed.ids == target.ids

    def meant_by(self, typed: str) -> Target | None:
        """What this viewer means by a name that they type, if there is no doubt."""
        kind, name = split_kind(typed)
        found = self._by_key.get(key_of(typed), [])
        if not found and kind != LORE:
            ids = [self._names.ids[whole] for whole in self._names.matching(name)]
            found = [self.by_ids[pk, None] for pk in ids]
        found = [target for target in found if target.kind == CHARACTER] or found
        return found[0] if len(found) == 1 else None

    def spelling(self, target: Target) -> str:
        """What to type between the brackets to get this one."""
        name = target.name.translate(_UNTYPABLE)
        is_first = self._by_key[target.keys[0]][0].kind == target.kind
        return name if is_first and _stands_alone(name) else f"{target.kind}:{name}"

    @cached_property
    def _by_key(self) -> dict[str, list[Target]]:
        found = defaultdict(list)
        for target in self.by_ids.values():
            for key in target.keys:
                found[key].append(target)
        return found

    @cached_property
    def _names(self) -> Names:
        return Names({target.name: target.pk for target in self.characters})


@lru_cache(10_000)
def _stands_alone(name: str) -> bool:
    """Whether a bare name makes a link: "Private Bram" would be taken for a try at a secret."""
    try:
        return bool(prose.parse(f"[[{name}]]", {})[0].links) and not split_kind(name)[0]
    except prose.ProseError:
        return False


@prepared
def _characters(viewer: Viewer, land_id: int) -> QuerySet[Character, Any]:
    known = Character.objects.visible_to(viewer).on_roster().filter(land=land_id)
    return known.order_by("pk").values_list("pk", "name", "public_id", "is_known")


@prepared
def _lore(viewer: Viewer, land_id: int) -> QuerySet[Scene, Any]:
    known = Scene.objects.visible_to(viewer).filter(land=land_id, kind=Scene.Kind.LORE)
    return known.order_by("pk").values_list("pk", "title", "public_id", "is_private")
