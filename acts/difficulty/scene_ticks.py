"""A scene's modifiers in a form that rolls: each is ticked until the Creator unticks it."""

from collections.abc import Sequence
from typing import NamedTuple

from django.http import QueryDict

from acts.difficulty.models import SceneModifier
from acts.difficulty.scene_modifiers import picks_of
from acts.difficulty.uses import Pick
from kh_site.web.versions import shown_in

#: The `shown` field that lists the versions of the modifiers on a page.
SHOWN = "scene-modifiers"


class Tick(NamedTuple):
    name: str
    modifier: SceneModifier
    is_ticked: bool


class SceneTicks:
    """Reads the ticks from a form's data, and holds what `_scene_ticks.html` shows.

    Roll with `picks`, and only if there is no `error`.
    """

    def __init__(
        self, standing: Sequence[SceneModifier], data: QueryDict | None, prefix: str = "scene"
    ) -> None:
        self.standing, self.prefix = standing, prefix
        self._data = data if data is not None else QueryDict()
        self._shown = versions_shown(self._data)
        self.rows = [self._row(one) for one in standing]

    @property
    def version(self) -> str:
        return " ".join(one.version for one in self.standing)

    @property
    def ticked(self) -> list[SceneModifier]:
        return [row.modifier for row in self.rows if row.is_ticked]

    @property
    def picks(self) -> list[Pick]:
        return picks_of(self.ticked)

    @property
    def error(self) -> str:
        """Set if the page would have rolled another number than `picks` comes to."""
        # Whole scene rolls nothing, and its answer is a page with the modifiers as they are.
        if self._shown is None or self._data.get("update", "").startswith("scene "):
            return ""
        ticked_there = {one for one in self._shown if self._name(one) in self._data}
        if ticked_there == {one.version for one in self.ticked}:
            return ""
        now = ", ".join(map(str, self.standing)) or "none"
        return f"The scene’s modifiers have changed, and are now: {now}. Check them, and go on."

    def _row(self, modifier: SceneModifier) -> Tick:
        name = self._name(modifier.version)
        return Tick(
            name, modifier, name in self._data or modifier.version not in (self._shown or ())
        )

    def _name(self, version: str) -> str:
        return f"{self.prefix}-{version}"


def versions_shown(data: QueryDict) -> list[str] | None:
    shown = shown_in(data).get(SHOWN)
    return None if shown is None else shown.split()
