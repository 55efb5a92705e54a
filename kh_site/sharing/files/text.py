"""Bytes to text, and delimited text to rows."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import IO

import chardet

from kh_site.sharing.files.grid import (
    HEADER_DEPTH,
    MAX_BYTES,
    MAX_ROWS,
    WILL_DO,
    Refused,
    Rows,
    too_long,
)
from kh_site.sharing.files.spaced import numbered_rows

DELIMITERS = ",;\t|"
#: What makes a spreadsheet run a cell. Such text is written behind an apostrophe.
FORMULA = re.compile(r"'*[=+\-@\t\r]")

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
# One control character, such as the end mark of DOS, would make a short file count as binary.
_BLANKED = bytes.maketrans(bytes(range(14, 32)), b" " * 18)
_RULE = re.compile(r":?-{3,}:?|")

csv.field_size_limit(max(csv.field_size_limit(), MAX_BYTES))


def decode(data: bytes) -> str:
    try:
        return data.decode(_encoding_of(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Refused(
            f"Line {line} has a character that cannot be read. Save the file as UTF-8."
        ) from None


def open_text(stream: IO[bytes], errors: str = "strict") -> IO[str]:
    """For a file that is too long to decode at once. Reading may raise UnicodeDecodeError."""
    chunks = iter(partial(stream.read, 64 * 1024), b"")
    # Plain ASCII says nothing of the encoding, however long it goes on.
    telling = next((chunk for chunk in chunks if not chunk.isascii() or b"\0" in chunk), b"")
    encoding = _encoding_of(telling + next(chunks, b""))
    stream.seek(0)
    return io.TextIOWrapper(stream, encoding, errors)


def _encoding_of(data: bytes) -> str:
    found = chardet.detect(
        data.translate(_BLANKED), max_bytes=MAX_BYTES, include_encodings=ENCODINGS
    )
    return found["encoding"] or "utf-8"


def has_header(text: str, fitness: Callable[[list[str]], int], delimiters: str = ",;\t") -> bool:
    """Whether it is a spreadsheet's text, whatever markup its cells may hold."""
    return any(_best_header(text, each, fitness) >= WILL_DO for each in delimiters)


def streamed_rows(
    stream: IO[str], fitness: Callable[[list[str]], int]
) -> Iterator[tuple[int, list[str]]]:
    """The rows of a long file that a program wrote. Raises csv.Error."""
    top, delimiter = _delimited(stream.read(100_000) + stream.readline(MAX_BYTES), fitness)
    lines = chain(io.StringIO(top), iter(partial(stream.readline, MAX_BYTES), ""))
    return _numbered(lines, delimiter, strict=any(_merit(top, delimiter, fitness)[:2]))


def _delimited(text: str, fitness: Callable[[list[str]], int]) -> tuple[str, str]:
    """The text without any line that states its delimiter, and the delimiter."""
    if stated := re.match(r'"?sep=(.)"?[,;]*\n', text, re.IGNORECASE):
        text, delimiter = text[stated.end() - 1 :], stated[1]
    else:
        delimiter = max(DELIMITERS, key=lambda each: _merit(text, each, fitness))
    if delimiter in ' "':
        raise Refused("Line 1: separate the columns with commas, semicolons or tabs.")
    return text, delimiter


def delimited_rows(
    text: str, fitness: Callable[[list[str]], int], most_rows: int = MAX_ROWS
) -> Rows:
    """Split on whichever delimiter gives a header, or else the most numbers beside names."""
    text, delimiter = _delimited(text, fitness)
    rows = partial(_rows, delimiter=delimiter, most_rows=most_rows)
    try:
        # With no table in sight the delimiter is a guess, and the header is the fault to name.
        return rows(text, strict=any(_merit(text, delimiter, fitness)[:2]))
    except csv.Error:
        pass
    try:
        # Columns lined up by hand have spaces after a closing quote.
        return rows(re.sub(f'" +(?={re.escape(delimiter)}|\n|$)', '"', text))
    except csv.Error as error:
        if delimiter != "\t":
            raise Refused(str(error)) from error
    # A web page is copied with its quotation marks as they are.
    return rows(re.sub(r"[^\t\n]+", lambda cell: _in_quotes(cell[0]), text))


def _in_quotes(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"'


def _merit(text: str, delimiter: str, fitness: Callable[[list[str]], int]) -> tuple[int, ...]:
    header = _best_header(text, delimiter, fitness)
    rows = list(enumerate(_reader(text[:100_000], delimiter, strict=False)))
    numbered = numbered_rows(rows)
    parted = sum(len(cells) > 1 for _, cells in rows)
    is_header = header >= WILL_DO
    return (header * is_header, numbered, numbered and delimiter != ",", header, parted)


def _reader(text: str | Iterable[str], delimiter: str, *, strict: bool) -> Iterator[list[str]]:
    lines = io.StringIO(text) if isinstance(text, str) else text
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _best_header(text: str, delimiter: str, fitness: Callable[[list[str]], int]) -> int:
    rows = filter(any, _reader(text.lstrip()[:100_000], delimiter, strict=False))
    return max(map(fitness, islice(rows, HEADER_DEPTH)), default=0)


def _rows(text: str, *, delimiter: str, most_rows: int, strict: bool = True) -> Rows:
    rows = list(islice(_numbered(text, delimiter, strict=strict), most_rows + HEADER_DEPTH + 1))
    if len(rows) > most_rows + HEADER_DEPTH:
        raise Refused(too_long(most_rows))
    return rows


def _numbered(
    text: str | Iterable[str], delimiter: str, *, strict: bool
) -> Iterator[tuple[int, list[str]]]:
    number = 0
    try:
        for number, cells in enumerate(_reader(text, delimiter, strict=strict), 1):
            if not "".join(cells).strip() or all(_RULE.fullmatch(cell.strip()) for cell in cells):
                continue
            yield number, [_unguarded(cell) for cell in cells]
    except csv.Error as error:
        raise csv.Error(
            f"Row {number + 1}: a quotation mark opens a cell and does not close at its end."
            ' Close it, and write a quotation mark inside a cell as two ("").'
        ) from error


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell
