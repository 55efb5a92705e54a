from django.apps import AppConfig

from kh_site.lands import games


class ViViiiXConfig(AppConfig):
    name = "acts.games.viviiix"

    def ready(self) -> None:
        from acts.games.viviiix.game import ViViiiX

        games.register(ViViiiX())
