"""Links between sites."""

from acts.difficulty.lists import start_list
from acts.difficulty.ruling import Ruling
from acts.difficulty.uses import Pick
from acts.difficulty.writes import add_entry, hold_entry
from kh_site.sharing.kinds import every_kind
from kh_site.sharing.links import make_link
from kh_site.sharing.remote import add_address, follow_remote, refresh
from tests.access.table import ANYONE, CREATOR, CREATOR2, Route
from tests.support.difficulty import use


def plant(w):
    actor = w.creator
    w.linked_list = start_list(actor=actor, land=w.land, name="Moors")
    add_entry(actor=actor, into=w.linked_list, ruling=Ruling("Peat bog", -2))
    held = Ruling(w.secret("Zylinkheld", CREATOR), -1)
    hold_entry(actor=actor, entry=add_entry(actor=actor, into=w.linked_list, ruling=held))
    use(actor, w.land, Pick("Peat bog", -2), question=w.secret("Zylinkquestion", CREATOR))
    # This site's own links are read without a call.
    w.followed_link = _previewed(w, "difficulty", make_link(actor=actor, work=w.linked_list))
    follow_remote(actor=w.creator2, remote=w.followed_link)
    w.previewed_link = _previewed(w, "species", make_link(actor=actor, work=w.otter))
    w.secret(make_link(actor=actor, work=w.private_list).split("/")[-2], CREATOR)


def _previewed(w, kind, url):
    remote = add_address(actor=w.creator2, land=w.other_land, kind=every_kind()[kind], url=url)
    refresh(remote)
    return remote


def link(w):
    return ["difficulty", w.linked_list.link_token]


ROUTES = [
    Route("linked", link, get=ANYONE),
    Route("linked", lambda w: ["species", w.otter.link_token], get=ANYONE, case="species"),
    Route("linked_export", lambda w: [*link(w), "json"], get=ANYONE, is_page=False),
    Route("library_link", lambda w: ["difficulty", w.linked_list.public_id], post=CREATOR),
    Route("remote_add", lambda w: ["difficulty", w.land.slug], get=CREATOR, post=CREATOR),
    Route("remote", lambda w: ["difficulty", w.followed_link.public_id], CREATOR2, CREATOR2),
    Route(
        "remote",
        lambda w: ["species", w.previewed_link.public_id],
        get=CREATOR2,
        post=CREATOR2,
        data=lambda w: {"do": "copy"},
        case="preview",
    ),
    Route(
        "difficulty_list_credit",
        lambda w: [w.land.slug, w.private_list.public_id],
        get=CREATOR,
        post=CREATOR,
    ),
]
VERSIONED = {
    None: "difficulty_list_credit",
    "library_share": "library_link",
    "remote-preview": "remote",
}
WITHOUT = {"It adds something new, and overwrites nothing.": "remote_add"}
