"""The accounts, the two Lands of Kingdoms and Honor, and their Characters."""

from acts.demo.stage import ACCOUNTS, Stage
from characters.sheets.writes import create_character, give_possession, set_skill
from characters.species.models import Species, Trait
from kh_site.accounts.models import User
from kh_site.lands.models import Land
from kh_site.lands.writes import admit_player, found_land

Skills = list[tuple[str, int, str]]

#: Name, Player, species, Skills and possessions.
SALTMERE: list[tuple[str, str | None, str, Skills, list[str]]] = [
    (
        "Isolde",
        "player1",
        "Human",
        [
            ("Jumping", 4, "Gracefulness"),
            ("Observation", 3, "Perception"),
            ("Climbing", 2, "Might"),
        ],
        ["A lamplighter’s pole", "Flint and steel"],
    ),
    (
        "Bram",
        "player2",
        "Human",
        [("Parry", 6, "Agility"), ("Dagger", 3, "Precision"), ("Persuasion", 2, "Leadership")],
        ["A customs dagger", "A badge that he should have handed in"],
    ),
    (
        "Maren",
        "player3",
        "Human",
        [("Singing", 5, "Leadership"), ("Old tales", 3, "Memory")],
        ["A concertina with one dumb key"],
    ),
    (
        "Tuppence",
        "player3",
        "Housecat",
        [("Sneaking", 6, "Gracefulness"), ("Scent", 4, "Perception")],
        [],
    ),
    (
        "Odo",
        "player4",
        "Human",
        [("Millwork", 5, "Reason"), ("Hauling", 3, "Might")],
        ["A three-foot spanner"],
    ),
    ("Reeve Aldous", None, "Human", [("Rapier", 5, "Precision"), ("Lying", 4, "Leadership")], []),
    ("Goodwife Sedge", None, "Human", [("Bell-ringing", 7, "Endurance")], []),
    ("Deacon", None, "Horse", [], []),
]


def add(stage: Stage) -> None:
    for name in ACCOUNTS:
        stage.accounts[name] = User.objects.create_user(
            name, f"{name}@example.com", is_administrator=name == "creator"
        )
    saltmere = found_land(actor=stage.accounts["creator"], name="Saltmere")
    stage.describe(
        saltmere,
        premise="A town nine feet below the sea, one gate to keep it out, and someone who has "
        "worked out what the place would be worth wet.",
        about="""
            Saltmere was taken from the sea a spadeful at a time, and the sea has kept the
            receipt. Four thousand people sleep below the waterline, behind a wall of clay and
            a gate of black oak. They trust a bell to wake them.

            This is a story of ordinary people and one cat. There is no magic that anyone can
            prove. Write what your Character does and says, in as much detail as you enjoy, and
            leave the numbers to us. **Invent things**: a song, a street or a superstition of
            yours becomes part of the town.
            """,
        notes="Floods, drowning, some swordplay.",
        narrator="The Tidewaiter",
    )
    for name, player, species, skills, possessions in SALTMERE:
        _cast(stage, saltmere, name, player, species, skills, possessions)
    highfell = found_land(actor=stage.accounts["creator2"], name="Highfell")
    stage.describe(
        highfell,
        premise="The last post-house before the pass, the first snow of the year, and one more "
        "guest at table than there are names in the book.",
        about="A slow, cold mystery for two or three patient writers.",
        notes="Isolation, bereavement.",
        narrator="The Postmistress",
        is_public=False,
    )
    _cast(stage, highfell, "Wenna", "player4", "Human", [("Tracking", 4, "Perception")], [])


def _cast(
    stage: Stage,
    land: Land,
    name: str,
    account: str | None,
    species: str,
    skills: Skills,
    possessions: list[str],
) -> None:
    creator, player = land.keeper, stage.accounts[account] if account else None
    if player:
        admit_player(actor=creator, land=land, user=player)
    stage.characters[name] = character = create_character(
        actor=creator,
        land=land,
        name=name,
        player=player,
        species=Species.objects.built_in(species),
    )
    for skill, rank, trait_name in skills:
        trait = Trait.objects.get(land=None, name=trait_name)
        set_skill(actor=creator, character=character, name=skill, rank=rank, trait=trait)
    for possession in possessions:
        give_possession(actor=creator, character=character, name=possession)
