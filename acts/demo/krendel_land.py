"""The demo's Land of Krendel. It stops with a Player's successes waiting to be divided."""

from operator import methodcaller

from acts.demo.other_games import cast, found
from acts.demo.stage import Stage, loaded, unwrap
from acts.difficulty.uses import Pick
from acts.games.krendel import KEY
from acts.games.krendel.models import Action, Item
from acts.games.krendel.plan import Plan
from acts.games.krendel.writes.actions import save_action
from acts.games.krendel.writes.playing import choose, roll_test
from acts.games.krendel.writes.rounds import begin_round
from acts.games.krendel.writes.sheets import save_item, set_sheet, set_standing_choices
from acts.rules.krendel.play import Play
from acts.rules.krendel.standing import Standing
from acts.scenes.models import Scene
from acts.scenes.writes import open_scene
from kh_site.lands.models import Land

PEOPLE = [
    (
        "Hesper",
        "player1",
        "A bailiff who has never come back empty-handed. Broad, grey and civil, in a very good "
        "coat that used to be a viscount’s.",
    ),
    (
        "Quill",
        "player2",
        "Third clerk of the Office of Dormant Claims. He has ink on one ear, and had not "
        "previously been outdoors on business.",
    ),
    (
        "The Sergeant",
        None,
        "Sixty years dead, and still on duty. His buttons are the only bright thing at the ford.",
    ),
]


def add(stage: Stage) -> None:
    land = found(
        stage,
        game=KEY,
        name="The Ninth Foot",
        premise="A regiment that died sixty years ago has got up again, and it would like its pay.",
        about="""
            The Ninth Foot held Harrow Ford for eleven days, on the promise of a shilling a day,
            and none of them came back to claim it. The Crown has always thought this tidy.

            We play **Krendel**, so you see your own die and decide what to make of it. If you
            post only in the evenings, set some standing choices and nobody will wait for you.
            """,
        notes="The walking dead, axes, accountancy.",
    )
    _muster(stage, land)
    stage.go_back(days=4)
    scene = open_scene(
        actor=land.keeper,
        land=land,
        title="Arrears",
        cast=[stage.characters[name] for name in ("Hesper", "Quill", "The Sergeant")],
        body=unwrap("""
            The toll-keeper at Harrow Ford wrote to the Treasury four times, and the fourth letter
            said only *they have started queueing*. So the Treasury has sent a bailiff and a clerk.

            It is true about the queue. It begins at the toll-house window and runs back across
            the water meadow into the fog: three hundred men in the rags of a uniform that nobody
            has worn since your grandmothers were courting. They stand very patiently. Frost has
            formed on some of them.

            At the front is a sergeant with a halberd and most of a face. He looks at your two
            horses, and then behind them, for the pay wagon.
            """),
    )
    _the_pay_book(stage, scene)
    _the_halberd(stage, scene)


def _muster(stage: Stage, land: Land) -> None:
    creator = land.keeper
    hesper, quill, sergeant = (cast(stage, land, *one) for one in PEOPLE)
    skills = {"Melee": 3, "Acrobatics": 1, "Influence": 2}
    set_sheet(actor=creator, character=hesper, skills=skills, karma=2, full_power=3)
    set_sheet(actor=creator, character=quill, skills={"Ledgers": 4, "Influence": 1}, karma=3)
    set_sheet(actor=creator, character=sergeant, skills={"Melee": 2}, full_health=12)
    hook = {"name": "Hook a weapon away", "cost": 3, "most": 1}
    axe, halberd = Item(character=hesper), Item(character=sergeant)
    save_item(actor=creator, item=axe, name="Door axe", base_damage=2, options=[hook])
    save_item(actor=creator, item=halberd, name="Rusted halberd", base_damage=1)
    save_action(
        actor=creator,
        action=Action(land=land),
        name="Pull rank",
        counter_skills=["Discipline"],
        options=[{"name": "One is made to listen", "cost": 2, "most": None}],
    )
    standing = Standing(karma_to_hit=1, divide="main", counter="never")
    set_standing_choices(actor=stage.accounts["player2"], character=quill, standing=standing)


def _the_pay_book(stage: Stage, scene: Scene) -> None:
    creator, who = scene.land.keeper, stage.characters
    attack, gather, *_ = Action.objects.of(scene.land)
    reading = stage.order(
        scene,
        "Quill",
        """
        Quill has been frightened since Tuesday, and finds that he has run out. He lets himself
        into the toll-house, sits down at the window and opens the regimental pay book by the
        light of one candle, because a queue is a thing he understands.

        He is looking for the place where the money stopped. There is always a place.
        """,
    )
    stage.order(
        scene,
        "Hesper",
        """
        Hesper gets between the sergeant and the window. She has told a great many people that
        there is no money, and she has learned to do it standing side-on.

        "There's no wagon," she says. "We've come to *assess*."
        """,
    )
    stage.wait(3)
    plan = Plan(who["Quill"], gather, "Ledgers", picks=[Pick("By one candle", -2)])
    roll_test(actor=creator, scene=scene, order=reading, plan=plan, die=loaded(7))
    sergeant = who["The Sergeant"]
    plan = Plan(sergeant, attack, "Melee", sergeant.krendel_items.first(), target=who["Hesper"])
    swing = roll_test(actor=creator, scene=scene, plan=plan, die=loaded(4))
    stage.wait(2)
    player = stage.accounts["player1"]
    choose(actor=player, test=swing, move=methodcaller("counter", "Melee"), die=loaded(3))
    choose(actor=player, test=swing, move=methodcaller("divide", {"cancel": 3}))
    stage.result(
        scene,
        """
        "Assess," says the sergeant. He has evidently heard it before. The halberd comes round
        without any anger at all, like a gate swinging shut; Hesper catches most of it on the haft
        of her axe, and the rest opens her sleeve and the arm inside it.

        Indoors the candle gutters, and Quill tilts the page to save it, and so sees by pure luck
        where the paper has been scraped. He learns four things. The money was sent. It reached
        the ford on the ninth day. It was signed for, all one hundred and sixty-five pounds of it.
        And the signature is the same as the name painted over the toll-house door.

        Upstairs, a floorboard creaks.
        """,
    )


def _the_halberd(stage: Stage, scene: Scene) -> None:
    creator, hesper = scene.land.keeper, stage.characters["Hesper"]
    begin_round(actor=creator, scene=scene, after=1)
    stage.go_back(days=1)
    blow = stage.order(
        scene,
        "Hesper",
        """
        That was her good coat.

        She steps inside the halberd's reach, where it is only a long stick, and swings the axe
        as she would at any door: just beside the hinge. She would rather not break him. It is
        the first time that she has been sent against someone who was in the right.
        """,
    )
    stage.order(
        scene,
        "Quill",
        """
        Quill blots the page from habit. Then he leans out of the window and uses the voice with
        which he once, for a whole afternoon, deputised for the second clerk.

        "Ninth Foot! Your claim is *upheld*. Kindly apply upstairs."

        ((Is that Pull rank, or only a terrible thing to do to a toll-keeper?))
        """,
    )
    stage.wait(5)
    attack = Action.objects.of(scene.land)[0]
    axe, sergeant = hesper.krendel_items.first(), stage.characters["The Sergeant"]
    plan = Plan(hesper, attack, "Melee", axe, target=sergeant, power=1)
    test = roll_test(actor=creator, scene=scene, order=blow, plan=plan, die=loaded(7))
    choose(actor=stage.accounts["player1"], test=test, move=Play.go_on, die=loaded(9))
