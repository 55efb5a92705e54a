from django.apps import AppConfig

from kh_site.lands import games


class Kingdoms(games.Game):
    key = "kingdoms"
    title = "Kingdoms and Honor"
    summary = "Players write and read prose. Only a Creator meets the dice."
    sheet_template = "characters/sheets/_skills_and_traits.html"


class KingdomsConfig(AppConfig):
    name = "acts.games.kingdoms"

    def ready(self) -> None:
        games.register(Kingdoms())
