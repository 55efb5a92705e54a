"""Folders and ZIPs, their limits, and damaged files of every kind."""

import io
import json
import random
import zipfile

import pytest

from acts.stories.reading import limits
from acts.stories.reading.records import Privacy, UnreadableStory
from acts.stories.reading.story import read_story
from tests.acts.stories.reading import sources as s
from tests.acts.stories.reading.sources import PNG, SECRET, read, shown, write
from tests.support.zips import in_little_memory, with_understated_member


def zipped(files) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def test_a_zip_gives_its_stories_and_pictures_and_names_what_it_leaves_out(tmp_path):
    files = {
        "game/a.html": s.board_page(s.board_post(1, '<img src="a_files/m.png" alt="private">')),
        "game/a_files/m.png": PNG,
        "game/a_files/site.js": "[{",
        "game/notes.txt": 'Ask "Hob"\n1, "about" it',
        "__MACOSX/game/._a.html": b"\0",
    }
    with read_story([write(tmp_path, {"x.dat": zipped(files)}) / "x.dat"]) as story:
        (post,) = story.posts()
        assert story.picture(post.parts[0].pictures[0].path) == PNG
        assert s.passages(post)[0].pictures
        assert [remark.text.partition(" is ")[0] for remark in story.remarks] == ["notes.txt"]


def test_a_path_never_leads_outside_the_upload(tmp_path):
    outside = write(tmp_path, {"m.png": PNG}) / "m.png"
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "link.png").symlink_to(outside)
    body = "".join(f'<img src="{path}">' for path in ("../m.png", outside, "link.png"))
    with read_story([write(tmp_path / "in", {"a": s.board_page(s.board_post(1, body))})]) as story:
        assert next(story.posts()).parts[0].pictures == ()
        with pytest.raises(UnreadableStory):
            story.picture(str(outside))


@pytest.mark.parametrize(
    ("limit", "value", "words"),
    [
        ("MAX_UPLOAD_BYTES", 100, "The upload is over the limit"),
        ("MAX_UNPACKED_BYTES", 5_000, "once unpacked"),
        ("MAX_FILES", 1, "files, which is the limit"),
        ("MAX_POSTS", 2, "posts, which is the limit"),
        ("MAX_SCENES", 1, "scenes, which is the limit"),
        ("MAX_NAMES", 1, "names, which is the limit"),
        ("MAX_PAGE_BYTES", 100, "The page is over the limit"),
        ("MAX_PAGE_START_TAGS", 3, "may be start tags"),
        ("MAX_PAGE_DEPTH", 3, "deep, which is the limit"),
        ("MAX_POST_CHARACTERS", 5_000, "A post is over the limit"),
    ],
)
def test_an_upload_past_a_limit_is_refused(tmp_path, monkeypatch, limit, value, words):
    inside = {"a": s.table(s.row("x" * 9_000), s.row("y")), "b": s.rpol_page(s.rpol_post(1, "z"))}
    assert len(read(tmp_path, {"a.zip": zipped(inside)}).posts) == 3
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(UnreadableStory, match=words):
        read(tmp_path, {"a.zip": zipped(inside)})


@pytest.mark.parametrize("start", [b"PK\x03\x04", "author,text\nZoë,Hello\n".encode()])
def test_a_table_in_a_zip_is_unpacked_no_further_than_its_stated_size(tmp_path, start):
    data = with_understated_member("posts", start)
    with in_little_memory(), pytest.raises(UnreadableStory, match="damaged"):
        read(tmp_path, {"a.zip": data})


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ("", "empty"),
        ("<html><body>Sign in</body></html>", "not a thread"),
        ('{"a": 1}', "not from Discord"),
        ('[{"text": "a"', "cut short"),
        ("[" * 5_000, "nested too deeply"),
        (b"%PDF-1.7", "cannot be read"),
        (b"PK\x03\x04 and no more", "damaged"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_file_that_is_no_story_is_refused_by_name(tmp_path, data, words):
    with pytest.raises(UnreadableStory, match=f"^odd.*{words}"):
        read(tmp_path, {"odd": data})


ROUNDS = 60
NOTE = f'<aside class="note"><div>Note to <span>ines</span></div>{SECRET}</aside>'
LINE = f"<span title='Secret to Bram.' style='border-bottom: 1px dotted'>{SECRET}</span>"
WHOLE = {
    "exporter": s.export(s.message(1, SECRET), s.message(2, "Hush."), kind="GuildPrivateThread"),
    "array": json.dumps([s.api_message(1, "Dawn."), s.api_message(2, SECRET, "61")], indent=1),
    "rpol": s.rpol_page(s.rpol_post(1, f"Dawn.<br>{LINE}"), s.rpol_post(2, "Dusk.")),
    "plane": s.plane_page(s.plane_post(1, f"Dawn.{NOTE}"), s.plane_post(2, "Dusk.")),
    "board": s.board_page(
        s.board_post(1, f'Dawn.<span class="hide">{SECRET}</span>'), s.board_post(2, "Dusk.")
    ),
    "print": s.printed_page(("ines", "6 May 2024 09:01", f"Dawn. [hide]{SECRET}[/hide]")),
    "table": s.table(s.row(f"Dawn. [private=Bram]{SECRET}[/private]"), s.row("Dusk.")),
}


def damaged(data: bytes, dice: random.Random) -> bytes:
    """Cut short, or with a few bytes lost, repeated or changed."""
    at = dice.randrange(len(data))
    end = at + dice.randint(1, 12)
    middle = dice.choice([b"", data[at:end] * 2, dice.randbytes(1) + data[at + 1 : end], None])
    return data[:at] if middle is None else data[:at] + middle + data[end:]


@pytest.mark.parametrize("kind", [*WHOLE, "zip"])
def test_a_damaged_file_is_refused_or_read_whole_and_keeps_its_secret(tmp_path, kind):
    whole = zipped(WHOLE) if kind == "zip" else WHOLE[kind].encode()
    dice, outcomes = random.Random(kind), set()
    for data in [whole, *(damaged(whole, dice) for _ in range(ROUNDS))]:
        try:
            posts = read(tmp_path, {"story": data}).posts
        except UnreadableStory:
            outcomes.add("refused")
            assert data != whole
            continue
        outcomes.add("read")
        for post in posts:
            assert post.key, data
            assert post.parts, data
            assert post.posted_at.tzinfo, data
            assert "drowned" not in shown(post) or post.scene.privacy != Privacy.OPEN, data
    assert outcomes == {"read", "refused"}
