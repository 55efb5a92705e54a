from tests.access.table import ANYONE, Route

ROUTES = [
    Route("demo_enter", lambda w: ["stranger"], case="real-site"),
    Route("demo_enter", lambda w: ["stranger"], post=ANYONE, settings={"DEMO": True}, case="demo"),
]
