from acts.care.models import Pause
from acts.care.pauses import ask_for_pause
from acts.care.reports import report_post
from tests.access.table import ADMINISTRATOR, CREATOR, MEMBERS, PLAYER1, SIGNED_IN, Route
from tests.support.downloads import picture_markup


def plant(world):
    shown = picture_markup(world.creator, world.land, "A spider")
    unseen = world.secret("careunreported", CREATOR)
    world.reported = world.cast.result(f"Webs. {shown}\n\n[private]{unseen}[/private]")
    world.reported_picture = shown.split("/")[-2]
    world.reports = {
        to: report_post(
            actor=world.player1,
            post=world.reported,
            to=to,
            reason=world.secret(f"carereason{to}", PLAYER1 | readers),
        )
        for to, readers in SENT_TO.items()
    }
    ask_for_pause(actor=world.player2, scene=world.scene, note=world.secret("carepause", CREATOR))
    world.pause = Pause.objects.get()


def post(world):
    return [world.reported.public_id]


def rows(to, readers):
    def report(world):
        return [world.reports[to].public_id]

    def picture(world):
        return [*report(world), world.reported_picture]

    return [
        Route("report", report, get=readers, post=readers, case=to),
        Route("reported_picture", picture, get=readers, case=to, is_page=False),
    ]


SENT_TO = {"creators": CREATOR, "administrator": ADMINISTRATOR}
REPORT = {"reason": "Spiders.", "to": "creators"}
ROUTES = [
    Route("report_post", post, get=SIGNED_IN, post=SIGNED_IN, data=lambda world: REPORT),
    Route("hide_post", post, get=CREATOR, post=CREATOR, data=lambda world: {"hidden": "True"}),
    Route("pause", lambda world: [world.scene.public_id], get=MEMBERS, post=MEMBERS),
    Route("care", lambda world: [world.land.slug], get=CREATOR),
    Route("heed_pause", lambda world: [world.pause.public_id], post=CREATOR),
    Route("reports", get=ADMINISTRATOR),
    *(row for to, readers in SENT_TO.items() for row in rows(to, readers)),
]
