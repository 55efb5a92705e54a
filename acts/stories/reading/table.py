"""A plain table of scene, author, speaker, time and text, for a story from anywhere else."""

import pickle
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import datetime
from tempfile import TemporaryFile

from acts.stories.reading import limits
from acts.stories.reading.body import Body, Secrecy, doubtful, private_to
from acts.stories.reading.json_file import JsonFile
from acts.stories.reading.markdown import add_markdown
from acts.stories.reading.spool import SourcePost, Spool, UnknownKind, check_length, digest
from acts.stories.reading.times import order_shown_by, read_time, time_in_key
from acts.stories.reading.typed_tags import read_typed
from acts.stories.reading.upload import File
from kh_site.sharing.files.batches import NoHeader, file_batches, item_batches
from kh_site.sharing.files.grid import Refused, quoted
from kh_site.sharing.files.reading import Columns, Record, Table

COLUMNS = Columns(
    names={
        "scene": "thread,topic,channel,chapter,scene title,scene name,thread title",
        "author": "player,user,username,account,poster,writer,from,posted by,author name",
        "speaker": "character,as,npc,character name,speaker name",
        "time": "posted at,timestamp,datetime,date time,date and time,when,posted,created at,sent",
        "date": "day,post date,posted on",
        "text": "post,body,message,content,post text,words",
        "readers": "private to,whisper to,secret to",
        "secrets": "",
    },
    required=("text",),
    key="posts",
    takes_others=True,
)
#: A column that is not read may still say that its row was not for everyone.
_SECRETIVE = re.compile(
    r"priv|secret|whisper|hid(?:e|den)|visib|audience|recipient|public|deleted|only|blind|^to$",
    re.I,
)
_OPEN = {"public", "everyone", "everybody", "all", "open"}
_YES, _NO = {"yes", "y", "true", "1", "x"}, {"no", "n", "false", "0"}


def read_table_file(file: File, spool: Spool) -> None:
    try:
        with file.open() as stream:
            _read(file_batches(stream, file.size, COLUMNS, limits.MAX_POSTS), file, spool)
    except NoHeader as refusal:
        raise UnknownKind(refusal.faults) from refusal


def read_json_table(json: JsonFile, spool: Spool) -> None:
    arrays = [name for name, first in json.firsts.items() if _has_text(first)]
    if len(arrays) > 1:
        raise Refused("The JSON has several arrays of posts. Join them, and give each a “scene”.")
    if not arrays and not _has_text(json.about):
        raise UnknownKind(
            "This JSON is not from Discord, nor an array of objects that each have a “text”."
        )
    items = json.items(arrays[0]) if arrays else [json.about]
    title = json.about.get("scene") or json.about.get("title")
    _read(item_batches(items, COLUMNS), json.file, spool, title if isinstance(title, str) else "")


def _has_text(item: object) -> bool:
    return isinstance(item, dict) and any(COLUMNS.name_of(name) == "text" for name in item)


def _read(batches: Iterable[Table], file: File, spool: Spool, title: str = "") -> None:
    rows = _Rows(file, spool, title or file.stem)
    for record, order in _in_date_order(_records(batches, file, spool), file, spool):
        rows.add(record, order)


def _records(batches: Iterable[Table], file: File, spool: Spool) -> Iterator[Record]:
    said: set[str] = set()
    for batch in batches:
        others = {name for each in batch.records for name in each.cells} - COLUMNS.names.keys()
        unread = [name for name in sorted(others) if not _SECRETIVE.search(name)]
        for remark in batch.remarks + [f"The column {quoted(n)} is left out." for n in unread]:
            if remark not in said:
                said.add(remark)
                spool.remark_on_one(f"{file.name}: {remark}", "More of a table is left out.")
        for record in batch.records:
            if sheet := batch.about.get("sheet"):
                record.cells.setdefault("scene", sheet)
            yield record


def _when(record: Record) -> str:
    date, time = record.line("date"), record.line("time")
    return time if read_time(time) or order_shown_by(time) else f"{date} {time}".strip()


