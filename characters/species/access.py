from django.http import Http404

from kh_site.lands.access import land_to_run
from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer


def land_with_species(viewer: Viewer, slug: str) -> Land:
    """A Land that the viewer runs, and whose game has species."""
    land = land_to_run(viewer, slug)
    if not land.rules.has_species:
        raise Http404
    return land
