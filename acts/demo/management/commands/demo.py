from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from kh_site.lands.models import Land

LONGEST_SCENE = 1_000_000
WIDEST = 20


class Command(BaseCommand):
    help = "Build the demo site, unless it is built already."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--long-scene",
            type=int,
            metavar="N",
            help="add to Saltmere a scene of N posts, and print its path last",
        )
        parser.add_argument(
            "--wide",
            type=int,
            metavar="N",
            help="add N times 30 Lands and 200 people, with the Land big and the account busy",
        )

    def handle(self, *args: Any, long_scene: int | None, wide: int | None, **options: Any) -> None:
        if not settings.DEMO:
            raise CommandError("The demo is built only in demo mode: run `kh demo`.")
        if long_scene is not None and not 1 <= long_scene <= LONGEST_SCENE:
            raise CommandError(f"--long-scene takes from 1 to {LONGEST_SCENE:,} posts.")
        if wide is not None and not 1 <= wide <= WIDEST:
            raise CommandError(f"--wide takes from 1 to {WIDEST}.")
        if wide and Land.objects.filter(slug="big").exists():
            raise CommandError("This demo has a Land called big already. Use a new KH_DATA_DIR.")
        # Imported late, so that serving a demo that is built already loads none of its story.
        if not Land.objects.filter(slug="saltmere").exists():
            from acts.demo.build import build_demo

            build_demo()
        self.stdout.write(f"The demo is in {settings.DATA_DIR}. Serve it with `kh serve --demo`.")
        if wide:
            from acts.demo.wide import add_wide_site

            self.stdout.write(add_wide_site(wide).get_absolute_url())
        if long_scene:
            from acts.demo.long_scene import add_long_scene

            self.stdout.write(add_long_scene(long_scene).get_absolute_url())
