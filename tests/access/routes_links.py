from acts.scenes.writes import open_scene
from characters.sheets.writes import create_character
from tests.access.table import ANYONE, CREATOR, MEMBERS, PLAYER1, Route


def plant(world):
    def lore(title, body, **options):
        by = {"actor": world.creator, "land": world.land, "kind": "lore"}
        return open_scene(**by, title=title, body=body, **options)

    name, title = world.secret("Linkedstranger", CREATOR), world.secret("Linkedletter", HERS)
    world.linked_npc = create_character(
        actor=world.creator, land=world.land, name=name, is_known=False
    )
    world.linked_lore = lore("The Salt Road", "It runs to the sea.")
    world.linked_handout = lore(title, "Burn this.", is_private=True, cast=[world.isolde])
    aside = world.secret("linkedasideword", HERS)
    lore(
        "Travellers",
        f"[[{name}|A rider]] took [[{title}|a letter]] to [[Bram]] by [[The Salt Road]].\n\n"
        f"[private=Isolde][[Isolde]] saw him, {aside}.[/private]",
    )


def of(name):
    return lambda world: [getattr(world, name).public_id]


HERS = CREATOR | PLAYER1
ROUTES = [
    Route("link_targets", lambda world: [world.land.slug], get=MEMBERS, is_page=False),
    Route("character_card", of("bram"), get=ANYONE, is_page=False),
    Route("character_card", of("linked_npc"), get=CREATOR, case="unmet", is_page=False),
    Route("lore_card", of("linked_lore"), get=ANYONE, is_page=False),
    Route("lore_card", of("linked_handout"), get=HERS, case="handout", is_page=False),
    Route("mentions", of("isolde"), get=ANYONE),
    Route("mentions", of("linked_npc"), get=CREATOR, case="unmet"),
    Route("lore_mentions", of("linked_lore"), get=ANYONE),
    Route("lore_mentions", of("linked_handout"), get=HERS, case="handout"),
]
