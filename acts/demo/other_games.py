"""The common set-up of the demo's Krendel and VI·VIII·X Lands."""

from acts.demo.stage import Stage, unwrap
from characters.sheets.models import Character
from characters.sheets.writes import create_character, describe_character
from kh_site.lands.models import Land
from kh_site.lands.writes import admit_player, found_land


def found(stage: Stage, *, game: str, name: str, premise: str, about: str, notes: str) -> Land:
    land = found_land(actor=stage.accounts["creator2"], name=name, game=game)
    stage.describe(land, premise=premise, about=about, notes=notes, pace=3, narrator="The Teller")
    return land


def cast(stage: Stage, land: Land, name: str, account: str | None, about: str) -> Character:
    """`about` is a tagline, a full stop, and a description."""
    tagline, _, body = unwrap(about).partition(". ")
    player = stage.accounts[account] if account else None
    if player:
        admit_player(actor=land.keeper, land=land, user=player)
    character = create_character(actor=land.keeper, land=land, name=name, player=player)
    describe_character(actor=land.keeper, character=character, tagline=tagline, body=body)
    stage.characters[name] = character
    return character
