"""Difficulty lists, species and the library."""

from acts.difficulty.lists import show_to_players, start_list
from acts.difficulty.picker import Pick
from acts.difficulty.ruling import Ruling
from acts.difficulty.writes import add_entry, edit_entry, home_list
from characters.species.writes import add_trait, create_species
from kh_site.sharing.writes import follow, share
from tests.access.table import CREATOR, CREATOR2, MEMBERS, Route
from tests.support.cast import trait
from tests.support.difficulty import JUMP, use

CREATORS = CREATOR | CREATOR2


def plant(w):
    actor, land = w.creator, w.land
    w.shared_list = home_list(land)
    w.entry = add_entry(actor=actor, into=w.shared_list, ruling=JUMP)
    add_entry(actor=actor, into=w.shared_list, ruling=Ruling(w.secret("Zylistfog", CREATORS), -2))
    use(
        actor,
        land,
        Pick("Running jump, 16 feet", -2),
        Pick(w.secret("Zylistspoiler", CREATOR), -4),
        question=w.secret("Zylistquestion", CREATOR),
        text=w.secret("zylistorder", CREATOR),
    )
    share(actor=actor, work=w.shared_list, audience="all")
    w.followed_list = follow(actor=w.creator2, land=w.other_land, source=w.shared_list)
    override = Ruling("Running jump", -2, 2, "feet", 12, notes=w.secret("Zylistoverride", CREATOR2))
    edit_entry(actor=w.creator2, entry=w.followed_list.entries.get(origin=w.entry), ruling=override)

    w.private_list = start_list(actor=actor, land=land, name=w.secret("Zylistprivate", CREATOR))
    add_entry(actor=actor, into=w.private_list, ruling=Ruling(w.secret("Zylistrule", CREATOR), 1))
    shown = start_list(actor=actor, land=land, name="Common knowledge")
    ruling = Ruling(w.secret("Zylistshown", MEMBERS), 1, notes=w.secret("Zylistnote", CREATOR))
    add_entry(actor=actor, into=shown, ruling=ruling)
    show_to_players(actor=actor, of=shown, is_shown=True)

    sides = {trait("Gestalt").pk: 6}
    w.otter = create_species(actor=actor, land=land, name="Otter", sides=sides)
    share(actor=actor, work=w.otter, audience="all")
    w.own_trait = add_trait(actor=actor, land=land, name="Cunning", parent=trait("Psyche"))


def land(w):
    return [w.land.slug]


def a_list(w):
    return [w.land.slug, w.private_list.public_id]


def entry(w):
    return [w.land.slug, w.entry.public_id]


def otter(w):
    return [w.land.slug, w.otter.public_id]


def shared_list(w):
    return ["difficulty", w.shared_list.public_id]


def find(w):
    return {"difficulty-find": "zylist"}


def jump(w):
    return {"situation": "Running jump"}


ROUTES = [
    Route("difficulty", land, get=MEMBERS),
    Route("difficulty", lambda w: [w.other_land.slug], get=CREATOR2, case="follower"),
    Route("difficulty_find", land, get=CREATOR, query=find, is_page=False),
    Route("difficulty_history", land, get=CREATOR),
    Route("difficulty_duplicates", land, get=CREATOR),
    Route("difficulty_compare", land, get=CREATOR),
    Route("difficulty_compare", land, get=CREATOR, query=jump, case="situation"),
    Route(
        "difficulty_compare",
        lambda w: [w.other_land.slug],
        get=CREATOR2,
        query=lambda w: {"situation": "zylist"},
        case="follower",
    ),
    Route("difficulty_add", land, get=CREATOR, post=CREATOR),
    Route("difficulty_import", land, get=CREATOR, post=CREATOR),
    Route("difficulty_list_new", land, get=CREATOR, post=CREATOR, data=lambda w: {"name": "Sea"}),
    Route("difficulty_list", a_list, get=CREATOR),
    Route("difficulty_list_add", a_list, get=CREATOR, post=CREATOR),
    Route("difficulty_list_settings", a_list, get=CREATOR, post=CREATOR),
    Route("difficulty_list_delete", a_list, post=CREATOR),
    Route("difficulty_list_import", a_list, get=CREATOR, post=CREATOR),
    Route("difficulty_list_export", lambda w: [*a_list(w), "csv"], get=CREATOR, is_page=False),
    Route("difficulty_entry", entry, get=CREATOR),
    Route("difficulty_entry_edit", entry, get=CREATOR, post=CREATOR),
    Route("difficulty_entry_change", entry, post=CREATOR, data=lambda w: {"do": "retire"}),
    Route("land_species", land, get=CREATOR, post=CREATOR),
    Route("species_new", land, get=CREATOR, post=CREATOR),
    Route("species_import", land, get=CREATOR, post=CREATOR),
    Route("species_export", lambda w: [w.land.slug, "json"], get=CREATOR, is_page=False),
    Route("species", otter, get=CREATOR, post=CREATOR),
    Route("species_change", otter, post=CREATOR, data=lambda w: {"do": "delete"}),
    Route("trait_change", lambda w: [w.land.slug, w.own_trait.public_id], post=CREATOR),
    Route("library", get=CREATORS, query=lambda w: {"q": "zylist"}),
    Route("library", get=CREATORS, query=lambda w: {"kind": "species"}, case="species"),
    Route(
        "library_offer",
        shared_list,
        get=CREATORS,
        post=CREATOR2,
        data=lambda w: {"land": w.other_land.slug, "do": "copy"},
    ),
    Route(
        "library_offer",
        lambda w: ["species", w.otter.public_id],
        get=CREATORS,
        post=CREATOR2,
        data=lambda w: {"land": w.other_land.slug, "do": "follow"},
        case="species",
    ),
    Route("library_offer", lambda w: ["difficulty", w.private_list.public_id], case="private"),
    Route("library_share", shared_list, get=CREATOR, post=CREATOR),
    Route(
        "library_stop_following", lambda w: ["difficulty", w.followed_list.public_id], post=CREATOR2
    ),
]
