from django.apps import AppConfig


class SpeciesConfig(AppConfig):
    name = "characters.species"

    def ready(self) -> None:
        from characters.species.kind import SpeciesKind
        from kh_site.sharing import kinds

        kinds.register(SpeciesKind())
