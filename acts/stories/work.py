"""The long work of an import, for its job and for the command alike."""

import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict
from pathlib import Path

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction

from acts.stories.guessing import guess_plan
from acts.stories.models import ImportedPost, State, StoryImport
from acts.stories.plan import Plan
from acts.stories.reading.records import Choices, Remark, UnreadableStory
from acts.stories.reading.story import Story, read_story
from acts.stories.staging import stage
from acts.stories.storing import store_batches
from acts.stories.undoing import undo_batches
from kh_site import clock
from kh_site.write_lock import with_pauses

FILES_GONE = (
    "The uploaded files are no longer on the server. Send them again: "
    "only what is not yet here will be added."
)
AS_BEFORE = "The dates are read as you chose when these threads first came in."


def read_upload(
    story_import: StoryImport, paths: Sequence[Path], *, is_previewed: bool = True
) -> None:
    """Ends in a preview or a refusal. Read again, it keeps what the Creator had said."""
    unread = StoryImport.objects.filter(pk=story_import.pk, state=State.READING)
    try:
        if not paths:
            raise UnreadableStory(FILES_GONE)
        with _story_in(story_import, paths) as story:
            unread.update(posts=story.count(), posts_done=0, worked_at=clock.now())
            outline = stage(
                story_import, story, lambda n: unread.update(posts_done=n, worked_at=clock.now())
            )
    except UnreadableStory as refusal:
        unread.update(state=State.REFUSED, fault=str(refusal))
        story_import.folder.remove()
        return
    plan = guess_plan(story_import, outline, is_previewed=is_previewed)
    if story_import.plan:
        said = Plan.stored(story_import.plan)
        plan.castings |= {key: said.castings[key] for key in plan.castings if key in said.castings}
        plan.scenes |= {key: said.scenes[key] for key in plan.scenes if key in said.scenes}
        plan.me, plan.adventure = said.me, said.adventure
    unread.update(
        state=State.PREVIEW,
        choices=story_import.choices,
        outline=asdict(outline),
        plan=asdict(plan),
        posts=outline.posts,
        posts_done=0,
    )
    if not StoryImport.objects.filter(pk=story_import.pk).exists():
        story_import.folder.remove()


@contextmanager
def _story_in(story_import: StoryImport, paths: Sequence[Path]) -> Iterator[Story]:
    """A first reading takes the choices that were made before, so that new posts fit the old."""
    with ExitStack() as closing:
        story = closing.enter_context(read_story(paths, Choices(**story_import.choices)))
        if not story_import.plan and (earlier := _chosen_before(story_import, story)):
            choices = story_import.choices | earlier
            # Another file of this upload may have its dates the other way about.
            with suppress(UnreadableStory):
                story = closing.enter_context(read_story(paths, Choices(**choices)))
                story.remarks.append(Remark(AS_BEFORE))
                story_import.choices = choices
        yield story


def _chosen_before(story_import: StoryImport, story: Story) -> dict[str, str]:
    """The date choices of earlier imports of these threads, where this one had to guess."""
    if not (guessed := {remark.settled_by for remark in story.remarks} - {""}):
        return {}
    land = story_import.land
    scenes = land.imported_scenes.filter(key__in=[scene.key for scene in story.scenes])
    brought = ImportedPost.objects.filter(scene__in=scenes).values("story_import")
    earlier = land.story_imports.filter(pk__in=brought).order_by("pk")
    return {
        name: choices[name]
        for choices in earlier.values_list("choices", flat=True)
        for name in guessed
        if choices.get(name)
    }


def work_for(story_import: StoryImport, seconds: float) -> bool:
    """Write or undo for about that long. Says whether more is left."""
    deadline = time.monotonic() + seconds
    is_writing = story_import.state == State.WRITING
    try:
        if is_writing and not story_import.folder.posts.exists():
            raise ValidationError(FILES_GONE)
        for _ in with_pauses((store_batches if is_writing else undo_batches)(story_import)):
            if time.monotonic() > deadline:
                return True
    except PermissionDenied:
        _stop(story_import, f"{story_import.run_by} is no longer a Creator of this Land.")
    except ValidationError as refusal:
        _stop(story_import, refusal.messages[0])
    return False


@transaction.atomic
def _stop(story_import: StoryImport, cause: str) -> None:
    state = story_import.state
    story_import.lock()
    if story_import.state == state and state in (State.WRITING, State.UNDOING):
        story_import.fault = cause
        story_import.save(update_fields=["fault"])