def _in_date_order(
    records: Iterable[Record], file: File, spool: Spool
) -> Iterator[tuple[Record, str]]:
    """Each row, with whether the day or the month comes first. Rows wait until a date shows it."""
    order: str = spool.choices.date_order or ""
    rest, first = iter(records), None
    # On disk, since no date of a whole file may show it.
    with TemporaryFile() as waiting:
        for record in rest:
            shown = order_shown_by(_when(record))
            order = order or shown or ""
            if first is None and (order or shown is None):
                yield record, order
                continue
            first = first or record
            pickle.dump(record, waiting)
            if order:
                break
        if first and not order:
            order = spool.guess_order(_when(first), f"{file.name}, {first.place.lower()}")
        end = waiting.tell()
        waiting.seek(0)
        while waiting.tell() < end:
            yield pickle.load(waiting), order
    yield from ((record, order) for record in rest)


class _Rows:
    """An empty scene or time is that of the row above, as people leave them in a spreadsheet."""

    def __init__(self, file: File, spool: Spool, title: str) -> None:
        self._file, self._spool, self._title = file, spool, title
        self._time: datetime | None = None
        self._time_in_key = ""
        self._alike: Counter[str] = Counter()
        self._count = 0

    def add(self, record: Record, order: str) -> None:
        if "text" not in record.cells:
            raise Refused(f"{record.place} has no “text”.")
        self._title = record.line("scene") or self._title
        body = _body(record)
        if not body.text.strip():
            self._spool.remark("A row with no text is left out.")
            return
        time = self._time = self._time_of(record, order)
        scene = f"table:{digest(self._title.casefold())}"
        author, speaker = record.line("author"), record.line("speaker")
        same = digest(scene, author, speaker, self._time_in_key, body.text.split())
        self._alike[same] += 1
        self._count += 1
        key, place = f"{same}-{self._alike[same]}", (int(time.timestamp()), self._count)
        self._spool.add_scene(scene, self._title)
        self._spool.add_post(scene, SourcePost(key, place, time, body, author, speaker))

    def _time_of(self, record: Record, order: str) -> datetime:
        when = _when(record)
        if time := read_time(when, order):
            self._time_in_key = time_in_key(time, when)
            return self._spool.in_zone(time)
        if not when and self._time:
            self._spool.remark("A row has no time, and takes that of the row above.")
            return self._time
        cause = f"{quoted(when)} is not a date" if when else "the post has no date"
        if order_shown_by(when) not in (None, "", order):
            cause = f"{quoted(when)} is not {order}, as the other dates are"
        column = "date" if "date" in record.cells else "time"
        raise Refused(record.fault(column, f"{cause}. Write it like 2025-03-24 18:00."))


def _body(record: Record) -> Body:
    body = Body()
    check_length(sum(map(len, record.cells.values())))
    add_markdown(body, record.cells["text"])
    body.apply(_readers(record), 0, body.length)
    if not record.is_blank("secrets"):
        body.end_paragraph()
        with body.under(private_to([])):
            body.add(record.cells["secrets"])
    for name, cell in record.cells.items():
        if name in COLUMNS.names or record.is_blank(name) or not _SECRETIVE.search(name):
            continue
        means_open = _YES if re.search("public|visible", name, re.I) else _NO
        if cell.casefold() not in _OPEN | means_open:
            # The cell may itself be the secret.
            if cell.casefold() not in _YES | _NO:
                body.end_paragraph()
                body.add(f"{name} – {cell}")
            body.hold_back(f"Its row has something under {quoted(name)}.")
    read_typed(body, formats=True, names_readers=True)
    return body


def _readers(record: Record) -> Secrecy | None:
    names = record.line("readers")
    if record.is_blank("readers") or names.casefold() in _OPEN | _NO:
        return None
    if names.casefold() in _YES:
        return doubtful("Its row says that it was private, but not to whom.")
    return private_to(re.split("[,;]", names))
