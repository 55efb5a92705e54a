from django.apps import AppConfig

from kh_site.lands import games


class KingdomsConfig(AppConfig):
    name = "acts.games.kingdoms"

    def ready(self) -> None:
        from acts.games.kingdoms.game import Kingdoms

        games.register(Kingdoms())
