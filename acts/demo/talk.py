"""Two languages, talk in character at the Tide Gate, an announcement and a private thread."""

from acts.demo.stage import Stage, unwrap
from acts.scenes.writes import make_announcement, open_private_thread, say
from characters.sheets.writes import add_language


def add(stage: Stage) -> None:
    creator, saltmere = stage.accounts["creator"], stage.lands["saltmere"]
    for name, knowing in [("Bargee", ["Isolde", "Maren", "Odo"]), ("Cat", ["Tuppence"])]:
        speakers = [stage.characters[one] for one in knowing]
        add_language(actor=creator, land=saltmere, name=name, speakers=speakers)
    _out_of_character(stage)
    stage.go_back(hours=1.5)
    _say(
        stage,
        "Maren",
        """
        Between two stamps she calls over the water, in the talk of the barges, which no Reeve ever
        troubled to learn. "[language=Bargee]The far leaf is greased. Land on the chain.[/language]"
        """,
    )
    _say(
        stage,
        "Tuppence",
        """
        "[language=Cat]I could have done it from here,[/language]" says Tuppence, and shifts
        [private=Isolde]off the corner of the map that was showing[/private] a little.
        """,
    )


def _say(stage: Stage, name: str, text: str) -> None:
    stage.wait(0.3)
    character = stage.characters[name]
    assert character.player is not None
    scene = stage.scenes["tide_gate"]
    say(actor=character.player, scene=scene, character=character, body=unwrap(text))


def _out_of_character(stage: Stage) -> None:
    saltmere = stage.lands["saltmere"]
    stage.go_back(days=3)
    make_announcement(
        actor=stage.accounts["creator"],
        land=saltmere,
        title="Playing from wherever you are",
        body=unwrap("""
            Some of you are travelling next month. The site can [tell your phone](/inbox/settings/)
            when a result is up, and friends who only want to read can take the feed, which is on
            the Land's page.
            """),
    )
    stage.wait(20)
    thread = open_private_thread(
        actor=stage.accounts["player1"],
        land=saltmere,
        title="About Isolde’s mother",
        body="Could we keep her out of the water? I would rather the flood didn’t take her.",
    )
    stage.talk(thread, "creator", "Of course. She is upstairs already, complaining about the soup.")
