"""The export of a whole Land's difficulty lists."""

from tests.access.table import CREATOR, Route

ROUTES = [
    Route("difficulty_export", lambda w: [w.land.slug, "csv"], get=CREATOR, is_page=False),
]
