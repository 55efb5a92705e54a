from django.apps import AppConfig


class DifficultyConfig(AppConfig):
    name = "acts.difficulty"

    def ready(self) -> None:
        from acts.difficulty.lists import Lists
        from kh_site.sharing import kinds

        kinds.register(Lists())
