"""Writes that upload, plan, begin and undo an import. The long work is left to its job."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import Count, F, Max, Q

from acts.guests.writes import GUEST_LIMIT
from acts.scenes.models import Post, Scene
from acts.scenes.writes import lock, reopen_scene
from acts.stories.casting import give_to_player, wanted_characters
from acts.stories.guessing import roster_of
from acts.stories.models import UNBEGUN, State, StoryImport
from acts.stories.plan import Cast, Casting, Kind, SceneChoice
from acts.stories.reading.records import Choices
from acts.stories.work import FILES_GONE
from characters.sheets.writes.casting import ROSTER_LIMIT
from kh_site import clock
from kh_site.accounts.models import User
from kh_site.jobs.outbox import Lane, enqueue
from kh_site.lands.access import lock_land, require_creator
from kh_site.lands.models import Land
from kh_site.prose.names import fold
from kh_site.web.grouping import group_name
from kh_site.web.versions import check_version, version_of

#: For a Land, and for an account.
UPLOADS_WAITING = 5
_NAME_BYTES = 200
_CHAT = re.compile(r"\b(?:ooc|out of character|off topic|table talk)\b")
CHANGED = "The preview has changed since you opened it. Look it over, then bring it in."


def upload_story(*, actor: User, land: Land, files: Sequence[UploadedFile]) -> StoryImport:
    """Call it outside any transaction: the files are copied first."""
    require_creator(actor, land)
    waiting = StoryImport.objects.filter(state__in=[State.READING, State.PREVIEW])
    if waiting.filter(Q(land=land) | Q(run_by=actor)).count() >= UPLOADS_WAITING:
        raise ValidationError(
            f"{UPLOADS_WAITING} uploads are waiting already. Bring one in or discard it first."
        )
    names = [file.name or "file" for file in files]
    story_import = StoryImport(land=land, run_by=actor, title=title_for(names))
    for number, (name, file) in enumerate(zip(names, files, strict=True)):
        path = story_import.folder.upload / name.encode()[-_NAME_BYTES:].decode(errors="ignore")
        if path.exists():
            path = path.with_name(f"{number} {path.name}")
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as copy:
            copy.writelines(file.chunks())
    with transaction.atomic():
        story_import.save()
        queue_work(story_import)
    return story_import


def title_for(names: Sequence[str | Path]) -> str:
    more = f" and {len(names) - 1} more" if len(names) > 1 else ""
    return f"{Path(names[0]).name[:150]}{more}"


def queue_work(story_import: StoryImport) -> None:
    task = "acts.stories.tasks.import_story"
    enqueue(task, {"story_import": story_import.pk}, lane=Lane.LONG, key=story_import.job_key)


@transaction.atomic
def read_again(
    *,
    actor: User,
    story_import: StoryImport,
    choices: Choices,
    me: str | None = None,
    adventure: str = "",
    shown: str | None = None,
) -> None:
    """`me` and `adventure` are kept for the next preview."""
    plan = _open_preview(actor, story_import).plan
    check_version(shown, version_of_preview(story_import), CHANGED)
    if me is not None:
        plan.me, plan.adventure = me, adventure
        story_import.save_plan(plan)
    story_import.choices = asdict(choices)
    story_import.save(update_fields=["choices"])
    _set_to_work(actor, story_import, State.READING)


@transaction.atomic
def cast_names(*, actor: User, story_import: StoryImport, castings: Mapping[str, Casting]) -> None:
    """Whether a Character is played, and by whom, is carried to its other names."""
    plan = _open_preview(actor, story_import).plan
    changed = {key: new for key, new in castings.items() if plan.castings.get(key, new) != new}
    # A name that is only joined to a Character becomes what that one is.
    settled = {
        key: Casting(Kind.NPC if here.is_npc else Kind.PLAYED, here.name)
        for key, here in roster_of(story_import.land).items()
    }
    settled |= {fold(one.character): one for one in plan.castings.values() if one.is_character}
    for key, new in changed.items():
        old, folded = plan.castings[key], fold(new.character)
        is_said = (new.kind, new.player) != (old.kind, old.player) or folded == fold(old.character)
        if new.is_character and (is_said or folded not in settled):
            settled[folded] = new
    for key, casting in (plan.castings | changed).items():
        plan.castings[key] = settled[fold(casting.character)] if casting.is_character else casting
    story_import.save_plan(plan)


@transaction.atomic
def choose_readers(
    *, actor: User, story_import: StoryImport, scenes: Mapping[str, SceneChoice]
) -> None:
    plan = _open_preview(actor, story_import).plan
    plan.scenes |= {key: choice for key, choice in scenes.items() if key in plan.scenes}
    story_import.save_plan(plan)


def version_of_preview(story_import: StoryImport) -> str:
    """What was said, and who plays each of the Land's Characters that it names."""
    cast, roster = story_import.cast, roster_of(story_import.land)
    here = [(roster[key].pk, roster[key].player_id) for key in cast.characters if key in roster]
    said = [sorted(choices.items()) for choices in (cast.plan.castings, cast.plan.scenes)]
    return version_of(said, here, sorted(story_import.choices.items()))


