from acts.scenes.models import Scene
from acts.scenes.writes import (
    edit_post,
    open_scene,
    pin_summary,
    retract_result,
    return_order,
    withdraw_order,
)
from characters.sheets.writes import create_character
from tests.access.table import ANYONE, CREATOR, CREATOR2, MEMBERS, PLAYER1, SIGNED_IN, Route

ISOLDE = CREATOR | PLAYER1


def plant(w):
    cast, secret = w.cast, w.secret
    w.told = cast.result(f"Rain. [private=Isolde]{secret('zqwhisper', ISOLDE)}[/private]")
    w.wholly_private = cast.result(f"[private=Isolde]{secret('zqaside', ISOLDE)}[/private]")
    w.crypt = cast.private_scene(
        w.isolde, title=secret("zqcrypttitle", ISOLDE), body=secret("zqcryptbody", ISOLDE)
    )
    w.own_order = cast.order(w.isolde, f"She waits. [private]{secret('zqplan', ISOLDE)}[/private]")
    slip = secret("zqslip", ISOLDE)
    w.mended = cast.result(f"A bell. {slip}")
    edit_post(actor=w.creator, post=w.mended, body=f"A bell. [private=Isolde]{slip}[/private]")
    retract_result(actor=w.creator, result=cast.result(secret("zqretracted", CREATOR)))
    withdraw_order(actor=w.player1, order=cast.order(w.isolde, secret("zqwithdrawn", ISOLDE)))
    returned = cast.order(w.isolde, "She flies.")
    return_order(actor=w.creator, order=returned, note=secret("zqreturnnote", ISOLDE))
    summary = f"So far. [private=Isolde]{secret('zqsofar', ISOLDE)}[/private]"
    pin_summary(actor=w.creator, scene=w.scene, body=summary)
    create_character(actor=w.creator, land=w.land, name=secret("zqunmet", CREATOR), is_known=False)
    w.handout = open_scene(
        actor=w.creator,
        land=w.land,
        kind=Scene.Kind.LORE,
        title=secret("zqhandouttitle", ISOLDE),
        body=secret("zqhandout", ISOLDE),
        cast=[w.isolde],
        is_private=True,
    )
    w.chat = open_scene(
        actor=w.player2, land=w.land, kind=Scene.Kind.TALK, title="Hello", body="Hello, all."
    )
    w.far_scene = open_scene(
        actor=w.creator2, land=w.other_land, title="Afar", body=secret("zqmembersonly", CREATOR2)
    )


def land(w):
    return [w.land.slug]


def scene(w):
    return [w.scene.public_id]


def crypt(w):
    return [w.crypt.public_id]


def text(w):
    return {"body": "Some words.", "title": "A title", "is_private": "land"}


def from_start(w):
    return {"after": "1"}


ROUTES = [
    Route("land", land, get=ANYONE),
    Route("land", lambda w: [w.other_land.slug], get=CREATOR2, case="members-only"),
    Route("table_talk", land, get=ANYONE),
    Route("lore", land, get=ANYONE),
    Route("open_scene", land, get=CREATOR, post=CREATOR, data=text),
    Route("open_lore", land, get=CREATOR, post=CREATOR, data=text),
    Route("open_talk", land, get=MEMBERS, post=MEMBERS, data=text),
    Route("scene", scene, get=ANYONE),
    Route("scene", scene, get=ANYONE, query=lambda w: {"story": ""}, case="story-only"),
    Route("scene", scene, get=ANYONE, query=lambda w: {"quote": w.told.public_id}, case="quoting"),
    Route("scene", crypt, get=ISOLDE, case="private"),
    Route("scene", lambda w: [w.handout.public_id], get=ISOLDE, case="handout"),
    Route("scene", lambda w: [w.chat.public_id], get=ANYONE, case="talk"),
    Route("scene", lambda w: [w.far_scene.public_id], get=CREATOR2, case="members-only"),
    Route("new_posts", scene, get=ANYONE, query=from_start, is_page=False),
    Route("new_posts", crypt, get=ANYONE, query=from_start, is_page=False, case="private"),
    Route("first_unread", crypt, get=ISOLDE, is_page=False),
    Route("mark_all_read", scene, get=SIGNED_IN, post=SIGNED_IN),
    Route("mark_all_read", crypt, get=ISOLDE, post=ISOLDE, case="private"),
    Route("mark_unread", lambda w: [w.wholly_private.public_id], get=PLAYER1, post=PLAYER1),
    Route("reply", scene, post=MEMBERS, data=text),
    Route("reply", crypt, post=ISOLDE, data=text, case="private"),
    Route("summary", scene, get=CREATOR, post=CREATOR, data=text),
    Route("manage_scene", crypt, get=CREATOR, post=CREATOR, data=text),
    Route("move", lambda w: [*crypt(w), w.bram.public_id], post=CREATOR),
    Route("close_scene", scene, post=CREATOR),
    Route("post", lambda w: [w.wholly_private.public_id], get=ISOLDE, is_page=False),
    Route("quote", lambda w: [w.told.public_id], get=ANYONE, is_page=False),
    Route("post_history", lambda w: [w.mended.public_id], get=ANYONE),
    Route("edit_post", lambda w: [w.told.public_id], get=CREATOR, post=CREATOR, data=text),
    Route(
        "edit_post",
        lambda w: [w.own_order.post.public_id],
        get=PLAYER1,
        post=PLAYER1,
        data=text,
        case="order",
    ),
    Route("take_back", lambda w: [w.told.public_id], get=CREATOR, post=CREATOR),
    Route(
        "take_back", lambda w: [w.own_order.post.public_id], get=PLAYER1, post=PLAYER1, case="order"
    ),
    Route("character_posts", lambda w: [w.isolde.public_id], get=ANYONE),
]
