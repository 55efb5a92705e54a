from acts.notices.models import MailChoice, Webhook
from acts.notices.sending import notify, notify_creators
from tests.access.table import (
    ADMINISTRATOR,
    ANYONE,
    CREATOR,
    CREATOR2,
    NOBODY,
    PLAYER1,
    SIGNED_IN,
    Route,
)


def plant(world):
    title = world.secret("zznoticeforone", PLAYER1)
    notify(to=[world.player1], title=title, url="/", land=world.land)
    world.notice = world.player1.notices.get(title=title)
    notify_creators(land=world.land, title=world.secret("zznoticeforcreators", CREATOR), url="/")
    world.mail_choice = MailChoice.objects.create(user=world.player1)
    # A host that is not allowed, so that no job could ever call it.
    url = f"https://chat.invalid/api/webhooks/1/{world.secret('zzwebhooktoken', NOBODY)}"
    Webhook.objects.create(land=world.other_land, url=url)


ROUTES = [
    Route("inbox", get=SIGNED_IN),
    Route("read_all_notices", post=SIGNED_IN),
    Route("notice", lambda world: [world.notice.public_id], get=PLAYER1, is_page=False),
    Route("mail_settings", get=SIGNED_IN, post=SIGNED_IN),
    Route("unsubscribe", lambda world: [world.mail_choice.token], get=ANYONE, post=ANYONE),
    Route("discord", lambda world: [world.land.slug], get=CREATOR, post=CREATOR),
    Route("discord", lambda w: [w.other_land.slug], get=CREATOR2, post=CREATOR2, case="connected"),
    Route("webhook_hosts", get=ADMINISTRATOR, post=ADMINISTRATOR),
]