@transaction.atomic
def begin_import(
    *,
    actor: User,
    story_import: StoryImport,
    me: str = "",
    adventure: str = "",
    shown: str | None = None,
    is_queued: bool = True,
) -> None:
    """`me` is the writer who is the actor. Without `is_queued`, the caller does the work."""
    cast, land = _open_preview(actor, story_import), story_import.land
    check_version(shown, version_of_preview(story_import), CHANGED)
    _require_no_other(story_import)
    roster, wanted, plan = roster_of(land), wanted_characters(cast), cast.plan
    if len(roster.keys() | {one.key for one in wanted}) > ROSTER_LIMIT:
        raise ValidationError(f"A Land holds {ROSTER_LIMIT:,} Characters at most. Join some names.")
    guests = land.guests.values_list("user__guest_name", flat=True)
    if len({*guests, *cast.writers}) > GUEST_LIMIT:
        raise ValidationError(f"A Land holds {GUEST_LIMIT:,} guest writers at most.")
    _set_to_work(actor, story_import, State.WRITING, is_queued=is_queued)
    for planned in wanted:
        if character := roster.get(planned.key):
            plan.character_ids[planned.key] = character.pk
            if planned.is_played and character.is_npc and planned.writer != me:
                give_to_player(story_import, character, planned.writer)
                story_import.characters.create(character=character, is_new=False)
    plan.me = me
    plan.adventure = adventure and group_name(adventure, land.scenes.stories().group_names())
    story_import.save_plan(plan)


@transaction.atomic
def carry_on(*, actor: User, story_import: StoryImport) -> None:
    """Start the work again where it stopped."""
    require_creator(actor, story_import.land)
    story_import.lock("plan", "fault", "worked_at")
    if story_import.has_stopped:
        if story_import.plan and actor != story_import.run_by:
            story_import.plan["me"] = ""
        story_import.run_by, story_import.fault, story_import.worked_at = actor, "", clock.now()
        story_import.save(update_fields=["run_by", "fault", "worked_at", "plan"])
        queue_work(story_import)


@transaction.atomic
def undo_import(*, actor: User, story_import: StoryImport) -> None:
    """One that is still coming in stops first."""
    require_creator(actor, story_import.land)
    story_import.lock()
    if story_import.state in (State.WRITING, State.DONE):
        _require_no_other(story_import)
        story_import.posts = story_import.posts_added
        story_import.save(update_fields=["posts"])
        _set_to_work(actor, story_import, State.UNDOING)


@transaction.atomic
def discard_upload(*, actor: User, story_import: StoryImport) -> None:
    require_creator(actor, story_import.land)
    story_import.lock()
    if story_import.state not in UNBEGUN:
        raise ValidationError("That story has been brought in since. You can undo it instead.")
    transaction.on_commit(story_import.folder.remove)
    story_import.delete()


def last_scene(story_import: StoryImport) -> Scene | None:
    """The open scene in which its story was told last, or else a private one. Talk is no story."""
    threads = story_import.land.imported_scenes.filter(key__in=story_import.plan.get("scenes", ()))
    is_talk = Q(posts__kind=Post.Kind.TALK)
    scenes = Scene.objects.filter(imported__in=threads).annotate(
        told_at=Max("posts__posted_at", filter=~is_talk),
        told=Count("posts", filter=~is_talk),
        talk=Count("posts", filter=is_talk),
        acted=Count("posts__character", filter=~is_talk),
    )
    # The narrator's own chat comes in as narration, so a little of that makes no story.
    told = scenes.filter(Q(acted__gt=0) | Q(told__gt=F("talk")))
    latest = told.order_by("is_private", "-told_at", "-pk")
    return next((scene for scene in latest if not _CHAT.search(fold(scene.title))), None)


@transaction.atomic
def play_on(*, actor: User, scene: Scene) -> None:
    """Reopen an imported scene. Its Characters' turn starts now, and not years ago."""
    require_creator(actor, scene.land)
    lock(scene)
    if scene.closed_at:
        scene.presences.filter(left_at=None).update(entered_at=clock.now())
        reopen_scene(actor=actor, scene=scene)


def _open_preview(actor: User, story_import: StoryImport) -> Cast:
    require_creator(actor, story_import.land)
    story_import.lock("plan", "outline", "choices")
    if story_import.state != State.PREVIEW:
        raise ValidationError("That upload is no longer waiting for you, so nothing was changed.")
    if not story_import.folder.posts.exists():
        raise ValidationError(FILES_GONE)
    return story_import.cast


def _require_no_other(story_import: StoryImport) -> None:
    lock_land(story_import.land)
    others = story_import.land.story_imports.brief().exclude(pk=story_import.pk)
    for other in others.filter(state__in=[State.WRITING, State.UNDOING]):
        if other.state == State.UNDOING or other.folder.posts.exists():
            raise ValidationError(f"“{other}” is not finished. One import runs at a time.")


def _set_to_work(
    actor: User, story_import: StoryImport, state: State, *, is_queued: bool = True
) -> None:
    story_import.state, story_import.run_by, story_import.fault = state, actor, ""
    story_import.cursor = story_import.posts_done = 0
    story_import.worked_at = clock.now()
    story_import.save(
        update_fields=["state", "run_by", "fault", "cursor", "posts_done", "worked_at"]
    )
    if is_queued:
        queue_work(story_import)
