from tests.access.table import ANYONE, Route

ROUTES = [Route("home", get=ANYONE)]
