from django.apps import AppConfig

from kh_site.lands import games


class KrendelConfig(AppConfig):
    name = "acts.games.krendel"

    def ready(self) -> None:
        from acts.games.krendel.game import Krendel

        games.register(Krendel())
