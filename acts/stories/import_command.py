"""`kh story import`: the preview's guesses are taken as they stand, in the keeper's name."""

from argparse import ArgumentParser
from collections.abc import Sequence
from dataclasses import asdict
from math import inf
from pathlib import Path
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.core.management import BaseCommand, CommandError

from acts.stories import writes
from acts.stories.models import HeldPart, State, StoryImport
from acts.stories.plan import Access, Kind
from acts.stories.reading.records import Remark
from acts.stories.reading.times import DAY_FIRST, MONTH_FIRST
from acts.stories.work import read_upload, work_for
from kh_site.lands.models import Land


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("land", metavar="LAND", help="the Land's name in its address")
    parser.add_argument(
        "files", metavar="FILE", nargs="+", type=Path, help="files, folders or ZIPs"
    )
    parser.add_argument("--me", default="", metavar="NAME", help="the writer who is the keeper")
    parser.add_argument("--adventure", default="", metavar="NAME", help="groups the new scenes")


def run(command: BaseCommand, options: dict[str, Any]) -> None:
    land = Land.objects.filter(slug=options["land"].strip("/").rpartition("/")[2]).first()
    if land is None:
        raise CommandError(f"There is no Land at /lands/{options['land']}/.")
    for unfinished in land.story_imports.filter(state__in=[State.WRITING, State.UNDOING]):
        command.stderr.write(f"Finishing “{unfinished}” first.")
        work_for(unfinished, inf)
    story_import = StoryImport.objects.create(
        land=land,
        run_by=land.keeper,
        title=writes.title_for(options["files"]),
        choices=asdict(options["choices"]),
    )
    try:
        _begin(command, story_import, options)
    except BaseException:
        story_import.folder.remove()
        story_import.delete()
        raise
    _say_plan(command, story_import)
    work_for(story_import, inf)
    story_import.refresh_from_db()
    if story_import.state != State.DONE:
        cause = story_import.fault or "It was taken over or undone on the site."
        raise CommandError(f"The import stopped. {cause}")
    held = HeldPart.objects.filter(post__imported__story_import=story_import).count()
    command.stdout.write(
        f"Posts added: {story_import.posts_added:,} of {story_import.posts:,}. "
        f"Passages to review: {held:,}.\n{story_import.get_absolute_url()}"
    )


def say_remarks(command: BaseCommand, remarks: Sequence[Remark]) -> None:
    """With no preview to show a guess at the order of dates, that one is refused."""
    for remark in remarks:
        if remark.settled_by == "date_order":
            raise CommandError(
                f"{remark.text.partition(' It is taken')[0]}"
                f" Give --date-order {DAY_FIRST} or --date-order {MONTH_FIRST}."
            )
    for remark in remarks:
        times = f" ({remark.count:,} times)" * (remark.count > 1)
        hint = " Give --time-zone if that is wrong." * (remark.settled_by == "time_zone")
        command.stderr.write(remark.text + times + hint, style_func=str)


def _begin(command: BaseCommand, story_import: StoryImport, options: dict[str, Any]) -> None:
    read_upload(story_import, options["files"], is_previewed=False)
    story_import.refresh_from_db()
    if story_import.state == State.REFUSED:
        raise CommandError(story_import.fault)
    say_remarks(command, story_import.cast.outline.remarks)
    me, writers = options["me"], story_import.cast.writers
    if me and me not in writers:
        raise CommandError(f"No writer is called “{me}”. They are: {', '.join(writers[:30])}.")
    try:
        writes.begin_import(
            actor=story_import.run_by,
            story_import=story_import,
            me=me,
            adventure=options["adventure"],
            is_queued=False,
        )
    except ValidationError as refusal:
        raise CommandError(refusal.messages[0]) from refusal
    except PermissionDenied as refusal:
        raise CommandError(f"The keeper of {story_import.land} cannot sign in.") from refusal


def _say_plan(command: BaseCommand, story_import: StoryImport) -> None:
    cast, say = story_import.cast, command.stdout.write
    for kind in Kind:
        if names := cast.names_that_are(kind):
            say(f"{kind.label}: {', '.join(name.label for name in names)}")
    for scene in cast.outline.scenes:
        if cast.plan.scenes[scene.key].access == Access.PRIVATE:
            readers = ", ".join(one.name for one in cast.scene_readers(scene.key))
            say(f"“{scene.title}” is private to {readers or 'the Creators'}.")
