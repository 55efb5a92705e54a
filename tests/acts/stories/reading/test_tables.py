import io
import json
from datetime import UTC, datetime

import pytest
from django.core.management import CommandError, call_command
from openpyxl import Workbook

from acts.stories.reading import json_file
from acts.stories.reading.records import UnreadableStory
from acts.stories.reading.table import COLUMNS
from acts.stories.reading.times import read_time
from kh_site.sharing.files import batches, grid
from tests.acts.stories.reading.sources import SECRET, kept_back, read, row, shown, table, write

HEADER = ["Thread", "Player", "Character", "Posted at", "Message"]
ROW = row("Déjà vu, “again”.\nTwice.")


def workbook(*rows) -> bytes:
    book, file = Workbook(), io.BytesIO()
    for each in rows:
        book.worksheets[0].append(each)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        table(ROW, header=HEADER),
        table(ROW).encode("utf-16"),
        table(ROW).encode("cp1252"),
        json.dumps([dict(zip(HEADER, ROW, strict=True))]),
        json.dumps({"posts": [dict(zip(HEADER, ROW, strict=True))], "tags": ["a"]}),
        workbook(["Our story"], HEADER, [*ROW[:3], datetime.fromisoformat(ROW[3]), ROW[4]]),
    ],
    ids=["csv", "utf-16", "cp1252", "array", "object", "xlsx"],
)
def test_every_kind_of_table_gives_the_same_post(tmp_path, data):
    (expected,) = read(tmp_path / "plain", {"a.csv": table(ROW)}).posts
    assert read(tmp_path / "other", {"story": data}).posts == [expected]
    assert (expected.scene.title, expected.speaker, shown(expected)) == (ROW[0], ROW[2], ROW[4])


def test_a_long_file_is_streamed_and_a_fault_keeps_its_row_number(tmp_path, monkeypatch):
    monkeypatch.setattr(grid, "MAX_BYTES", 1_000)
    rows = [row(f"{n}\n" + "x" * 90) for n in range(1_200)]
    posts = read(tmp_path, {"a.csv": table(*rows)}).posts
    assert [post.parts[0].text for post in posts] == [each[4] for each in rows]
    with pytest.raises(UnreadableStory, match=r"Row 1202, column D \(time\): “soon” is not a date"):
        read(tmp_path, {"a.csv": table(*rows, row("x", time="soon"))})


def test_keys_last_through_a_longer_export_and_tell_repeats_apart(tmp_path):
    def keys(*rows):
        return {post.key for post in read(tmp_path, {"a.csv": table(*rows)}).posts}

    first = keys(row("Yes."), row("Yes."))
    assert len(first) == 2
    assert first < keys(row("Earlier."), row("Yes."), row("Yes."))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2024-05-06T19:08:00Z", "2024-05-06T19:08:00+00:00"),
        ("2024/5/6 7:08 PM -0500", "2024-05-06T19:08:00-05:00"),
        ("Monday, May 6th, 2024 at 7pm EDT", "2024-05-06T19:00:00-04:00"),
        ("Mon, 06 May 2024 19:08:09 GMT+2", "2024-05-06T19:08:09+02:00"),
        ("06-May-24 12:08 am", "2024-05-06T00:08:00"),
        ("19:08 - 06.05.2024", "2024-05-06T19:08:00"),
        ("Mi 6. März 2024, 19:08", "2024-03-06T19:08:00"),
        ("1714979280", "2024-05-06T07:08:00+00:00"),
        ("1714979280000", "2024-05-06T07:08:00+00:00"),
        ("45418.5", "2024-05-06T12:00:00"),
        ("31 February 2024", None),
        ("May 6", None),
    ],
)
def test_times(text, expected):
    time = read_time(text)
    assert (time and time.isoformat()) == expected


def test_a_later_date_shows_whether_the_month_comes_first(tmp_path):
    story = read(tmp_path, {"a.csv": table(row("a", "05/06/2024"), row("b", "05/26/2024"))})
    assert story.posts[0].posted_at == datetime(2024, 5, 6, tzinfo=UTC)
    assert [remark.settled_by for remark in story.remarks] == ["time_zone"]


