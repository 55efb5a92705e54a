"""`kh story`: threads from other sites."""

import io
import json
import sys
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from acts.stories import import_command
from acts.stories.composing import as_shown
from acts.stories.reading.records import Audience, Choices, Part, Post, Privacy, UnreadableStory
from acts.stories.reading.story import read_story
from acts.stories.reading.times import DAY_FIRST, MONTH_FIRST


class Command(BaseCommand):
    help = "Check and import threads from Discord, RPoL, Gamers' Plane, phpBB or a table."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        check = actions.add_parser("check", help="print a JSON line for each post, and store none")
        check.add_argument(
            "files", metavar="FILE", nargs="+", type=Path, help="files, folders or ZIPs"
        )
        check.add_argument("--markup", action="store_true", help="print texts with their markup")
        import_command.add_arguments(actions.add_parser("import", help="store the posts in a Land"))
        for action in actions.choices.values():
            action.add_argument(
                "--time-zone", metavar="ZONE", help="for times that have none, such as Europe/Paris"
            )
            action.add_argument(
                "--date-order", choices=[DAY_FIRST, MONTH_FIRST], help="for dates like 03/04/2025"
            )

    def handle(self, *args: Any, action: str, **options: Any) -> None:
        # Whatever the terminal's locale, a post's text must come out whole.
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        choices = Choices(options["time_zone"], options["date_order"])
        if action == "import":
            import_command.run(self, options | {"choices": choices})
            return
        try:
            self._check(options["files"], choices, as_markup=options["markup"])
        except UnreadableStory as refusal:
            raise CommandError(str(refusal)) from refusal

    def _check(self, files: list[Path], choices: Choices, *, as_markup: bool) -> None:
        with read_story(files, choices) as story:
            import_command.say_remarks(self, story.remarks)
            for scene in story.scenes:
                if scene.privacy != Privacy.OPEN:
                    self.stderr.write(
                        f"“{scene.title}” is not open. {scene.reason}", style_func=str
                    )
            for post in story.posts():
                self.stdout.write(json.dumps(_line(post, as_markup), ensure_ascii=False))


def _line(post: Post, as_markup: bool) -> dict[str, Any]:
    shown, secrets = [], []
    for part in post.parts:
        if part.audience == Audience.EVERYONE:
            shown.append(_text(part, as_markup))
        else:
            secrets.append(_text(part, as_markup))
    text = "\n\n".join(shown)
    if text and post.scene.privacy != Privacy.OPEN:
        text, secrets = "", [text, *secrets]
    return {
        "scene": post.scene.title,
        "author": post.author,
        "speaker": post.speaker,
        "posted_at": post.posted_at.isoformat(),
        "text": text,
        "secrets": secrets,
    }


def _text(part: Part, as_markup: bool) -> str:
    if as_markup:
        return part.with_pictures(lambda picture: f"![{picture.description}]({picture.path})")
    return as_shown(part)
