"""The viewer for anything that is sent or shared with a whole Land."""

from collections.abc import Iterable

from kh_site.accounts.models import User
from kh_site.lands.viewer import Viewer


class LandWideViewer(Viewer):
    """Let into some Lands, but as neither Creator nor Player: reads what a whole Land may."""

    def __init__(self, land_ids: Iterable[int], user: User | None = None) -> None:
        super().__init__(user)
        self.roles = dict.fromkeys(land_ids, "reader")