def test_a_guess_at_a_date_is_remarked_on_until_it_is_settled(tmp_path):
    files = {"a.csv": table(row("a", "05/06/2024 10:00"))}
    assert {each.settled_by for each in read(tmp_path, files).remarks} == {
        "time_zone",
        "date_order",
    }
    story = read(tmp_path, files, date_order="month-first", time_zone="America/New_York")
    assert (story.posts[0].posted_at, story.remarks) == (datetime(2024, 5, 6, 14, tzinfo=UTC), [])


def test_dates_in_both_orders_are_refused(tmp_path):
    with pytest.raises(UnreadableStory, match=r"Row 3.* is not day-first"):
        read(tmp_path, {"a.csv": table(row("a", "25/06/2024"), row("b", "06/26/2024"))})


@pytest.mark.parametrize(
    ("column", "closed", "opened"),
    [("Private to", "Bram", ""), ("Visibility", "gm", "public"), ("is_public", "false", "true")],
)
def test_a_column_that_says_a_row_was_private_is_heeded(tmp_path, column, closed, opened):
    rows = [("2024-05-06", SECRET, closed), ("2024-05-07", "Dawn.", opened)]
    posts = read(tmp_path, {"a.csv": table(*rows, header=("date", "text", column))}).posts
    assert list(map(shown, posts)) == ["", "Dawn."]
    assert SECRET in kept_back(posts[0])


def check(*arguments) -> list[dict]:
    out = io.StringIO()
    call_command("story", "check", *map(str, arguments), stdout=out, stderr=io.StringIO())
    return [json.loads(line) for line in out.getvalue().splitlines()]


def test_the_command_prints_a_line_for_each_post_without_a_database(tmp_path):
    write(tmp_path, {"a.csv": table(row(f"**Roll** 3*2.[private=Bram]{SECRET}[/private]"))})
    assert check(tmp_path / "a.csv") == [
        {
            "scene": "The Mill",
            "author": "ines",
            "speaker": "Joselle",
            "posted_at": "2024-05-06T07:08:00+00:00",
            "text": "Roll 3*2.",
            "secrets": [SECRET],
        }
    ]
    assert check("--markup", tmp_path)[0]["text"] == "[b]Roll[/b] 3\\*2."


def test_the_command_asks_about_an_ambiguous_date(tmp_path):
    write(tmp_path, {"a.csv": table(row("a", "05/06/2024"))})
    with pytest.raises(CommandError, match=r"row 2: “05/06/2024”.*--date-order"):
        check(tmp_path)
    assert check("--date-order", "day-first", tmp_path)[0]["posted_at"].startswith("2024-06-05")


def test_long_posts_are_read_a_few_at_a_time(monkeypatch):
    monkeypatch.setattr(batches, "BATCH_CHARACTERS", 1_500)
    data = table(*[row("x" * 1_000)] * 5).encode()
    found = batches.file_batches(io.BytesIO(data), len(data), COLUMNS, 10)
    assert [len(batch.records) for batch in found] == [2, 2, 1]


@pytest.mark.parametrize(("last", "month"), [("03/04/2021", 2), ("03/24/2021", 1)])
def test_rows_wait_for_a_date_that_shows_its_order_and_none_is_lost(tmp_path, last, month):
    dates = ["2020-12-31", "01/02/2021", "2021-02-20", last, "05/05/2021"]
    rows = "".join(f"Hob,{date} 10:00,Post {number}\n" for number, date in enumerate(dates))
    posts = read(tmp_path, {"a.csv": f"author,time,text\n{rows}"}).posts
    assert [post.parts[0].text for post in posts] == [f"Post {number}" for number in range(5)]
    assert posts[1].posted_at.month == month


def test_json_holds_only_so_much_beside_its_posts(tmp_path, monkeypatch):
    posts = [{"author": "Hob", "time": "2021-03-24 10:00", "text": "x" * 300}] * 9
    monkeypatch.setattr(json_file, "_MOST_KEPT", 1_000)
    assert len(read(tmp_path, {"a.json": json.dumps({"posts": posts})}).posts) == 9
    with pytest.raises(UnreadableStory, match="beside its posts"):
        read(tmp_path, {"a.json": json.dumps({"a": "x" * 400, "b": ["x" * 400], "posts": posts})})
