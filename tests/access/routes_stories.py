from acts.stories import writes
from acts.stories.models import StoryImport
from acts.stories.work import read_upload, work_for
from tests.access.table import CREATOR, PLAYER1, Route
from tests.support.stories import row, table

VERSIONED = {None: "story_import story_names story_scenes"}
WITHOUT = {
    "It adds something new, and overwrites nothing.": "upload_story",
    "The write checks under its lock that it is still allowed and not yet done.": """
        review_story story_carry_on story_discard story_undo
    """,
    "The button names the state that it wants, so pressing it late or twice gives that state.": """
        story_read_again story_play_on
    """,
}


def read(world, *rows):
    """Without running the jobs that other modules have planted."""
    found = writes.upload_story(actor=world.creator, land=world.land, files=[table(*rows)])
    read_upload(found, [found.folder.upload])
    return StoryImport.objects.get(pk=found.pk)


def plant(world):
    world.story = read(
        world,
        row("The ford is deep."),
        row(world.secret("zzoldsecret", CREATOR | PLAYER1), to="Isolde"),
        row(world.secret("zzolddoubt", CREATOR), to="Zed"),
    )
    writes.begin_import(actor=world.creator, story_import=world.story, is_queued=False)
    work_for(world.story, 60)
    waiting = world.secret("zzoldwaiting", CREATOR)
    world.upload = read(world, row(waiting, scene=waiting), row(waiting, to="Isolde"))


def land(world):
    return [world.land.slug]


def upload(world):
    return [world.upload.public_id]


def story(world):
    return [world.story.public_id]


ROUTES = [
    Route("upload_story", land, get=CREATOR, post=CREATOR),
    Route("review_story", land, get=CREATOR, post=CREATOR),
    Route("story_import", upload, get=CREATOR, post=CREATOR),
    Route("story_import", story, get=CREATOR, post=CREATOR, case="done"),
    Route("story_names", upload, get=CREATOR, post=CREATOR),
    Route("story_scenes", upload, get=CREATOR, post=CREATOR),
    Route("story_secrets", upload, get=CREATOR),
    Route("story_read_again", upload, post=CREATOR),
    Route("story_carry_on", story, post=CREATOR),
    Route("story_discard", upload, post=CREATOR),
    Route("story_undo", story, get=CREATOR, post=CREATOR),
    Route("story_play_on", story, post=CREATOR),
]
