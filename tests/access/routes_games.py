from acts.games.krendel.models import Action
from acts.games.krendel.writes.actions import save_action
from characters.sheets.writes import create_character
from tests.access.table import ANYONE, CREATOR, MEMBERS, PLAYER1, Route
from tests.support.other_games import krendel_table, viviiix_table

SIDES = CREATOR | PLAYER1


def plant(world):
    table = world.krendel = krendel_table(world.cast)
    table.give(table.hero, karma=2, skills={"Melee": 3, world.secret("Zkrendelskill", SIDES): 1})
    name = world.secret("Zkrendelaction", CREATOR)
    world.krendel_action = save_action(
        actor=world.creator, action=Action(land=table.land), name=name
    )
    name = world.secret("Zkrendellurker", CREATOR)
    lurker = create_character(actor=world.creator, land=table.land, name=name, is_known=False)
    world.krendel_ambush = table.attack(lurker, table.hero, 3, is_open=False)
    question = world.secret("Zkrendelquestion", CREATOR)
    world.krendel_order = table.order()
    world.krendel_test = table.attack(
        table.hero, table.first, 8, question=question, order=world.krendel_order
    )

    table = world.viviiix = viviiix_table(world.cast)
    world.viviiix_order = table.order()
    world.viviiix_check = table.check(
        order=world.viviiix_order,
        question=world.secret("Zcheckquestion", CREATOR),
        prompt=world.secret("Ztossprompt", SIDES),
    )


def of(path):
    """The id, or slug, of what a dotted path leads to in the world."""

    def args(world):
        found = world
        for name in path.split("."):
            found = getattr(found, name)
        return [getattr(found, "public_id", None) or found.slug]

    return args


def form(name, args, who=CREATOR):
    return Route(name, args, get=who, post=who)


def seen_in(game):
    """The shared pages, in a Land of this game."""
    order = lambda w: {"order": getattr(w, f"{game}_order").post.public_id}  # noqa: E731
    return [
        Route("scene", of(f"{game}.scene"), get=ANYONE, case=game),
        Route("character", of(f"{game}.hero"), get=ANYONE, case=game),
        Route("desk_scene", of(f"{game}.scene"), get=CREATOR, query=order, case=game),
        Route(f"{game}_dice", of(f"{game}.scene"), get=MEMBERS, is_page=False),
    ]


ROUTES = [
    *seen_in("krendel"),
    form("krendel_sheet", of("krendel.hero")),
    form("krendel_standing", of("krendel.hero"), SIDES),
    form("krendel_new_item", of("krendel.hero")),
    form(
        "krendel_item",
        lambda w: [w.krendel.hero.public_id, w.krendel.hero.krendel_items.get().public_id],
    ),
    Route("krendel_actions", of("krendel.land"), get=CREATOR),
    form("krendel_new_action", of("krendel.land")),
    form("krendel_action", lambda w: [w.krendel.land.slug, w.krendel_action.key]),
    form("krendel_correct", of("krendel_test.act")),
    Route("krendel_roll", of("krendel.scene"), post=CREATOR),
    Route("krendel_foe", of("krendel.scene"), post=CREATOR),
    Route(
        "krendel_round",
        of("krendel.scene"),
        post=CREATOR,
        data=lambda w: {"do": "next", "shown": "round=1"},
    ),
    Route(
        "krendel_desk_choice",
        of("krendel.scene"),
        post=CREATOR,
        data=lambda w: {"test": w.krendel_test.act.public_id, "move": "go", "shown": "act=1"},
    ),
    Route(
        "krendel_test",
        of("krendel_test.act"),
        get=ANYONE,
        post=SIDES,
        data=lambda w: {"move": "target", "shown": "act=1"},
    ),
    Route("krendel_test", of("krendel_ambush.act"), get=SIDES, post=SIDES, case="not-open"),
    *seen_in("viviiix"),
    form("viviiix_sheet", of("viviiix.hero")),
    form("viviiix_house_rules", of("viviiix.land")),
    form("viviiix_correct", of("viviiix_check")),
    form("viviiix_toss", lambda w: [w.viviiix_check.tosses.get().public_id], SIDES),
    Route("viviiix_roll", of("viviiix.scene"), post=CREATOR),
    Route("viviiix_grow", of("viviiix.hero"), post=CREATOR),
    Route("viviiix_stand_in", of("viviiix_check"), post=CREATOR, data=lambda w: {"side": 0}),
]
