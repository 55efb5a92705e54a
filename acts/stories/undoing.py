"""Takes an import out again, a batch at a time. Whatever anyone has added to since then stays."""

import re
from collections.abc import Collection, Iterator

from django.db import models, transaction
from django.db.models import ForeignObjectRel

from acts.guests.writes import remove_unused_guests
from acts.scenes.models import Order, Post, Scene
from acts.scenes.writes import lock
from acts.scenes.writes.old_posts import BATCH_POSTS
from acts.stories.models import ImportedCharacter, ImportedPost, State, StoryImport
from characters.sheets.models import Character, SheetChange
from characters.sheets.writes.common import open_as_creator
from kh_site import clock
from kh_site.drafts.models import Draft
from kh_site.jobs.outbox import enqueue
from kh_site.lands.access import require_creator

#: What goes with a row. Anything else that points at it is someone's work, and keeps it.
GOES_WITH: dict[type[models.Model], set[str]] = {
    Post: {
        *("scenes.Revision", "scenes.Passage", "scenes.Order", "search.Wording"),
        *("notices.Notice", "stories.ImportedPost", "stories.HeldPart"),
    },
    Order: set(),
    Scene: {
        *("scenes.Presence", "scenes.ReadMark", "chronicle.Export", "notices.Notice"),
        *("turns.Nudge", "stories.ImportedScene"),
    },
    Character: {"sheets.SheetChange", "stories.ImportedCharacter"},
}


def undo_batches(story_import: StoryImport) -> Iterator[None]:
    """Yields after each batch, where the caller may stop and leave the rest to another call."""
    while _remove_posts(story_import):
        yield
    for scene in Scene.objects.filter(imported__land=story_import.land_id, posts=None):
        _remove_scene(scene)
        yield
    for row in story_import.characters.select_related("character__land"):
        _remove_character(story_import, row)
        yield
    with transaction.atomic():
        story_import.lock()
        remove_unused_guests(actor=story_import.run_by, land=story_import.land)
        story_import.pictures.all().delete()
        enqueue("acts.composer.tasks.forget_unused_pictures")
        story_import.posts_added = ImportedPost.objects.filter(
            story_import=story_import, piece=0
        ).count()
        story_import.state, story_import.outline, story_import.plan = State.UNDONE, {}, {}
        story_import.save(update_fields=["state", "outline", "plan", "posts_added"])
    story_import.folder.remove()


@transaction.atomic
def _remove_posts(story_import: StoryImport) -> bool:
    story_import.lock()
    require_creator(story_import.run_by, story_import.land)
    own = ImportedPost.objects.filter(story_import=story_import)
    batch = list(own.filter(post__gt=story_import.cursor).order_by("post")[:BATCH_POSTS])
    if not batch or story_import.state != State.UNDOING:
        return False
    scene = Scene.objects.get(pk=batch[0].scene_id)
    lock(scene)
    # The pieces of a long post stay or go together.
    keys = {row.key for row in batch if row.scene_id == scene.pk}
    key_of = dict(own.filter(scene=scene.pk, key__in=keys).values_list("post", "key"))
    posts = Post.objects.filter(pk__in=key_of)
    kept = set(posts.filter(version__gt=1).values_list("pk", flat=True))
    kept |= _in_use(Post, key_of) | _in_use(Order, key_of)
    drafted = _drafted()
    kept |= {pk for pk, public_id in posts.values_list("pk", "public_id") if public_id in drafted}
    kept_keys = {key_of[pk] for pk in kept}
    posts.exclude(pk__in=[pk for pk, key in key_of.items() if key in kept_keys]).delete()
    story_import.cursor, story_import.worked_at = max(key_of), clock.now()
    story_import.posts_done += len(keys)
    story_import.save(update_fields=["cursor", "worked_at", "posts_done"])
    return True


@transaction.atomic
def _remove_scene(scene: Scene) -> None:
    lock(scene)
    if not _in_use(Scene, [scene.pk]) and scene.public_id not in _drafted():
        scene.delete()


@transaction.atomic
def _remove_character(story_import: StoryImport, row: ImportedCharacter) -> None:
    """One that has been claimed, or whose sheet has been worked on, stays."""
    character = row.character
    open_as_creator(story_import.run_by, character)
    row.delete()
    player = character.player
    history = SheetChange.objects.filter(character=character)
    if player and not player.guest_name:
        return
    if not row.is_new:
        if player and not character.posts.filter(author=player).exists():
            history.filter(heir=player).delete()
            character.player = None
            character.save(update_fields=["player"])
        return
    is_as_made = history.count() == (2 if player else 1) and not character.group
    if is_as_made and not (_in_use(Character, [character.pk]) or character.public_id in _drafted()):
        character.delete()


def _in_use(model: type[models.Model], ids: Collection[int]) -> set[int]:
    found: set[int] = set()
    links = [
        f for f in model._meta.get_fields(include_hidden=True) if isinstance(f, ForeignObjectRel)
    ]
    for link in links:
        if not link.many_to_many and link.field.model._meta.label not in GOES_WITH[model]:
            rows = link.field.model._base_manager.filter(**{f"{link.field.name}__in": list(ids)})
            found.update(rows.order_by().values_list(link.field.name, flat=True).distinct())
    return found


def _drafted() -> set[str]:
    """The public ids that unsent text is about."""
    keys = Draft.objects.exclude(text="").values_list("key", flat=True)
    return set(re.findall(r"\w+", " ".join(keys)))
