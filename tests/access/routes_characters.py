from characters.concepts.writes import add_remark, submit_concept
from characters.sheets import writes
from kh_site.lands.models import Land
from kh_site.lands.writes import found_land
from tests.access.table import (
    ANYONE,
    CREATOR,
    CREATOR2,
    MEMBERS,
    PLAYER1,
    PLAYER2,
    SIGNED_IN,
    STRANGER,
    Route,
)
from tests.support.cast import make_user, trait
from tests.support.portraits import give_portrait

SHEET = CREATOR | PLAYER1
AUDITION = CREATOR | STRANGER


def plant(world):
    creator, secret = {"actor": world.creator}, world.secret
    world.wren = writes.create_character(
        **creator, land=world.land, name="Wren Ashby", player=world.player1
    )
    world.lurker = writes.create_character(
        **creator, land=world.land, name=secret("Unmetlurker", CREATOR), is_known=False
    )
    world.abbot = writes.create_character(**creator, land=world.land, name="The Grey Abbot")
    for character, word, readers in [
        (world.wren, "wrens", SHEET),
        (world.abbot, "abbots", CREATOR),
    ]:
        on = creator | {"character": character}
        writes.set_skill(**on, name=secret(f"{word}skill", readers), rank=3, trait=trait("Might"))
        writes.note_condition(**on, name=secret(f"{word}ailment", readers), difficulty=-2)
        writes.give_possession(**on, name=secret(f"{word}trinket", readers))
        writes.set_trait_values(**on, values={trait("Body").pk: 1, trait("Mind").pk: -1})
        for body in [secret(f"{word}firstlook", readers), "Tall, and *never* still."]:
            writes.describe_character(**on, tagline="Seen about the harbour.", body=body)
        for draft in ("old", "new"):
            writes.write_note(**on, body=secret(f"{word}{draft}plot", CREATOR), for_creators=True)
    for player, readers in [(world.player1, PLAYER1), (world.player2, PLAYER2)]:
        writes.write_note(actor=player, character=world.wren, body=secret(f"{player}jots", readers))
    give_portrait(world.creator, world.wren)
    give_portrait(world.creator, world.lurker)

    was_taking = world.land.takes_players
    world.land.takes_players = True
    world.concept = submit_concept(
        actor=world.stranger,
        land=world.land,
        name=secret("Auditionname", AUDITION),
        body=secret("auditionpast", AUDITION),
    )
    world.land.takes_players = was_taking
    add_remark(**creator, concept=world.concept, body=secret("auditiontalk", AUDITION))

    host = make_user("host")
    world.casting_land = found_land(actor=host, name="Casting Call", premise="Players wanted.")
    Land.objects.filter(pk=world.casting_land.pk).update(
        takes_players=True, description_html=secret("behindthecard", frozenset())
    )
    world.shut_land = found_land(actor=host, name="Full House", is_public=True)


def of(thing):
    return lambda world: [getattr(world, thing).public_id]


def slug(land):
    return lambda world: [getattr(world, land).slug]


def both(name, who, args, **more):
    return Route(name, args=args, get=who, post=who, **more)


ROUTES = [
    Route("roster", slug("land"), get=ANYONE),
    Route("roster", slug("other_land"), get=CREATOR2, case="members-only"),
    both("character_new", CREATOR, slug("land"), data=lambda _: {"name": "Odo"}),
    Route("character", of("wren"), get=ANYONE),
    Route("character", of("abbot"), get=ANYONE, case="npc"),
    Route("character", of("lurker"), get=CREATOR, case="unknown"),
    Route("character_history", of("wren"), get=SHEET),
    Route("character_history", of("abbot"), get=CREATOR, case="npc"),
    both("character_describe", SHEET, of("wren"), data=lambda _: {"body": "Tall.", "voice": 1}),
    both("character_notes", MEMBERS, of("wren"), data=lambda _: {"body": "Watch her."}),
    both("character_notes", CREATOR, of("lurker"), case="unknown"),
    both("character_creators_notes", CREATOR, of("wren"), data=lambda _: {"body": "Doomed."}),
    Route("character_portrait", of("wren"), get=ANYONE, is_page=False),
    Route("character_portrait", of("lurker"), get=CREATOR, is_page=False, case="unknown"),
    both("character_change_portrait", SHEET, of("wren"), data=lambda _: {"remove": ""}),
    both("character_skills", CREATOR, of("wren")),
    both("character_traits", CREATOR, of("wren")),
    Route(
        "character_conditions", of("wren"), post=CREATOR, data=lambda _: {"condition-name": "Wet"}
    ),
    Route(
        "character_possessions", of("wren"), post=CREATOR, data=lambda _: {"possession-name": "Oar"}
    ),
    both("character_manage", CREATOR, of("wren")),
    Route("character_hand_over", of("wren"), post=CREATOR, data=lambda _: {"player": "player2"}),
    both("character_retire", SHEET, of("wren")),
    Route("character_bring_back", of("wren"), post=CREATOR),
    Route("directory", get=ANYONE),
    both(
        "apply", SIGNED_IN, slug("casting_land"), data=lambda _: {"name": "Odo", "body": "A monk."}
    ),
    Route("apply", slug("shut_land"), case="not-taking-players"),
    both("apply", CREATOR2, slug("other_land"), case="members-only"),
    Route("concepts", slug("land"), get=CREATOR),
    both("concept", AUDITION, of("concept"), data=lambda _: {"body": "Tell me more."}),
    Route(
        "concept",
        of("concept"),
        get=AUDITION,
        post=CREATOR,
        data=lambda _: {"do": "decline"},
        case="decline",
    ),
    Route(
        "concept",
        of("concept"),
        get=AUDITION,
        post=STRANGER,
        data=lambda _: {"do": "withdraw"},
        case="withdraw",
    ),
    both(
        "concept_revise", STRANGER, of("concept"), data=lambda _: {"name": "Odo", "body": "Older."}
    ),
    Route("concept_approve", of("concept"), post=CREATOR),
    Route("concept_reconsider", of("concept"), post=CREATOR),
]
