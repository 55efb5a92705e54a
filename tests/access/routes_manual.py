from kh_site.manual.pages import NAMES
from tests.access.table import ANYONE, Route

ROUTES = [
    Route("help", get=ANYONE),
    *(
        Route("help_page", lambda w, name=name: [name], get=ANYONE, case=name)
        for name in sorted(NAMES)
    ),
]
