from tests.access.table import CREATOR, Route

ROUTES = [Route("difficulty_find", lambda w: [w.land.slug], get=CREATOR, is_page=False)]
