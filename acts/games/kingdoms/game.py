from acts.games.base import Game


class Kingdoms(Game):
    key = "kingdoms"
    title = "Kingdoms and Honor"
    summary = "Players write and read prose. Only a Creator meets the dice."
    sheet_template = "characters/sheets/_skills_and_traits.html"
