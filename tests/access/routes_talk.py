from acts.push.models import Device
from acts.scenes import writes
from characters.sheets.writes import add_language
from tests.access.table import ANYONE, CREATOR, MEMBERS, NOBODY, PLAYER1, PLAYER2, SIGNED_IN, Route

ISOLDE, BRAM = CREATOR | PLAYER1, CREATOR | PLAYER2


def plant(w):
    w.wemic = add_language(actor=w.creator, land=w.land, name="Wemic", speakers=[w.isolde])
    foreign = f'"[language=Wemic]{w.secret("zqforeign", ISOLDE)}[/language]," she says.'
    table = "Kit | Cost\n-|-:\nRope | 3\n\n[list=1][*]One[list][*]Two[/list][/list]"
    w.said = writes.say(
        actor=w.player1, scene=w.scene, character=w.isolde, body=f"{foreign}\n\n{table}"
    )
    w.news = writes.make_announcement(actor=w.creator, land=w.land, title="Dates", body="None.")
    w.private_thread = writes.open_private_thread(
        actor=w.player2,
        land=w.land,
        title=w.secret("zqthreadtitle", BRAM),
        body=w.secret("zqthreadbody", BRAM),
    )
    # A host that is no push service, so that no job could ever call it.
    endpoint = f"https://push.invalid/{w.secret('zqendpoint', NOBODY)}"
    name = w.secret("zqdevice", PLAYER1)
    w.device = Device.objects.create(user=w.player1, name=name, endpoint=endpoint, wants=[])


def land(w):
    return [w.land.slug]


def thread(w):
    return [w.private_thread.public_id]


def named(w):
    return {"name": "Old Court"}


def muting(w):
    return {"level": "mute"}


ROUTES = [
    Route("languages", land, get=CREATOR, post=CREATOR, data=named),
    Route("language", lambda w: [w.wemic.public_id], get=CREATOR, post=CREATOR, data=named),
    Route("change_kind", lambda w: [w.said.public_id], get=ISOLDE, post=ISOLDE),
    Route("scene", lambda w: [w.news.public_id], get=ANYONE, case="announcement"),
    Route("scene", thread, get=BRAM, case="private-thread"),
    Route("reply", thread, post=BRAM, data=lambda w: {"body": "Hm.", "talk": "1"}, case="thread"),
    Route("follow_scene", lambda w: [w.scene.public_id], get=MEMBERS, post=MEMBERS, data=muting),
    Route("follow_scene", thread, get=BRAM, post=BRAM, data=muting, case="private"),
    Route("land_feed", land, get=ANYONE, is_page=False),
    Route("land_feed", lambda w: [w.other_land.slug], is_page=False, case="members-only"),
    Route("manifest", get=ANYONE, is_page=False),
    Route("service_worker", get=ANYONE, is_page=False),
    Route("add_device", post=SIGNED_IN),
    Route("change_device", lambda w: [w.device.public_id], post=PLAYER1),
]
VERSIONED = {None: "language"}
WITHOUT = {
    "It adds something new, and overwrites nothing.": "languages add_device",
    "The button names the state that it wants, so pressing it late or twice gives that state.": """
        change_kind follow_scene change_device
    """,
}
