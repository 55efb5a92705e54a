"""Notices for an Act that waits on a Player or on the Creators."""

from acts.desk.models import Act
from acts.desk.seat import NO_ORDER, desk_url
from acts.notices.sending import notify, notify_creators
from characters.sheets.models import Character
from kh_site.accounts.models import User


def tell_player(
    *, actor: User, act: Act, character: Character, title: str, url: str, key: str = ""
) -> None:
    if character.player and character.player != actor:
        notify(to=[character.player], title=title, url=url, scene=act.scene, key=key)


def tell_creators(*, actor: User, act: Act, title: str, url: str = "", key: str = "") -> None:
    """Without `url`, it leads to the Act's place at the desk."""
    url = url or desk_url(act.scene, order=act.order.post.public_id if act.order else NO_ORDER)
    notify_creators(land=act.land, title=title, url=url, scene=act.scene, but=actor, key=key)
